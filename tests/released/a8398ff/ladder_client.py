"""A ladder that `arena serve` hosts on the loopback, and its visitors."""

import json
import re
from http.client import HTTPConnection
from typing import NamedTuple

from tests.support import ARENA, wait_until

_BOUNDARY = "a-line-that-no-form-holds"


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def _encoded(form):
    """A field's value is text, or a file's name and bytes."""
    body = b""
    for name, value in form.items():
        file, contents = (None, value.encode()) if isinstance(value, str) else value
        head = f'Content-Disposition: form-data; name="{name}"' + f'; filename="{file}"' * bool(
            file
        )
        body += f"--{_BOUNDARY}\r\n{head}\r\n\r\n".encode() + contents + b"\r\n"
    return body + f"--{_BOUNDARY}--\r\n".encode()


class Served:
    def __init__(self, space, name):
        log = space.folder / f"{name}.log"
        words = "serve league.yaml --out out --host 127.0.0.1 --port 0".split()
        with log.open("w") as stderr:
            self._process = space.start(*ARENA, *words, cwd=space.folder / name, stderr=stderr)
        address = re.search(r"http://127\.0\.0\.1:(\d+)", self._process.stdout.readline())
        assert address, log.read_text()
        self.url, self.port = address[0], int(address[1])

    def stop(self):
        self._process.terminate()
        return self._process.wait(60)

    def visitor(self, token=None):
        return Visitor(self.port, token)


class Visitor:
    """It sends its token to the API, and keeps the site's cookie as a browser does."""

    def __init__(self, port, token):
        self._port, self._token, self._cookie = port, token, ""

    def ask(self, path, form=None):
        headers = {"Cookie": self._cookie}
        if self._token and path.startswith("/api/"):
            headers["Authorization"] = f"Bearer {self._token}"
        if form is not None:
            headers["Content-Type"] = f"multipart/form-data; boundary={_BOUNDARY}"
        connection = HTTPConnection("127.0.0.1", self._port, timeout=60)
        try:
            body = None if form is None else _encoded(form)
            connection.request("GET" if form is None else "POST", path, body, headers)
            answer = connection.getresponse()
            self._cookie = answer.headers.get("Set-Cookie", self._cookie).split(";")[0]
            return Answer(answer.status, answer.headers, answer.read())
        finally:
            connection.close()

    def open(self, path, form=None):
        """Ask, and follow where the answer leads."""
        answer = self.ask(path, form)
        return self.open(answer.headers["Location"]) if answer.status in (302, 303) else answer

    def sign_in(self):
        return self.open(f"/join?token={self._token}")

    def send(self, path, **form):
        """Send a form as from the visitor's own page."""
        csrf = re.search(r'name="csrf_token" value="(.*?)"', self.open("/me").text)[1]
        return self.open(path, form | {"csrf_token": csrf})

    def upload(self, name, contents, **form):
        return self.ask("/api/submissions", form | {"file": (name, contents)})

    def verdict(self, number):
        def settled():
            now = self.ask(f"/api/submissions/{number}").json
            return now["status"] not in ("queued", "checking") and now

        return wait_until(settled)

    def wait_for_games(self, count):
        """Wait until the standings count so many games of two seats."""
        wait_until(
            lambda: sum(row["games"] for row in self.ask("/api/standings").json) == 2 * count
        )

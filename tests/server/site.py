"""This module runs a ladder for a test, and is a client of it."""

import html
import io
import json
import re
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.support import ARENA, Workspace, wait_until


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode(errors="replace")

    @property
    def json(self):
        return json.loads(self.body)


class Site:
    """A site writes a ladder's league file, serves it, and sends it requests."""

    def __init__(self, space, bots=None, **keys):
        self.space = space
        self.tokens = {}  # The token of each name that has been invited.
        self.bots = space.plain_bots(2) if bots is None else bots
        self.keys = {"submissions": "entries"}
        self.configure(**keys)

    def configure(self, **keys):
        """Change keys of the league file in one step, so that no server reads half of it."""
        self.keys |= keys
        with TemporaryDirectory(dir=self.space.folder) as folder:
            name = Workspace(Path(folder)).league(self.bots, **self.keys)
            Path(folder, name).replace(self.space.folder / name)

    def start(self, *words):
        """Start serving on a fresh port, since another process may have taken the last one."""
        command = ("serve", "league.yaml", "--out", "out", "--port", "0", *words)
        with (self.space.folder / "log").open("a") as log:
            self.process = self.space.start(*ARENA, *command, stderr=log)
        said = self.process.stdout.readline()
        assert "Serving" in said, self.log
        self.port = int(re.search(r":(\d+)/", said)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    @property
    def log(self):
        return (self.space.folder / "log").read_text()

    def invite(self, *words):
        said = self.space.arena("invite", "league.yaml", *words, "--out", "out", "--json")
        self.tokens |= {row["name"]: row["token"] for row in json.loads(said.stdout)}

    def link(self, name):
        return f"{self.url}/join?token={self.tokens[name]}"

    def ask(self, path, who=None, form=None, **headers):
        """Send a GET, or a POST if there is a form. `who` is an invited name, or a raw token."""
        body = None
        if who:
            headers["Authorization"] = f"Bearer {self.tokens.get(who, who)}"
        if form is not None:
            boundary, body = encode_multipart(form or {"empty": ""})
            headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("GET" if form is None else "POST", path, body, headers)
            answer = connection.getresponse()
            return Answer(answer.status, answer.headers, answer.read())
        finally:
            connection.close()

    def _join(self, who):
        return self.ask(f"/join?token={self.tokens[who]}").headers["Set-Cookie"].split(";")[0]

    def cookie(self, who):
        """Sign somebody in, and return their cookie and the token that their forms carry."""
        cookie = self._join(who)
        answer = self.ask("/me", Cookie=cookie)
        if answer.status == 302:
            answer = self.ask("/organiser", Cookie=cookie)
        csrf = re.search(r'name="csrf_token" value="(.*?)"', answer.text)[1]
        return answer.headers["Set-Cookie"].split(";")[0], csrf

    def overview(self):
        """Return the page of the organiser Boss, as it reads."""
        return html.unescape(self.ask("/organiser", Cookie=self._join("Boss")).text)

    def organise(self, path, **form):
        """Send a form as the organiser Boss."""
        cookie, csrf = self.cookie("Boss")
        answer = self.ask(f"/organiser/{path}", form=form | {"csrf_token": csrf}, Cookie=cookie)
        assert answer.status == 303, answer.text

    def wait_for_text(self, text):
        """Wait until the public standings page has `text`."""
        wait_until(lambda: text in self.ask("/").text)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def upload(self, who, contents, name="bot.py", **form):
        file = FileStorage(
            io.BytesIO(contents.encode() if isinstance(contents, str) else contents), name
        )
        return self.ask("/api/submissions", who, {"file": file} | form)

    def verdict(self, who, answer):
        """Wait for the check of the upload that got `answer`, and return what the API says."""
        assert answer.status == 202, answer.text

        def checked_submission():
            submission = self.ask(f"/api/submissions/{answer.json['id']}", who).json
            return submission if submission["status"] in ("accepted", "refused") else None

        return wait_until(checked_submission)

    def enter(self, who, contents, name="bot.py"):
        verdict = self.verdict(who, self.upload(who, contents, name))
        assert verdict["status"] == "accepted", verdict

    def rows(self):
        return {row["bot"]: row for row in self.ask("/api/standings").json}

    def wait_for_games(self, count):
        """Wait until the published standings count exactly so many games of two bots."""
        wait_until(lambda: sum(row["games"] for row in self.rows().values()) == 2 * count)

    def wait_for_pages(self):
        """Wait until no page is older than the standings, which the publisher writes first."""
        published = self.space.folder / "out/ladder/published"
        standings_time = (published / "standings.json").stat().st_mtime_ns

        def are_written():
            pages = (published / "pages").rglob("*.*")
            return all(page.stat().st_mtime_ns >= standings_time for page in pages)

        wait_until(are_written)

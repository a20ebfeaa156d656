"""A running ladder, and a client for it."""

import io
import json
import re
from http.client import HTTPConnection
from typing import NamedTuple

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.support import ARENA, wait_until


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
    def __init__(self, space, bots=None, **keys):
        self.space, self.port, self.tokens = space, 0, {}
        self.bots = space.plain_bots(2) if bots is None else bots
        self.keys = {"submissions": "entries"}
        self.configure(**keys)

    def configure(self, **keys):
        self.keys |= keys
        self.space.league(self.bots, **self.keys)

    def start(self, *words):
        command = ("serve", "league.yaml", "--out", "out", "--port", str(self.port), *words)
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
        self.tokens |= {one["name"]: one["token"] for one in json.loads(said.stdout)}

    def link(self, name):
        return f"{self.url}/join?token={self.tokens[name]}"

    def ask(self, path, who=None, form=None, **headers):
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

    def cookie(self, who):
        """With the token that its forms carry."""
        cookie = self.ask(f"/join?token={self.tokens[who]}").headers["Set-Cookie"].split(";")[0]
        answer = self.ask("/me", Cookie=cookie)
        answer = self.ask("/organiser", Cookie=cookie) if answer.status == 302 else answer
        csrf = re.search(r'name="csrf_token" value="(.*?)"', answer.text)[1]
        return answer.headers["Set-Cookie"].split(";")[0], csrf

    def upload(self, who, contents, name="bot.py", **form):
        file = FileStorage(
            io.BytesIO(contents.encode() if isinstance(contents, str) else contents), name
        )
        return self.ask("/api/submissions", who, {"file": file} | form)

    def verdict(self, who, answer):
        assert answer.status == 202, answer.text

        def found():
            now = self.ask(f"/api/submissions/{answer.json['id']}", who).json
            return now["status"] in ("accepted", "refused") and now

        return wait_until(found)

    def enter(self, who, contents, name="bot.py"):
        verdict = self.verdict(who, self.upload(who, contents, name))
        assert verdict["status"] == "accepted", verdict

    def rows(self):
        return {row["bot"]: row for row in self.ask("/api/standings").json}

    def wait_for_games(self, count):
        wait_until(lambda: sum(row["games"] for row in self.rows().values()) == 2 * count)

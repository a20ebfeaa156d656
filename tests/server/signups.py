"""This module visits a ladder that takes sign-ups, through Flask's test client."""

import html
import io
import re

import yaml

from arena.server.ladder import Ladder
from arena.server.publisher import Publisher
from arena.server.web.app import make_app
from arena.store.reader import Store


class Contest:
    """A contest is a league that has been played once, with its site but no server."""

    def __init__(self, scripted, **keys):
        scripted.write("entries/anirac/Old.py", "")
        keys = {"submissions": "entries", "signup": "open", "team_size": 3} | keys
        scripted.play(scripted.plain_bots(1), game="anirac", rounds=1, **keys)
        self.ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
        with Store(self.ladder.out) as store:
            Publisher(self.ladder, store).publish_edition()
        self.app = make_app(self.ladder)

    def configure(self, **keys):
        """Change keys of the league file. None deletes one."""
        league = yaml.safe_load(self.ladder.file.read_text()) | keys
        kept = {key: value for key, value in league.items() if value is not None}
        self.ladder.file.write_text(yaml.safe_dump(kept))

    def api(self, name, address="127.0.0.1", **fields):
        return self.app.test_client().post(
            "/api/signup", json={"name": name} | fields, environ_base={"REMOTE_ADDR": address}
        )

    def visitor(self, token=None):
        return Visitor(self.app, token)

    def organiser(self):
        [grant] = self.ladder.accounts.invite(["Boss"], is_organiser=True)
        return self.visitor(grant.token)

    def works(self, token):
        return self.ladder.accounts.with_token(token) is not None

    def names(self):
        return [account.name for account in self.ladder.accounts.all()]


class Visitor:
    """A visitor has a browser's cookies, and signs in if they are given a token."""

    def __init__(self, app, token):
        self.client = app.test_client()
        if token:
            self.client.get(f"/join?token={token}")

    def read(self, path):
        return html.unescape(self.client.get(path).text)

    def form(self, path, action):
        """Return the hidden fields of the form on a page that posts to `action`."""
        form = re.search(rf'action="{action}".*?</form>', self.client.get(path).text, re.DOTALL)[0]
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))

    def post(self, action, form=None, **fields):
        """Send a form, or else just a CSRF token, with `fields`. Follow any redirect."""
        form = self.form("/join", "/join") if form is None else form
        return self.client.post(action, data=form | fields, follow_redirects=True)

    def sign_up(self, name, **fields):
        return self.post("/signup", self.form("/signup", "/signup"), name=name, **fields)

    def join(self, invitation, member):
        form = self.form(f"/join?token={invitation}", "/team/join")
        return self.post("/team/join", form, member=member)

    def upload(self):
        return self.post("/me/uploads", file=(io.BytesIO(), "bot.py"))

    @property
    def token(self):
        return token_in(self.read("/me/link"))

    @property
    def invitation(self):
        return token_in(self.read("/me"))


def token_in(page):
    """Return the token of the first link that a page shows, or None."""
    return match[1] if (match := re.search(r"/join\?token=([\w-]+)", page)) else None

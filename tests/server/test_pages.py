"""These tests ask a ladder's site in this process, with no runner or checker behind it."""

import errno
import html
import io
import re
import shutil
from datetime import datetime
from types import SimpleNamespace

import pytest

from arena.commands.ladder_requests import Answer, Requests
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.server.database import Database
from arena.server.ladder import Ladder
from arena.server.publisher import Publisher
from arena.server.web.app import make_app
from arena.store.reader import Store

ROSTER = "name,id\nAnn Example,1\nBob,2\nTwin,3\nTwin,4\nGone,5\nIdle,6\nWaiting,7\n"
CRASH = (
    "In anirac: exited with status 1\n\nIts output:\n  Traceback (most recent call last):\n\n"
    "  ZeroDivisionError: division by zero\n\nLikely fix: look at line 1"
)


@pytest.fixture
def ladder(scripted):
    scripted.write("class.csv", ROSTER)
    scripted.write("entries/anirac/Bob.py", "")
    keys = {"submissions": "entries", "roster": "class.csv", "closes": "2990-01-01 12:00"}
    scripted.play(scripted.plain_bots(2), game="anirac", rounds=1, **keys)
    ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
    with Store(ladder.out) as store:
        Publisher(ladder, store).publish_edition()
    return ladder


class Visitor:
    """A visitor is invited, and signs in by posting their link."""

    def __init__(self, ladder, name, is_organiser=False):
        [grant] = ladder.accounts.invite([name], is_organiser=is_organiser)
        self.token = grant.token
        self.account = ladder.accounts.with_token(grant.token)
        self.client = make_app(ladder).test_client()
        self.post("/join", link=f" https://example.org/join#token={grant.token}\n")

    def read(self, path, **headers):
        return html.unescape(self.client.get(path, headers=headers).text)

    def post(self, path, **form):
        """Send a form, and return the status and the text of the page that it leads to."""
        csrf = re.search(r'name="csrf_token" value="(.*?)"', self.read("/join"))[1]
        answer = self.client.post(path, data=form | {"csrf_token": csrf}, follow_redirects=True)
        return answer.status_code, html.unescape(answer.text)


def add_upload(ladder, name, status, reason=""):
    ladder.accounts.invite([name], is_organiser=False, only_new=True)
    account = next(account for account in ladder.accounts.all() if account.name == name)
    upload = ladder.uploads.add(account, "bot.py", io.BytesIO(), None, 10)
    ladder.uploads.mark(upload, status, reason, games=["anirac"] if status == "accepted" else [])
    return upload


def test_the_grades_say_why_an_upload_does_not_play(ladder):
    add_upload(ladder, "Example, Ann", "refused", CRASH)
    add_upload(ladder, "Bob", "accepted")
    add_upload(ladder, "Bob", "refused", "It holds no program.")
    add_upload(ladder, "Twin (4)", "refused", "Too large.")
    add_upload(ladder, "Waiting", "queued")
    add_upload(ladder, "Guest", "refused", "Note: a.py runs.\n\nNote: so.\n\nToo large.")
    ladder.accounts.remove(Visitor(ladder, "Gone").account)
    with Store(ladder.out) as store:
        columns, rows = grades_of(LeagueResults(store))
    refused = "not entered: the upload was refused."
    assert [(row[0], row[columns.index("problem")]) for row in rows] == [
        (
            "Ann Example",
            f"{refused} In anirac: exited with status 1: ZeroDivisionError: division by zero",
        ),
        ("Bob", ""),
        ("Twin", "no bot was handed in"),
        ("Twin", f"{refused} Too large."),
        ("Gone", "not entered: an organiser removed them from the ladder"),
        ("Idle", "no bot was handed in"),
        ("Waiting", "not entered: the upload is waiting for its check"),
        ("Guest", f"{refused} Too large."),
    ]


def test_going_back_cannot_fill_the_queue(ladder):
    bob = Visitor(ladder, "Bob")
    upload = add_upload(ladder, "Bob", "accepted")
    statuses = [bob.post(f"/me/uploads/{upload.id}/again", game="anirac")[0] for _ in range(2)]
    assert statuses == [200, 409] and len(ladder.uploads.queue()) == 1


def test_another_site_cannot_swap_a_visitors_account(ladder):
    bob, other = Visitor(ladder, "Bob"), Visitor(ladder, "Idle")
    assert "from_another_site" in bob.read("/join", **{"Sec-Fetch-Site": "cross-site"})
    assert bob.post("/join", link=other.token, from_another_site="yes")[0] == 403
    assert bob.client.post("/join", data={"link": other.token}).status_code == 400
    assert bob.post("/join", link="nonsense")[0] == 401
    assert ">Bob</h1>" in bob.read("/me")


def raise_no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def fill_database(ladder):
    """Let accounts.db grow no more, and then make it grow."""
    with Database(ladder.folder).transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")
        connection.execute("INSERT INTO secret VALUES (zeroblob(100000))")


@pytest.mark.parametrize("full", ["files", "database"])
def test_a_full_disk_is_named(ladder, monkeypatch, full):
    bob, boss = Visitor(ladder, "Bob"), Visitor(ladder, "Boss", is_organiser=True)
    fail = raise_no_space if full == "files" else lambda _: fill_database(ladder)
    monkeypatch.setattr("arena.server.uploads.flush_to_disk", fail)
    status, page = bob.post("/me/uploads", file=(io.BytesIO(b"1"), "bot.py"))
    assert status == 507 and "disk is full" in page
    answer = bob.client.post(
        "/api/submissions",
        data={"file": (io.BytesIO(b"1"), "bot.py")},
        headers={"Authorization": f"Bearer {bob.token}"},
    )
    assert answer.status_code == 507 and "disk is full" in answer.json["error"]
    no_room = shutil.disk_usage(ladder.out)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: no_room)
    assert "disk is full" in bob.read("/me") and str(ladder.out) not in bob.read("/me")
    assert f"Free some space for {ladder.out}" in boss.read("/organiser")


def test_only_a_later_deadline_is_saved_and_it_is_listed(ladder):
    bob, boss = Visitor(ladder, "Bob"), Visitor(ladder, "Boss", is_organiser=True)
    form = f"/organiser/entrants/{bob.account.id}/closes"
    status, page = boss.post(form, closes="2989-01-01T12:00")
    assert status == 400 and "deadline, which is 1 January 2990" in page
    assert ladder.accounts.with_id(bob.account.id).closes is None
    assert "Take back the extra time" in boss.post(form, closes="2991-01-01T12:00")[1]
    assert re.search("Given longer.*Bob.*1 January 2991", boss.read("/organiser"), re.DOTALL)
    boss.post(form)
    assert "2991" not in boss.read("/organiser")


def test_the_invitation_form_gives_advice_that_fits_it(ladder):
    boss = Visitor(ladder, "Boss", is_organiser=True)
    ladder.accounts.remove(Visitor(ladder, "Gone").account)
    early = Visitor(ladder, "Example, Ann").account
    filled_in = re.search("<textarea.*?>(.*?)</textarea>", boss.read("/organiser"), re.DOTALL)[1]
    assert filled_in.splitlines() == ["Bob", "Twin (3)", "Twin (4)", "Idle", "Waiting"]
    for name, advice in (("Twin", "write 'Twin (3)' or 'Twin (4)'"), ("Boss", "off the list")):
        status, page = boss.post("/organiser/invitations", names=name)
        assert status == 400 and advice in page and "--" not in page
    boss.post("/organiser/invitations", names="Ann Example")
    assert ladder.accounts.all() == [boss.account, early]


def test_the_organiser_hears_the_runners_answer(ladder, monkeypatch):
    boss = Visitor(ladder, "Boss", is_organiser=True)
    monkeypatch.setattr(Requests, "ask", lambda *_: Answer(error="they can no longer be kept"))
    status, page = boss.post("/organiser/keep", notice="gone")
    assert status == 409 and "they can no longer be kept" in page
    monkeypatch.setattr(Requests, "ask", lambda *_: Answer(warnings=("4 games are missing",)))
    assert "4 games are missing" in boss.post("/organiser/freeze")[1]


def test_a_proxy_that_was_not_named_is_pointed_out(ladder):
    boss = Visitor(ladder, "Boss", is_organiser=True)
    assert "--proxy 127.0.0.1" in boss.read("/organiser", **{"X-Forwarded-Proto": "https"})
    assert "--proxy" not in boss.read("/organiser")


def test_the_front_page_sees_the_deadline_pass_though_no_result_changes(ladder, monkeypatch):
    bob = Visitor(ladder, "Bob")
    with Store(ladder.out) as store:
        publisher = Publisher(ladder, store)
        publisher.publish_if_changed()
        assert "Uploads close on" in bob.read("/")
        later = datetime(2991, 1, 1)
        monkeypatch.setattr("arena.server.publisher.time", later.timestamp)
        monkeypatch.setattr("arena.report.contents.datetime", SimpleNamespace(now=lambda: later))
        publisher.publish_if_changed()
    assert "Uploads closed on" in bob.read("/")


def test_the_pages_say_what_the_final_waits_for(scripted):
    keys = {"submissions": "entries", "closes": "2020-01-01 12:00", "deals": "common"}
    scripted.play(scripted.plain_bots(2), game="anirac", rounds=1, **keys)
    ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
    with Store(ladder.out) as store:
        Publisher(ladder, store).publish_edition()
    bob, boss = Visitor(ladder, "Bob"), Visitor(ladder, "Boss", is_organiser=True)
    for status in ("checking", "queued"):
        add_upload(ladder, "Bob", status)
    overview = boss.read("/organiser")
    assert "wait for the checks of uploads by Bob." in overview
    assert "standings of anirac come from deals that replays have shown" in overview
    assert "waits for the check of your earlier upload" in bob.read("/me")
    assert "not final yet" in bob.read("/me") and "not final yet" in bob.read("/")

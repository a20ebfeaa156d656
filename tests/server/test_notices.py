"""Organisers post notices, and a change of rules posts one by itself."""

import html
import re

import pytest

from arena.common.observer import Observer
from arena.runner.copies import BotCopies
from arena.server.ladder import Ladder
from arena.server.notices import LONGEST_NOTICE, latest_notices
from arena.server.publisher import Publisher
from arena.server.rule_changes import announce_changes
from arena.server.web.app import make_app
from arena.store.reader import Store
from tests.server.test_pages import Visitor

KEYS = {"submissions": "entries", "game": "anirac", "rounds": 1, "time": "1s"}


@pytest.fixture
def ladder(scripted):
    scripted.play(scripted.plain_bots(2), **KEYS)
    ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
    with Store(ladder.out) as store:
        Publisher(ladder, store).publish_edition()
    return ladder


def texts_in(page):
    return [html.unescape(text) for text in re.findall(r'(?s)<p class="lines">(.*?)</p>', page)]


def test_entrants_see_the_newest_notices_first_and_the_public_sees_none(ladder):
    boss, ann = Visitor(ladder, "Boss", is_organiser=True), Visitor(ladder, "Ann")
    texts = ["first", "second", "two\nlines", "<script>alert(1)</script> `x` {{ 1 }}"]
    for text in [*texts, texts[0]]:  # The last is the first form, sent again.
        assert boss.post("/organiser/notices", text=text, form_key="a" * 32)[0] == 200
    page = ann.client.get("/me").text
    assert texts_in(page) == texts[:0:-1] and "<script>alert" not in page and "Delete" not in page
    assert texts_in(ann.client.get("/notices").text) == texts[::-1]
    public = make_app(ladder).test_client()
    assert "second" not in public.get("/").text and public.get("/notices").status_code == 401

    for _ in range(2):
        assert boss.post("/organiser/notices/4/delete")[0] == 200
    page = ann.client.get("/me").text
    assert texts_in(page) == texts[2::-1] and "All notices" not in page


def test_a_bad_notice_or_sender_changes_nothing(ladder):
    boss, ann = Visitor(ladder, "Boss", is_organiser=True), Visitor(ladder, "Ann")
    longest = "x\r\n" * (LONGEST_NOTICE // 2 - 1) + "xx"
    assert boss.post("/organiser/notices", text=longest)[0] == 200
    status, page = boss.post("/organiser/notices", text=f"{longest}x")
    assert status == 400 and "may have 2,000 characters, and this one has 2,001" in page
    assert boss.post("/organiser/notices", text=" \n")[0] == 400
    assert boss.post("/organiser/notices", text="x", form_key="?")[0] == 400

    revoked, stranger = Visitor(ladder, "Old", is_organiser=True), Visitor(ladder, "Stranger")
    ladder.accounts.invite(["Old"], is_organiser=True)
    stranger.post("/leave")
    for path in ("/organiser/notices", "/organiser/notices/1/delete"):
        assert [who.post(path, text="x")[0] for who in (ann, revoked, stranger)] == [403, 401, 401]
        assert boss.client.post(path, data={"text": "x"}).status_code == 400
    assert revoked.client.get("/notices").status_code == 401
    assert [notice.id for notice in latest_notices(ladder.database, 9)] == [1]


@pytest.fixture
def change(scripted, ladder):
    """Return a function that plays the league with changed keys, and returns what is announced."""
    keys = dict(KEYS)

    def change(**changed):
        keys.update(changed)
        before = latest_notices(ladder.database, 99)
        scripted.play(scripted.plain_bots(2), **keys)
        with Store(ladder.out) as store, BotCopies(Observer()) as copies:
            announce_changes(ladder.database, ladder.read_file(), copies, store.manifest())
        new = [notice for notice in latest_notices(ladder.database, 99) if notice not in before]
        assert len(new) <= 1
        return new[0].text.splitlines() if new else []

    assert change() == []
    return change


def test_a_change_of_rules_is_told_once_from_what_to_what(change):
    assert change(time="2s", memory="1.5GB", rules={"ko": True}) == [
        "In anirac, the option ko changed from false to true.",
        "In anirac, the time changed from 1s a move to 2s a move.",
        "In anirac, the memory changed from 1 GB to 1.5 GB.",
    ]
    assert change() == []
    deadline, *limits = change(closes="2990-01-02 12:00", upload_size="500KB", uploads_a_day=5)
    assert deadline.startswith("The deadline for uploads changed from none to 2 January 2990, 12")
    assert limits == [
        "The size of the largest upload changed from 20 MB to 500 KB.",
        "The number of uploads allowed in 24 hours changed from 50 to 5.",
    ]
    divisions = [{"name": "Open"}, {"name": "Cup", "at": "2989-01-01 12:00"}]
    assert change(divisions=divisions) == [
        "The division Open was added.",
        "The division Cup was added.",
        "The division anirac was removed.",
    ]
    divisions[1] |= {"at": "2989-02-01 12:00", "format": "knockout"}
    shared, format, date = change(startup="5s")
    assert shared == "In Open and Cup, the time to start changed from 10s to 5s."
    assert format == "In Cup, the format changed from round-robin to knockout."
    assert re.fullmatch("In Cup, the date changed from 1 January 2989.* to 1 February 2989.*", date)


def test_changed_code_is_told_but_no_secret(scripted, change):
    source = "from arena.games.anirac import Anirac\nclass Mine(Anirac):\n    name = 'mine'\n"
    scripted.write("mine/game.py", source)
    scripted.write("course/main.py", "import agent")
    scripted.write("course/agent.py", "")
    assert change(game="mine/", name="League", harness="course/", hand_in="agent.py")
    scripted.write("mine/private/answers.txt", "42")
    assert change(seed="a secret", signup={"code": "one"}) == change(signup={"code": "two"}) == []
    scripted.write("mine/game.py", f"{source}# Edited.\n")
    scripted.write("course/main.py", "import agent  # Edited.")
    assert change() == [
        "In mine, the game's code changed.",
        "In mine, the organiser's program that runs your file (the harness) changed.",
    ]


def test_a_changed_harness_is_not_said_to_change_a_cup_that_is_over(scripted, ladder):
    scripted.write("course/main.py", "import agent")
    divisions = [{"name": "Open"}, {"name": "Cup", "at": "2001-01-01 12:00"}]
    scripted.play(scripted.plain_bots(2), **KEYS, harness="course/", divisions=divisions)
    with Store(ladder.out) as store:
        manifest = store.manifest()
    played = tuple(division._replace(waits_for="") for division in manifest.divisions)
    for text in ("import agent", "import agent  # Edited."):
        scripted.write("course/main.py", text)
        with BotCopies(Observer()) as copies:
            league = ladder.read_file()
            announce_changes(ladder.database, league, copies, manifest._replace(divisions=played))
    (notice,) = latest_notices(ladder.database, 9)
    assert notice.text.startswith("In Open, the organiser's program")

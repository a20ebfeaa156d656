"""The rules page tells a newcomer all that they need, and nothing that is the organiser's own."""

import html
import re
import sqlite3
import venv
from contextlib import closing
from math import inf
from pathlib import Path

import pytest

from arena.common.errors import ArenaError
from arena.records.bots import Hosting
from arena.server import software
from arena.server.database import Database
from arena.server.ladder import Ladder
from arena.server.publisher import Publisher
from arena.server.web.app import make_app
from arena.store.reader import FINAL, Store
from tests.server.signups import Contest
from tests.support import EXAMPLES, needs_sandbox


def pages_of(scripted, bots, game="anirac", **keys):
    """Play a league, and return the HTML of its front page and of its rules."""
    Database(scripted.folder / "out/ladder")  # Only a ladder has cups.
    scripted.play(bots, game=game, rounds=1, submissions="entries", **keys)
    ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
    with Store(ladder.out) as store:
        Publisher(ladder, store).publish_edition()
    client = make_app(ladder).test_client()
    return client.get("/").text, client.get("/rules").text


def words_of(page):
    return " ".join(html.unescape(re.sub("<.*?>", " ", page)).split())


@pytest.fixture
def unknown_software(monkeypatch):
    monkeypatch.setattr("arena.server.web.rules.software_for", lambda hosting: None)


def test_a_contests_rules_say_how_to_join_and_who_qualifies(scripted, unknown_software):
    scripted.write("about.md", "## Prizes\n<b>Cake</b> [Write](mailto:a@example.org)")
    first, *others = scripted.plain_bots(3)
    divisions = [
        {"name": "Open", "format": "adaptive", "games": 4},
        {"name": "Cup", "format": "swiss", "at": "2989-01-01 12:00"},
        {"name": "Final", "format": "knockout", "from": {"Open": 2}, "time": "2s"},
    ]
    front, page = pages_of(
        scripted,
        [{"path": first, "name": "House", "qualifies": False}, *others],
        divisions=divisions,
        signup={"code": "sesame"},
        seed="hush",
        team_size=3,
        time="1s",
        closes="2990-01-01 12:00",
        about="about.md",
    )
    assert 'href="/signup"' in front and 'href="/signup"' in page
    assert "<h2>Prizes</h2>" in page and "<b>" not in page and 'href="mailto:a@' in page
    for expected in (
        "and the code that the organiser gave you",
        "On average a bot plays 4 games",
        "The top 2 of Open, or all if there are fewer. The organiser's House cannot qualify",
        "A match has 2 games",
        "Time 1s a move in Open and Cup 2s a move in Final Start-up 10s Memory 1 GB Cores 1",
        "up to 20 MB each, and 50 in any 24 hours Team up to 3 people",
        "Cup: 1 January 2989, 12:00",
        "Uploads close: 1 January 2990, 12:00",
        "Final: after uploads close",
    ):
        assert expected in words_of(page)
    assert [secret for secret in ("sesame", "hush", str(scripted.folder)) if secret in page] == []


def test_a_class_has_no_sign_up_and_shows_only_public_names(scripted, unknown_software):
    scripted.write("class.csv", "name\nAnn Example\n")
    scripted.write("entries/anirac/Ann Example.py", "")
    first, second = scripted.plain_bots(2)
    against = [{"path": first, "name": "Ann Examples helper", "label": "Owl"}]
    front, page = pages_of(scripted, [second], against=against, roster="class.csv", anonymous=True)
    assert "/signup" not in front + page and "Open the link that the organiser gave you" in page
    assert "2 games against the organiser's Owl" in words_of(page) and "Ann Example" not in page


def test_a_solo_game_has_pages_before_its_cup_has_bots(scripted, unknown_software):
    divisions = [{"name": "Open"}, {"name": "Cup", "from": {"Open": 2}, "at": "2989-01-01 12:00"}]
    game = str(EXAMPLES / "solo.py")
    front, page = pages_of(scripted, scripted.plain_bots(2), game, divisions=divisions)
    assert "Cup" in front and "Bots do not meet. Each plays 1 game" in page


@pytest.mark.parametrize(
    ("about", "cause"),
    [("league.yaml", "name a Markdown file"), ("no.md", "no file"), ("long.md", "than 100 KB")],
)
def test_about_must_be_a_short_markdown_file(scripted, about, cause):
    scripted.write("long.md", "x" * 102_401)
    with pytest.raises(ArenaError, match=cause):
        pages_of(scripted, scripted.plain_bots(2), about=about)


@needs_sandbox
def test_only_the_software_that_a_bot_can_reach_is_listed(tmp_path, monkeypatch):
    python, *_, rust = software.LANGUAGES
    monkeypatch.setattr(software, "LANGUAGES", (python, rust._replace(program="no-such-rustc")))
    monkeypatch.setattr(software, "_GO", python)
    venv.create(tmp_path / "python", symlinks=True)
    libraries = next(tmp_path.glob("python/lib/*/site-packages"))

    def install(name, folder):
        info = libraries / f"{name}-1.5.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.5\n")
        (info / "top_level.txt").write_text(f"{name}_module\n")
        Path(folder, f"{name}_module.py").touch()
        (libraries / f"{name}.pth").write_text(str(folder))

    install("near", libraries)
    install("hidden", tmp_path)
    hosting = Hosting(sandbox=True, python=str(tmp_path / "python/bin/python"))
    found = software.software_for(hosting)
    [toolchain] = found.toolchains
    assert toolchain.version.startswith("Python 3.") and toolchain.commands == ["python ./bot.py"]
    assert found.libraries == [("near", "1.5", ["near_module"])]
    assert software.software_for(hosting) is found
    install("later", libraries)
    assert [one.name for one in software.software_for(hosting).libraries] == ["later", "near"]


def test_the_game_precedes_the_software_and_a_stage_names_its_own_bots(scripted, unknown_software):
    scripted.write("about.md", "<https://a.example> https://b.example [FAQ](faq.md)")
    first, second, guest = scripted.plain_bots(3)
    final = {"name": "Final", "from": {"Open": 2}, "against": [{"path": guest, "label": "Guest"}]}
    divisions = [{"name": "Open"}, final]
    game = str(EXAMPLES / "turns.py")
    front, page = pages_of(scripted, [first, second], game, divisions=divisions, about="about.md")
    places = ["about", "dates", "divisions", "limits", "game-0", "languages"]
    assert re.findall('<a href="#(.*?)"', re.search("On this page.*", page)[0]) == places
    assert re.findall('<section class="card.*?" id="(.*?)"', page)[1:] == places
    assert "<h3>How to write a move</h3>" in page
    assert "Every entrant's bot, and the organiser's bot0 and bot1." in words_of(page)
    assert "fewer. The organiser's Guest also plays" in words_of(page)
    assert '">https://a.example</a> https://b.example FAQ</p>' in page and "house bot" not in front


def test_pages_do_not_wait_for_the_runners_commit(scripted, unknown_software, monkeypatch):
    contest = Contest(scripted)
    contest.ladder.keep_connections()
    entrant = contest.visitor(contest.api("Owl").json["token"])
    assert "Uploads close" not in entrant.read("/me")
    monkeypatch.setattr("arena.server.ladder._SECONDS_OF_A_READING", inf)
    with closing(sqlite3.connect(contest.ladder.out / "results.db")) as runner:
        runner.execute("BEGIN EXCLUSIVE")
        runner.execute("INSERT INTO facts VALUES (?, 'yes')", [FINAL])
        with monkeypatch.context() as locked:
            locked.setattr(Store, "query", lambda *_: pytest.fail("the page would have waited"))
            assert "Upload a bot" in entrant.read("/me") and "anirac" in entrant.read("/rules")
        runner.commit()
    assert "Uploads are closed" in entrant.read("/me")

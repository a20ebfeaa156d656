import csv
import html
import io
import json
import re
import shutil
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest

from arena.common.errors import ArenaError
from arena.report import downloads, replay_files
from arena.report.site import write_report
from arena.results.standings import LeagueResults
from arena.results.visibility import without_paths
from arena.store.reader import Store
from tests.support import ROOT, STONES


def published(out):
    files = [out / "index.html", *(out / "report").rglob("*")]
    return {file: file.read_text() for file in files if file.is_file()}


def rewrite(out):
    with Store(out) as store:
        write_report(LeagueResults(store))


def test_no_secret_and_no_absolute_path_is_published(league):
    secrets = (
        "open-sesame",
        "hunter2",
        str(league.folder),
        "my files",
        str(ROOT),
        sys.prefix,
        "\x1b",
    )
    for file, text in published(league.out).items():
        assert [secret for secret in secrets if secret in text] == [], file
    assert "hunter2" not in (league.out / "results.db").read_text("latin-1")


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ('File "/home/a b/x.py", line 3', 'File "…/x.py", line 3'),
        ("at run (/home/me/bot.js:3:1)", "at run (…/bot.js:3:1)"),
        ("board=.../.B./... 1/2/3 </b>", "board=.../.B./... 1/2/3 </b>"),
    ],
)
def test_paths_lose_their_folders(text, public):
    assert without_paths(text) == public


def test_publish_logs_false_keeps_all_of_the_bots_output_out(space):
    loud = space.bot(
        "loud", go="print('whisper'); print('info whisper'); move = move if turn < 2 else 'whisper'"
    )
    crashing = space.bot("crashing", go="raise OSError('whisper')")
    broken = space.write("broken.py", "raise OSError('whisper')")
    played = space.play([loud, crashing, broken, space.bot("plain")], publish_logs=False)
    rewrite(played.out)
    assert [file for file, text in published(played.out).items() if "whisper" in text] == []
    assert "whisper" in played.faults_of("crashing")[0]["detail"]


def test_every_link_leads_to_a_file_in_the_report(league):
    for file in league.out.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"#]+)', file.read_text()):
            assert (file.parent / html.unescape(link)).resolve().is_relative_to(league.out)
            assert (file.parent / html.unescape(link)).is_file(), (file, link)


def test_names_stay_text_in_plots_downloads_and_the_terminal(league):
    for plot in league.out.glob("report/anirac*/*.svg"):
        assert "$x^$" in "".join(ElementTree.parse(plot).getroot().itertext())
    for text in (
        (league.out / "report/standings.csv").read_text(),
        league.arena("standings", "out", "--format", "csv").stdout,
    ):
        assert "'=SUM(1)" in [row["bot"] for row in csv.DictReader(io.StringIO(text))]
    assert "\x1b" not in league.terminal.stdout and r"[bold]\x1b[31m" in league.terminal.stdout
    rows = json.loads((league.out / "report/standings.json").read_text())
    assert rows == json.loads(league.arena("standings", "out", "--format", "json").stdout)


def test_balance_puts_divisions_of_one_game_side_by_side(league):
    rummy = (league.out / "report/balance.html").read_text().split("<h2>prime-rummy</h2>")[1]
    assert all(text in rummy for text in ("Rummy offer", "upcard_offer", "of the variance"))
    games = [game for game in league.export() if game["division"] == "Rummy"]
    first_seat = sum(game["scores"][0] for game in games) / len(games)
    assert f"<strong>{first_seat:.1%}</strong>" in rummy


def test_a_report_that_fails_leaves_the_old_one_whole(league, tmp_path, monkeypatch):
    out = shutil.copytree(league.out, tmp_path / "out")
    before = published(out)

    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(downloads, "write_rows", fill_the_disk)
    with pytest.raises(ArenaError, match="No space left"):
        rewrite(out)
    assert published(out) == before


@pytest.mark.parametrize("mine", ["index.html", "report", "report/thesis.txt", "report/stamp.txt"])
def test_what_is_not_arenas_is_refused_before_any_game(space, mine):
    space.write(f"out/{mine}", "mine")
    with pytest.raises(ArenaError, match="is not arena's"):
        space.play(space.plain_bots(2))
    assert (space.folder / "out" / mine).read_text() == "mine" and space.stored() == 0


def test_a_file_put_among_the_pages_stays_and_old_pages_go(scripted):
    bots = scripted.plain_bots(3)
    rewrite(out := scripted.play(bots).out)
    scripted.write("out/report/notes/mine.txt", "mine")
    rewrite(scripted.play(bots[:2]).out)
    assert (out / "report/notes/mine.txt").read_text() == "mine"
    assert len(list(out.glob("report/*/bot-*.html"))) == 2
    scripted.write("out/index.html", "mine")
    with pytest.raises(ArenaError, match=r"index\.html is not arena's"):
        rewrite(out)


def test_a_replay_page_replaces_only_another(league):
    words = ("replay", "out", league.export()[0]["id"], "--html")
    assert (
        "not one of arena's"
        in league.arena(*words, league.write("mine.html", "x"), status=2).stderr
    )
    league.arena(*words, "again.html")
    league.arena(*words, "again.html")
    assert (league.folder / "mine.html").read_text() == "x"


@pytest.mark.parametrize("publish_logs", [True, False])
def test_a_renamed_bots_file_name_stays_private(space, publish_logs):
    bots = [
        {"name": "Otter", "path": space.bot("realname_100_bot", go="1 / 0")},
        {"name": "Heron", "path": space.write("realname_200.py", "import absent")},
    ]
    played = space.play([*bots, *space.plain_bots(1)], publish_logs=publish_logs)
    rewrite(played.out)
    assert [file for file, text in published(played.out).items() if "realname" in text] == []


@pytest.mark.parametrize(
    ("change", "replayed"),
    [
        (('{"stones": str', '{"long": "%d\\n" % self.stones * 6000, "stones": str'), True),
        (('Pile(self.rules["pile"])', "Pile(3000)"), False),
        (("import Drawing,", "import"), False),
    ],
    ids=["huge view", "long game", "failing drawing"],
)
@pytest.mark.usefixtures("trusted_games")
def test_the_limits_on_replays_hold_for_any_game(scripted, monkeypatch, change, replayed):
    monkeypatch.setattr(replay_files, "MAX_FRAMES", 1000)
    monkeypatch.setattr(replay_files, "MAX_BYTES", 400_000)
    code = STONES.replace(*change)
    code = code.replace("def draw", "def unused") if replayed else code
    played = scripted.play(scripted.plain_bots(2), game=scripted.write("g.py", code), rounds=4)
    rewrite(played.out)
    size = sum(file.stat().st_size for file in played.out.glob("report/*/replays-*.js"))
    assert size <= 400_000 and bool(size) == replayed
    assert "can be replayed" in next(played.out.glob("report/*/games.html")).read_text()


def test_a_large_league_replays_whole_rounds_with_one_for_each_pair(scripted, monkeypatch):
    monkeypatch.setattr(replay_files, "MAX_FRAMES", 900)
    played = scripted.play(scripted.plain_bots(5), rounds=20)
    rewrite(played.out)
    page = next(played.out.glob("report/*/replay.html")).read_text()
    replayed = [game for game in played.games if f'"{game["id"]}"' in page]
    assert len(replayed) == 2 * len({game["deal"] for game in replayed}) < 100
    assert {tuple(sorted(game["bots"])) for game in replayed} == set(
        combinations([f"bot{n}" for n in range(5)], 2)
    )
    assert (
        f"{len(replayed)} can be replayed"
        in next(played.out.glob("report/*/games.html")).read_text()
    )
    for file in played.out.glob("report/*/bot-*.html"):
        linked = re.findall(r"replay.html#game=([\w-]+)", file.read_text())
        assert linked and set(linked) <= {game["id"] for game in replayed}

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

from arena.errors import ArenaError
from arena.report import contents, division
from arena.report.privacy import without_paths
from arena.report.site import write_report
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from tests.support import ROOT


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

    monkeypatch.setattr(contents, "write_rows", fill_the_disk)
    with pytest.raises(ArenaError, match="No space left"):
        rewrite(out)
    assert published(out) == before


def test_a_folder_that_is_not_arenas_is_not_replaced(scripted):
    scripted.write("out/report/thesis.txt", "mine")
    with pytest.raises(ArenaError, match="is not arena's"):
        rewrite(scripted.play(scripted.plain_bots(2)).out)
    assert (scripted.folder / "out/report/thesis.txt").exists()


def test_a_large_league_replays_whole_rounds_with_one_for_each_pair(scripted, monkeypatch):
    monkeypatch.setattr(division, "MAX_FRAMES", 900)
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

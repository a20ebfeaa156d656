"""The report's CSV downloads, as a program and a spreadsheet read them."""

import csv
from collections import Counter
from xml.etree import ElementTree

import pytest

from arena.report import downloads
from arena.report.spreadsheets import GameId, spreadsheet_line
from tests.report.test_files import rewrite
from tests.support import needs

pytestmark = pytest.mark.usefixtures("trusted_games")

CHANGED = ["=1+1", "007", "1e5", "1-0", "3/4", "2024-01-02", "May 1", "12:30", "5%", "TRUE", "-x"]
LEFT_ALONE = ["Zoë 样本", 'a;=1+1, "b"', "gnugo 8", "e4", "May"]
IDS = ["123456789012-1-2", "12345678e012-1-2", "000000002024-1-2", "000000000001-12"]
# Commas, double quotes and UTF-8, with dates and times detected as Excel detects them.
AS_EXCEL_READS = "CSV:44,34,76,1,,1033,false,true"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def cells_of(sheet):
    """Return each row of a flat OpenDocument sheet, as the type and text of each cell by column."""
    rows = []
    for row in ElementTree.parse(sheet).iter(f"{TABLE}table-row"):
        rows.append([])
        for cell in row:
            assert not cell.get(f"{TABLE}formula")
            shown = cell.get(f"{OFFICE}value-type"), "".join(cell.itertext()).strip()
            rows[-1] += [shown] * int(cell.get(f"{TABLE}number-columns-repeated", 1))
    headings = [text for _, text in rows[0]]
    return [dict(zip(headings, row, strict=True)) for row in rows[1:]]


@needs("soffice")
def test_libreoffice_shows_every_name_as_text_and_every_figure_as_a_number(scripted):
    plain = scripted.bot("plain")
    bots = [{"name": name, "path": plain} for name in CHANGED + LEFT_ALONE]
    rewrite(out := scripted.play(bots, rounds=1).out)
    scripted.write("ids.csv", "id\n" + "".join(spreadsheet_line([GameId(id)]) for id in IDS))
    files = [*(out / "report").glob("*.csv"), scripted.folder / "ids.csv"]
    profile = f"-env:UserInstallation={(scripted.folder / 'profile').as_uri()}"
    scripted.run(
        *("soffice", profile, "--headless", f"--infilter={AS_EXCEL_READS}", "--convert-to", "fods"),
        *files,
    )
    sheets = {file.stem: cells_of(scripted.folder / f"{file.stem}.fods") for file in files}

    names = {("string", name) for name in [*(f"'{name}" for name in CHANGED), *LEFT_ALONE]}
    for sheet, column, figure in (
        ("standings-excel", "bot", "elo"),
        ("pairs-excel", "opponent", "score"),
        ("games", "seat_1", "score_1"),
    ):
        assert (out / f"report/{sheet}.csv").read_bytes().startswith(b"\xef\xbb\xbf")
        assert {row[column] for row in sheets[sheet]} == names
        assert {row[figure][0] for row in sheets[sheet]} == {"float"}
    assert {row["winner"] for row in sheets["games"]} <= names | {(None, "")}
    assert [row["id"] for row in sheets["ids"]] == [("string", id) for id in IDS]
    # The files for programs keep each name as it is, unless it could be run as a formula.
    assert {"007", "'=1+1"} < {row["bot"] for row in rows_of(out / "report/standings.csv")}


def test_games_csv_has_a_column_for_each_seat_and_the_winner(scripted):
    frail = scripted.bot("frail", go="turn == 2 and fail('crash')")
    divisions = [
        {"name": "Two", "game": "anirac", "rules": {"size": 4}},
        {"name": "Three", "game": "light-cycles", "players": 3},
    ]
    played = scripted.play([frail, *scripted.plain_bots(2)], game="anirac", divisions=divisions)
    rewrite(played.out)
    rows = {row["id"]: row for row in rows_of(played.out / "report/games.csv")}
    assert len(rows) == len(played.games)
    for game in played.games:
        row, bots, scores = rows[game["id"]], game["bots"], game["scores"]
        assert [row[f"seat_{seat}"] for seat in range(3)] == [*bots, ""][:3]
        best = [bot for bot, score in zip(bots, scores, strict=True) if score == max(scores)]
        assert row["winner"] == ("" if best == bots else " and ".join(best))
        assert row["points_0"] == (str(game["points"][0]) if game["points"] else "")
        assert all(row[f"fault_{fault['seat']}"] == "crash" for fault in game["faults"])
        assert row["moves"].split() == [move for _, move in game["moves"]]
        assert not any(cell.startswith(("[", "{")) for cell in row.values())


def test_a_games_csv_that_is_cut_short_keeps_the_first_rounds_of_all_pairs(scripted, monkeypatch):
    out = scripted.play(scripted.plain_bots(4), rounds=5).out
    monkeypatch.setattr(downloads, "MAX_GAMES_BYTES", 4000)
    rewrite(out)
    assert (out / "report/games.csv").stat().st_size <= 4000
    rows = rows_of(out / "report/games.csv")
    games = Counter(frozenset((row["seat_0"], row["seat_1"])) for row in rows)
    assert len(games) == 6 and set(games.values()) <= {2, 4}
    assert {row["round"] for row in rows} == {"1", "2"}
    assert f"{len(rows)} of the 60 " in (out / "index.html").read_text()

"""A report's data files."""

from collections.abc import Sequence
from pathlib import Path

from arena.games.folders import has_private_files
from arena.games.lookup import is_folder
from arena.report.division import DivisionReport
from arena.results.export import GAME_COLUMNS, counted_games, csv_line, exported_game, write_rows
from arena.results.pairs import Pair
from arena.results.standings import Row

MAX_GAMES_BYTES = 5_000_000  # The divisions share them equally.
_MANY_BOTS = 100  # Past this, pairs that never met are left out.


def write_downloads(divisions: Sequence[DivisionReport], pages: Path) -> int:
    """Returns how many games the file of games holds."""
    rows = [row for division in divisions for row in division.rows]
    pairs = [
        pair
        for division in divisions
        for pair in division.pairs.values()
        if pair.games or len(division.ranked) <= _MANY_BOTS
    ]
    for name, columns, table in (
        ("standings.csv", Row._fields, rows),
        ("standings.json", Row._fields, rows),
        ("pairs.csv", Pair._fields, pairs),
    ):
        with (pages / name).open("w", encoding="utf-8", newline="") as download:
            write_rows(download, columns, table, name.partition(".")[2])
    with (pages / "standings-excel.csv").open("w", encoding="utf-8", newline="") as download:
        write_rows(download, Row._fields, rows, "excel")
    written = 0
    with (pages / "games.csv").open("wb") as file:
        file.write(csv_line(GAME_COLUMNS).encode())
        for place, division in enumerate(divisions):
            room = (MAX_GAMES_BYTES - file.tell()) // (len(divisions) - place)
            spec = division.division.terms.game  # A setup may be taken from private files.
            is_private = (
                spec.source and is_folder(spec.reference) and has_private_files(spec.source)
            )
            withheld = {"setup": ""} if is_private else {}
            for game in counted_games(division.games.store, division.division):
                values = exported_game(game) | withheld
                line = csv_line(values.values()).encode()
                if (room := room - len(line)) < 0:
                    break
                file.write(line)
                written += 1
    return written

"""The files that a report offers for download: its standings, its pairs and its games."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.formats.base import stage_in
from arena.records.terms import GameSpec
from arena.report.division import DivisionReport
from arena.report.selection import first_rounds_first
from arena.report.spreadsheets import BYTE_ORDER_MARK, game_cells, game_columns, spreadsheet_line
from arena.results.export import write_rows
from arena.results.notations import NOTATIONS
from arena.results.pairs import Pair
from arena.results.standings import Row, Standings
from arena.results.visibility import is_private
from arena.store.reader import StoredGame

MAX_GAMES_BYTES = 5_000_000  # For each file of games. Its divisions share them equally.
_MANY_BOTS = 100  # Past this, pairs that never met are left out.


class GamesFile(NamedTuple):
    """A download of games, which its size limit may have cut short."""

    form: str
    games: int  # How many games the file holds.
    games_in_all: int


def write_downloads(divisions: Sequence[DivisionReport], pages: Path) -> list[GamesFile]:
    """Write every download into the folder `pages`, and return those that hold games."""
    rows = [row for division in divisions for row in division.rows]
    pairs = [
        pair
        for division in divisions
        for pair in division.pairs.values()
        if pair.games or len(division.ranked) <= _MANY_BOTS
    ]
    for name, form, columns, table in (
        ("standings.csv", "csv", Row._fields, rows),
        ("standings.json", "json", Row._fields, rows),
        ("pairs.csv", "csv", Pair._fields, pairs),
    ):
        with (pages / name).open("w", encoding="utf-8", newline="") as download:
            write_rows(download, columns, table, form)
    for name, lines in (
        ("standings-excel.csv", [Row._fields, *rows]),
        ("pairs-excel.csv", [Pair._fields, *pairs]),
    ):
        text = BYTE_ORDER_MARK + "".join(map(spreadsheet_line, lines))
        (pages / name).write_bytes(text.encode())
    files = [_write_games_csv(divisions, pages)]
    for form, (game, write) in NOTATIONS.items():
        fitting = [report for report in divisions if report.division.terms.game.reference == game]
        if fitting and not any(report.facts.missing for report in fitting):
            writers = [(report, partial(_notated, report, write)) for report in fitting]
            files.append(_write_games(pages, form, "", writers))
    return files


def _notated(report: DivisionReport, write: Callable[[StoredGame], str], game: StoredGame) -> str:
    """Return a game in its notation, which is already made if the game has a replay."""
    return report.replays.notated.get(game.id) or write(game)


def withheld_from(game: GameSpec) -> dict[str, str]:
    """Return the columns of an exported game to blank before it is published.

    A game with private files may take its setups from them.
    """
    return {"setup": ""} if is_private(game) else {}


def _write_games_csv(divisions: Sequence[DivisionReport], pages: Path) -> GamesFile:
    """Write `games.csv`, with columns for the seats of the division that has the most."""
    columns = game_columns(
        max(report.division.terms.game.players for report in divisions),
        has_points=any(report.games.points is not None for report in divisions),
    )

    def line(game: StoredGame, withheld: dict[str, str]) -> str:
        return spreadsheet_line(map({**game_cells(game), **withheld}.get, columns))

    writers = [
        (report, partial(line, withheld=withheld_from(report.division.terms.game)))
        for report in divisions
    ]
    return _write_games(pages, "csv", BYTE_ORDER_MARK + spreadsheet_line(columns), writers)


def _rounds(standings: Standings) -> Iterator[list[StoredGame]]:
    """Yield the games of each round that counts, starting with every table's first."""
    for row in first_rounds_first(standings):
        yield [
            game._replace(
                stage=stage_in(standings.format.spans(game.table.bots), game.record.round)
            )
            for game in standings.games.stored_round(row).values()
        ]


def _write_games(
    pages: Path,
    form: str,
    heading: str,
    writers: Sequence[tuple[DivisionReport, Callable[[StoredGame], str]]],
) -> GamesFile:
    """Write `games.<form>`, with as many rounds of each division as fit its part of the limit."""
    written = 0
    with (pages / f"games.{form}").open("wb") as file:
        file.write(heading.encode())
        for place, (division, write) in enumerate(writers):
            room = (MAX_GAMES_BYTES - file.tell()) // (len(writers) - place)
            for games in _rounds(division.standings):
                text = "".join(map(write, games)).encode()
                room -= len(text)
                if room < 0:
                    break
                file.write(text)
                written += len(games)
    return GamesFile(form, written, sum(len(division.games) for division, _ in writers))

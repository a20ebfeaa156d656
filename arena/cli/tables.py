"""Standings for the terminal."""

import shlex
from collections.abc import Sequence
from textwrap import indent

from rich.cells import cell_len

from arena.cli.output import complain, show
from arena.results.pairs import pairs_of
from arena.results.standings import LeagueResults, Row, Standings
from arena.text import chance, counted, one_line

_HEADINGS = ("#", "bot", "elo", "95% interval", "games", "score", "faults", "above next")


def _show_table(rows: Sequence[Sequence[str]], names: Sequence[int]) -> None:
    """Columns are as wide as they need, so that nothing is cut. `names` align to the left."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padding = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [
            cell + blanks if place in names else blanks + cell
            for place, (cell, blanks) in enumerate(zip(row, padding, strict=True))
        ]
        show("  " + "  ".join(cells).rstrip())


def _cells(row: Row) -> list[str]:
    if row.rank is None:
        return ["-", row.bot, "", "", "0", "", "", ""]
    ahead = (
        "" if row.above_next is None else f"{'' if row.separated else '~ '}{chance(row.above_next)}"
    )
    return [
        *(str(row.rank), row.bot, f"{row.elo:.0f}", f"{row.low:.0f} to {row.high:.0f}"),
        *(f"{row.games:,}", f"{row.score:.1%}", f"{row.faults:,}", ahead),
    ]


def show_standings(results: LeagueResults) -> None:
    for standings in results.divisions:
        games = counted(len(standings.games), "game")
        if standings.is_partial:
            games = f"partial: {len(standings.games):,} of {standings.planned:,} games"
        show(f"\n{one_line(standings.division.name)} ({games})")
        rows = [row for row in standings.rows if row.status == "ok"]
        _show_table([_HEADINGS, *map(_cells, rows)], names=[1])
        if any(row.separated is False for row in rows):
            show("  ~ these games cannot yet tell this bot from the next")
        for row in standings.rows:
            if row.status != "ok":
                show(f"  Left out: {one_line(row.bot)}: {indent(row.status, '    ').lstrip()}")
        _show_faults(standings, shlex.quote(str(results.store.folder)))


def _show_faults(standings: Standings, out: str) -> None:
    for bot, kind, rows in standings.faults:
        name, problem = one_line(standings.games.names[bot]), standings.problem(rows[0])
        show(f"  Faults: {name}, {kind} in {counted(len(rows), 'game')}")
        seat = standings.games.fault_seat[rows[0]]
        show(f"    As seat {seat}, it {one_line(problem.detail) if problem else 'failed'}")
        show(f"    See: arena replay {out} {standings.games.id(rows[0])}")


def show_pairs(results: LeagueResults) -> None:
    for standings in results.divisions:
        show(f"\n{one_line(standings.division.name)}")
        rows = [["bot", "opponent", "games", "score", "stronger"]]
        for pair in pairs_of(standings).values():
            score = "" if pair.score is None else f"{pair.score:.1%}"
            stronger = "" if pair.stronger is None else chance(pair.stronger)
            rows.append([pair.bot, pair.opponent, f"{pair.games:,}", score, stronger])
        _show_table(rows, names=[0, 1])


def show_warnings(results: LeagueResults) -> None:
    for warning in results.warnings:
        complain(f"warning: {warning}")

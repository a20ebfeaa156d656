"""Standings for the terminal."""

import shlex
from textwrap import indent
from typing import Any

from arena.cli.columns import show_table
from arena.cli.events import show_event
from arena.cli.output import complain, show
from arena.common.text import chance, counted, one_line, spell_points
from arena.results.grades import COLUMNS
from arena.results.pairs import pairs_of
from arena.results.standings import LeagueResults, Row, Standings


def _cells(row: Row, by_points: bool) -> dict[str, str]:
    """By heading. A column that no row fills is left out."""
    cells = {"#": str(row.rank or "-"), "bot": row.label or row.bot, "games": f"{row.games:,}"}
    if row.match_points is not None:
        cells["match points"] = f"{row.match_points:g}"
    if row.rank is None:
        return cells
    if row.elo is not None:
        cells |= {"elo": f"{row.elo:.0f}", "95% interval": f"{row.low:.0f} to {row.high:.0f}"}
    if row.points is not None:
        cells["points"] = spell_points(row.points)
    if by_points and row.points_low is not None and row.points_high is not None:
        cells["95% interval"] = f"{spell_points(row.points_low)} to {spell_points(row.points_high)}"
    if row.score is not None:
        cells["score"] = f"{row.score:.1%}"
    ahead = (
        "" if row.above_next is None else f"{'' if row.separated else '~ '}{chance(row.above_next)}"
    )
    return cells | {"faults": f"{row.faults:,}", "above next": ahead}


def show_standings(results: LeagueResults) -> None:
    for standings in results.divisions:
        games = counted(len(standings.games), "game")
        if standings.is_partial:
            games = f"partial: {len(standings.games):,} of {standings.planned:,} games"
        show(f"\n{one_line(standings.division.name)} ({games})")
        if standings.division.waits_for:
            show(f"  It waits for {one_line(standings.division.waits_for)}.")
            continue
        rows = [row for row in standings.rows if row.status == "ok"]
        rows.sort(key=lambda row: row.rank or len(standings.rows) + 1)
        first, second = ("points", "elo") if standings.by_points else ("elo", "points")
        cells = [_cells(row, standings.by_points) for row in rows]
        headings = [
            "#",
            "bot",
            "match points",
            first,
            "95% interval",
            second,
            "games",
            "score",
            "faults",
            "above next",
        ]
        headings = [
            one for one in headings if one in ("#", "bot") or any(one in row for row in cells)
        ]
        show_table(
            [headings, *([row.get(one, "") for one in headings] for row in cells)], names=[1]
        )
        if any(row.separated is False for row in rows):
            show("  ~ these games cannot yet tell this bot from the next")
        for row in standings.rows:
            if row.status != "ok":
                show(f"  Left out: {one_line(row.bot)}: {indent(row.status, '    ').lstrip()}")
        _show_faults(standings, out := shlex.quote(str(results.store.folder)))
        show_event(standings, out)


def _show_faults(standings: Standings, out: str) -> None:
    for bot, kind, rows in standings.faults:
        name = one_line(standings.games.names[bot])
        show(f"  Faults: {name}, {kind} in {counted(len(rows), 'game')}")
        if fault := standings.fault(rows[0], bot):
            show(f"    As seat {fault.seat}, it {one_line(fault.problem.detail)}")
        show(f"    See: arena replay {out} {standings.games.id(rows[0])}")


def show_pairs(results: LeagueResults) -> None:
    for standings in results.divisions:
        show(f"\n{one_line(standings.division.name)}")
        rows = [
            [
                "bot",
                "opponent",
                "games",
                "score",
                "stronger",
                "points" * bool(standings.games.points is not None),
            ]
        ]
        for pair in pairs_of(standings).values():
            score = "" if pair.score is None else f"{pair.score:.1%}"
            stronger = "" if pair.stronger is None else chance(pair.stronger)
            rows.append(
                [
                    pair.bot,
                    pair.opponent,
                    f"{pair.games:,}",
                    score,
                    stronger,
                    "" if pair.points is None else spell_points(pair.points),
                ]
            )
        show_table(rows, names=[0, 1])


def show_ratings(rows: list[tuple[Any, ...]]) -> None:
    cells = [
        (str(rank), bot, f"{elo:.0f}", f"{low:.0f} to {high:.0f}", f"{games:,}", f"{score:.1%}")
        for rank, bot, elo, low, high, games, score in rows
    ]
    show_table([("#", "bot", "elo", "95% interval", "games", "score"), *cells], names=[1])


def show_grades(columns: list[str], rows: list[list[Any]], *, by_points: bool) -> None:
    """Without the roster's own columns, and with the problems below."""

    def spelt(column: str, value: Any) -> str:
        if not isinstance(value, float):
            return "" if value is None else str(value)
        is_share = column == "score" or (column.startswith("vs ") and not by_points)
        return (
            f"{value:.1%}"
            if is_share
            else f"{value:.0f}"
            if column == "elo"
            else spell_points(value)
        )

    cells = [dict(zip(columns, row, strict=True)) for row in rows]
    shown = [one for one in columns if one in (*COLUMNS[:-1], "points") or one.startswith("vs ")]
    show_table([shown, *([spelt(one, row[one]) for one in shown] for row in cells)], names=range(4))
    if problems := [row for row in cells if row["problem"]]:
        show("\nProblems:")
    for row in problems:
        show(one_line(f"  {row['name']} ({row['division']}): {row['problem']}"))


def show_warnings(results: LeagueResults) -> None:
    for warning in results.warnings:
        complain(f"warning: {warning}")

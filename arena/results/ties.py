"""An event's ties as a reader sees them: each with its score, and how sure that is."""

from typing import NamedTuple

import numpy as np

from arena.common.text import counted, spell_points
from arena.formats.swiss import Swiss
from arena.formats.tie import Tie
from arena.records.games import game_id
from arena.results.standings import Standings
from arena.stats.balance import mean_of_points, mean_with_interval


class TieView(NamedTuple):
    """From the side of `bot`."""

    stage: int
    title: str
    bot: str
    opponent: str | None
    result: str  # won, drawn, lost, bye or open.
    tie_break: str
    games: int
    first_game: str
    by_points: bool
    figures: tuple[float, ...]  # Its share of the games or its lead in points; then any interval.

    @property
    def is_clear(self) -> bool:
        """Whether the interval excludes an even score."""
        even = 0 if self.by_points else 0.5
        return len(self.figures) > 1 and not self.figures[1] <= even <= self.figures[2]

    @property
    def texts(self) -> list[str]:
        if self.by_points:
            return ["+" * (one > 0) + spell_points(one + 0.0, 3) for one in self.figures]
        return [f"{one:.0%}" for one in self.figures]

    @property
    def interval(self) -> str:
        return " to ".join(self.texts[1:]) or "no interval"

    def turned(self) -> "TieView":
        """From the opponent's side."""
        assert self.opponent
        figures = [(0 if self.by_points else 1) - one for one in self.figures]
        return self._replace(
            bot=self.opponent,
            opponent=self.bot,
            result={"won": "lost", "lost": "won"}.get(self.result, self.result),
            figures=(*figures[:1], *figures[:0:-1]),
        )


class CrossRow(NamedTuple):
    rank: int
    bot: str
    match_points: float
    buchholz: float
    ties: list[TieView]


def _figures(tie: Tie, by_points: bool) -> tuple[float, ...]:
    if not len(tie.leads):
        return ()
    rounds = np.arange(len(tie.leads)) // 2
    if not by_points:
        return mean_with_interval(np.clip((1 + tie.leads) / 2, 0, 1), rounds)
    return mean_of_points(tie.leads, rounds)[: 3 if rounds[-1] else 1]


def _tie_break(tie: Tie, usual: int) -> str:
    extra = counted(len(tie.rounds) - usual, "extra round")
    if tie.is_level and tie.tie_break:
        return f"level after {extra}, so {tie.tie_break} wins"
    return tie.tie_break and f"after {extra}"


def ties_of(standings: Standings) -> list[TieView]:
    """From the side of the higher seed, or of the better placed."""
    keys = {frozenset(one.table.bots): one.table.key for one in standings.games.tables}
    views = []
    for tie in standings.event.ties if standings.event else ():
        result = "drawn" if not tie.winner else "won" if tie.winner == tie.first else "lost"
        key = tie.second and keys.get(frozenset((tie.first, tie.second)))
        views.append(
            TieView(
                tie.stage,
                tie.title,
                tie.first.name,
                tie.second.name if tie.second else None,
                "bye" if not tie.second else result if tie.is_over else "open",
                _tie_break(tie, standings.division.rounds),
                len(tie.leads),
                game_id(key, 2 * tie.rounds.start, 2) if key and len(tie.leads) else "",
                standings.by_points,
                _figures(tie, standings.by_points),
            )
        )
    return views


def cross_table(standings: Standings, ties: list[TieView]) -> list[CrossRow]:
    assert isinstance(swiss := standings.format, Swiss)
    points, buchholz = swiss.match_points, swiss.buchholz
    rows = {
        name: CrossRow(rank, name, points[name], buchholz[name], [])
        for name, rank in standings.placings.items()
    }
    for tie in ties if rows else ():
        for side in (tie, tie.turned()) if tie.opponent else (tie,):
            rows[side.bot].ties.append(side)
    return list(rows.values())


def seeds_of(standings: Standings) -> dict[str, int]:
    return {bot.name: seed for seed, bot in enumerate(standings.division.by_seed, 1) if bot}

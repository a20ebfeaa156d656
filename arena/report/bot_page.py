"""What a bot's page says of it, beyond its row in the standings."""

from collections.abc import Container
from itertools import islice
from typing import NamedTuple

import numpy as np

from arena.records.games import FAULT_KINDS, Problem
from arena.report.selection import EXAMPLES_OF_A_FAULT, LOSSES_SHOWN, losses_of
from arena.results.standings import Standings
from arena.stats.balance import mean_of_points, mean_with_interval

MAX_OPPONENTS = 30


class Example(NamedTuple):
    id: str
    moves: int
    is_replayed: bool
    problem: Problem


class Faults(NamedTuple):
    kind: str
    meaning: str
    games: int
    examples: list[Example]


class Loss(NamedTuple):
    id: str
    winner: int
    seat: int
    ending: str
    moves: int


class Opponent(NamedTuple):
    """Games in which the bot scored more than, as much as and less than this one."""

    number: int
    ahead: int
    level: int
    behind: int


class BotPage:
    def __init__(self, standings: Standings, bot: int, replayed: Container[int]) -> None:
        self._standings, self._games, self._bot = standings, standings.games, bot
        self._replayed = replayed
        self._rows, self._seats = self._games.of_bot(bot)
        self._losses = losses_of(standings, bot)
        self.version = standings.division.playing[bot].version
        self.lost_in_play = len(self._losses)
        self.faults = [
            self._faults(kind, rows) for one, kind, rows in standings.faults if one == bot
        ]
        self.late_moves = sum(faults.games for faults in self.faults if faults.kind == "timeout")
        self.opponents, self.opponents_met = self._opponents()

    def _faults(self, kind: str, rows: list[int]) -> Faults:
        games, examples = self._games, []
        for row in sorted(rows, key=lambda row: row not in self._replayed)[:EXAMPLES_OF_A_FAULT]:
            if fault := self._standings.fault(row, self._bot):
                problem = fault.problem
                examples.append(Example(games.id(row), fault.ply, row in self._replayed, problem))
        return Faults(kind, FAULT_KINDS[kind], len(rows), examples)

    def losses(self) -> list[Loss]:
        """The most surprising of those that can be replayed."""
        games = self._games
        return [
            Loss(
                games.id(row),
                int(games.winners(np.array([row]))[0]),
                int(np.flatnonzero((games.bots[row] == self._bot) & (games.results[row] < 0))[0]),
                games.ending[row],
                int(games.plies[row]),
            )
            for row in islice(
                filter(self._replayed.__contains__, self._losses.tolist()), LOSSES_SHOWN
            )
        ]

    def _opponents(self) -> tuple[list[Opponent], int]:
        """Of many, those nearest in rank."""
        games, rows, ranking = self._games, self._rows, self._standings.ranking
        if games.places == 1:
            lead, others = (
                games.by_deal[:, [self._bot]] - games.by_deal,
                np.arange(len(games.names)),
            )
        else:
            lead, others = (
                games.scores[rows, self._seats, None] - games.scores[rows],
                games.bots[rows],
            )
        cells = (others * 3 + 1 - np.sign(lead))[~np.isnan(lead)].astype(int)
        counts = np.bincount(cells, minlength=3 * len(games.names)).reshape(-1, 3).tolist()
        own = ranking.index(self._bot)
        met = [place for place, other in enumerate(ranking) if place != own and any(counts[other])]
        nearest = sorted(sorted(met, key=lambda place: abs(place - own))[:MAX_OPPONENTS])
        return [Opponent(ranking[place], *counts[ranking[place]]) for place in nearest], len(met)

    def by_seat(self) -> list[tuple[int, int, float, float, float]]:
        """The seat, its games there, and its score or its points with an interval."""
        games, found = self._games, []
        for seat in np.unique(self._seats).tolist():
            rows = self._rows[self._seats == seat]
            score = mean_with_interval(games.scores[rows, seat], games.round[rows])
            if self._standings.by_points and games.points is not None:
                if not len(rows := rows[~np.isnan(games.points[rows, seat])]):
                    continue
                score = mean_of_points(games.points[rows, seat], games.round[rows])
            found.append((seat, len(rows), *score))
        return found

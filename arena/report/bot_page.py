"""What a bot's page says of it, beyond its row in the standings."""

from collections.abc import Container
from itertools import islice
from math import isnan
from typing import NamedTuple

import numpy as np

from arena.measures.base import Interval
from arena.records.games import FAULT_KINDS, Problem
from arena.report.selection import EXAMPLES_OF_A_FAULT, LOSSES_SHOWN, losses_of
from arena.results.games import SoloGames
from arena.results.standings import FaultGroup, Standings

MAX_OPPONENTS = 30


class FaultExample(NamedTuple):
    """One game in which the bot made a fault."""

    id: str
    moves: int  # How many moves had been made.
    is_replayed: bool
    problem: Problem


class Faults(NamedTuple):
    """The bot's faults of one kind."""

    kind: str
    meaning: str
    games: int
    examples: list[FaultExample]


class Loss(NamedTuple):
    """One game that the bot lost in play."""

    id: str
    winner: int
    seat: int  # The losing bot's side.
    ending: str
    moves: int
    points: float | None  # What the bot made in this game, if the game gave points.
    winners_points: float | None


class Opponent(NamedTuple):
    """The numbers of games in which the bot finished ahead of, level with and behind another."""

    number: int
    ahead: int
    level: int
    behind: int


class SeatRecord(NamedTuple):
    """A bot's mean result in the games that it played from one seat."""

    seat: int
    games: int
    result: Interval


class BotPage:
    """The facts for one bot's page. `replayed` holds the rows of the games that have a replay."""

    def __init__(self, standings: Standings, bot: int, replayed: Container[int]) -> None:
        self._standings, self._games, self._bot = standings, standings.games, bot
        self._replayed = replayed
        self._rows, self._seats = self._games.of_bot(bot)
        self._losses = losses_of(standings, bot)
        self.version = standings.division.playing[bot].version
        # This is the number of other bots that have the same rank.
        self.sharing_rank = list(standings.placings.values()).count(standings.ranks[bot]) - 1
        self.lost_in_play = len(self._losses)
        self.faults = [self._with_examples(group) for group in standings.faults if group.bot == bot]
        self.late_moves = sum(faults.games for faults in self.faults if faults.kind == "timeout")
        self.opponents, self.opponents_met = self._nearest_opponents()

    def _with_examples(self, group: FaultGroup) -> Faults:
        """Return a group of faults with a few examples, from games with a replay if possible."""
        examples = []
        replayed_first = sorted(group.rows, key=lambda row: row not in self._replayed)
        for row in replayed_first[:EXAMPLES_OF_A_FAULT]:
            if fault := self._standings.fault(row, self._bot):
                example = FaultExample(
                    id=self._games.id(row),
                    moves=fault.ply,
                    is_replayed=row in self._replayed,
                    problem=fault.problem,
                )
                examples.append(example)
        return Faults(group.kind, FAULT_KINDS[group.kind], len(group.rows), examples)

    def losses(self) -> list[Loss]:
        """Return the bot's most surprising losses, among those that can be replayed."""
        replayed = (row for row in self._losses.tolist() if row in self._replayed)
        return list(map(self.loss, islice(replayed, LOSSES_SHOWN)))

    def loss(self, row: int) -> Loss:
        """Return what the page shows of the game in `row`, which the bot lost."""
        games = self._games
        losing_sides = np.flatnonzero((games.bots[row] == self._bot) & (games.results[row] < 0))
        side, winner = int(losing_sides[0]), int(games.winners(np.array([row]))[0])
        points = winners_points = None
        if games.points is not None and not isnan(games.points[row, side]):
            points = float(games.points[row, side])
            if isinstance(games, SoloGames):  # The winner had a game of its own on that deal.
                winners_points = float(games.by_deal[games.round_number[row], winner])
            else:
                winners_points = float(games.points[row, games.scores[row].argmax()])
        return Loss(
            id=games.id(row),
            winner=winner,
            seat=side,
            points=points,
            winners_points=winners_points,
            ending=games.ending[row],
            moves=int(games.plies[row]),
        )

    def _nearest_opponents(self) -> tuple[list[Opponent], int]:
        """Return the opponents that are nearest to the bot in rank, and how many it met in all."""
        games, ranking = self._games, self._standings.ranking
        leads, rivals = games.leads_of(self._bot)
        # Each rival has three cells: ahead, level and behind.
        cells = (rivals * 3 + 1 - np.sign(leads))[~np.isnan(leads)].astype(int)
        counts = np.bincount(cells, minlength=3 * len(games.names)).reshape(-1, 3).tolist()
        own_place = ranking.index(self._bot)
        met = [place for place, bot in enumerate(ranking) if bot != self._bot and any(counts[bot])]
        nearest = sorted(sorted(met, key=lambda place: abs(place - own_place))[:MAX_OPPONENTS])
        return [Opponent(ranking[place], *counts[ranking[place]]) for place in nearest], len(met)

    def by_seat(self) -> list[SeatRecord]:
        """Return how the bot did from each seat that gave it a result."""
        records = []
        for seat in np.unique(self._seats).tolist():
            rows = self._rows[self._seats == seat]
            if result := self._standings.measure.mean_result(self._games, rows, seat):
                records.append(SeatRecord(seat, *result))
        return records

"""What a round between NEW and OLD says, in the measure that their game ranks by."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from arena.games.outcome import PointsOutcome
from arena.games.settling import side_points
from arena.records.games import GameRecord
from arena.records.terms import GameSpec, Table
from arena.referee.vetting import random_outcome
from arena.stats.placings import duels
from arena.stats.sequential import Hypotheses, PointsTest, SequentialTest


class Duel:
    def __init__(self, game: GameSpec, new: str, hypotheses: Hypotheses) -> None:
        self._sides, self._new = game.sides, new
        ended = random_outcome(game) if game.places > 2 else None
        self._is_pairwise = isinstance(ended, PointsOutcome) and ended.rule == "pairs"
        self.test: PointsTest | SequentialTest = (
            PointsTest(hypotheses)
            if game.rank_by == "points"
            else SequentialTest(2 if self._is_pairwise else game.places, hypotheses)
        )

    def weigh(self, games: Sequence[tuple[Table, GameRecord]]) -> None:
        sides, total = self._sides, 0.0
        points: dict[bool, list[float]] = {True: [], False: []}
        for table, game in games:
            is_new = [table.bots[game.seating[side[0]]].name == self._new for side in sides]
            if isinstance(self.test, PointsTest):
                for mine, own in zip(
                    is_new, side_points(game.points or self._forfeit(game), sides), strict=True
                ):
                    points[mine].append(own)
                continue
            shares, own_side = (
                [sum(game.scores[seat] for seat in side) for side in sides],
                is_new.index(True),
            )
            if self._is_pairwise:  # Scaled to the two games of a round with two sides.
                won = duels(np.array([shares]))[0, own_side].sum() - 0.5
                total += 2 * float(won) / (len(sides) * (len(sides) - 1))
            else:
                total += shares[own_side]
        self.test.add(fmean(points[True]) - fmean(points[False]) if points[True] else total)

    def _forfeit(self, game: GameRecord) -> Sequence[float]:
        """A game that a fault ended has no points. It is taken as one clear win."""
        assert isinstance(self.test, PointsTest)
        return [share * len(self._sides) * (self.test.deviation or 1) for share in game.scores]

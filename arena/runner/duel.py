"""NEW against OLD: their tables, and what a round says in the measure that their game ranks by."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from arena.games.outcome import PointsOutcome
from arena.games.settling import side_points
from arena.records.games import GameRecord
from arena.records.identity import Context
from arena.records.terms import Bot, GameSpec, Table
from arena.referee.vetting import random_outcome
from arena.stats.placings import duels
from arena.store.reader import Store

Round = Sequence[tuple[Table, GameRecord]]


def games_in_a_round(game: GameSpec) -> int:
    return max(2, game.places)


class Duel:
    """Rounds finish in any order, and are given out in order."""

    def __init__(self, context: Context, new: Bot, old: Bot, first_round: int = 0) -> None:
        places = context.terms.game.places
        seated = [[new], [old]] if places == 1 else [[new, *[old] * (places - 1)]]
        self.tables = list(map(context.table, seated))
        self._size, self._due = games_in_a_round(context.terms.game), first_round
        self._early: dict[int, list[tuple[Table, GameRecord]]] = {}

    def stored(self, store: Store, rounds: range) -> Iterator[tuple[Table, GameRecord]]:
        for table in self.tables:
            if stored := store.table(table.key):
                yield from ((table, record) for record in store.records(stored, rounds))

    def take(self, table: Table, records: Sequence[GameRecord]) -> Iterator[Round]:
        """The rounds that are now due."""
        for record in records:
            self._early.setdefault(record.round, []).append((table, record))
        while len(self._early.get(self._due, ())) == self._size:
            games, self._due = self._early.pop(self._due), self._due + 1
            yield sorted(games, key=lambda one: (one[1].number, one[0].key))


class Measure:
    def __init__(self, game: GameSpec) -> None:
        self._sides, self.by_points = game.sides, game.rank_by == "points"
        ended = random_outcome(game) if game.places > 2 else None
        self._is_pairwise = isinstance(ended, PointsOutcome) and ended.rule == "pairs"
        self.seats = 2 if self._is_pairwise else game.places  # The most that NEW can score.

    def of(self, games: Round, new: str, clear_win: float) -> float:
        """NEW's score, or its lead in points. A game that a fault ended has no points, and is
        taken as a win by `clear_win`."""
        sides, total = self._sides, 0.0
        points: dict[bool, list[float]] = {True: [], False: []}
        for table, game in games:
            is_new = [table.bots[game.seating[side[0]]].name == new for side in sides]
            if self.by_points:
                by_seat = game.points or [share * len(sides) * clear_win for share in game.scores]
                for mine, own in zip(is_new, side_points(by_seat, sides), strict=True):
                    points[mine].append(own)
                continue
            shares = [sum(game.scores[seat] for seat in side) for side in sides]
            if self._is_pairwise:  # Scaled to the two games of a round with two sides.
                won = duels(np.array([shares]))[0, is_new.index(True)].sum() - 0.5
                total += 2 * float(won) / (len(sides) * (len(sides) - 1))
            else:
                total += shares[is_new.index(True)]
        return fmean(points[True]) - fmean(points[False]) if self.by_points else total

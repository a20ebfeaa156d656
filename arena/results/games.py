"""A division's games that count, as arrays with a row for each game."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from arena.records.manifest import Division
from arena.records.played import GameRecord, game_id
from arena.results.counted import counted_tables
from arena.stats.rounds import Flags, Floats, Ints, Rounds, sum_by
from arena.store.reader import Store

NO_FAULT = -1


def _numbers(texts: list[str], dtype: type) -> Any:
    return np.fromstring(",".join(texts), dtype, sep=",")


class Games:
    """Bots are numbered as in `names`. Rows are in the order of `tables`, then of slots."""

    def __init__(self, store: Store, division: Division) -> None:
        self.store = store
        self.division = division
        self.seats = seats = division.players
        self.names = [member.name for member in division.playing]
        self.tables = counted_tables(store, division)
        number = {name: index for index, name in enumerate(self.names)}
        members = [number[member.name] for one in self.tables for member in one.table.members]
        self.members: Ints = np.array(members, np.int64).reshape(-1, seats)

        found = [
            (index, some)
            for index, one in enumerate(self.tables)
            for some in store.summaries(one.table.id, one.slots)
        ]
        sizes = np.array([some.slots.count(",") + 1 for _, some in found], np.int64)
        self.table: Ints = np.repeat(np.array([index for index, _ in found], np.int64), sizes)
        self.slot, way_ids, self.plies, self.fingerprint = (
            _numbers([some[field] for _, some in found], np.int64) for field in range(4)
        )
        used, self._way = np.unique(way_ids, return_inverse=True)
        self._ways = ways = list(map(store.ways().__getitem__, used.tolist()))
        seatings = _numbers([way.seating for way in ways], np.int64).reshape(-1, seats)
        scores = _numbers([way.scores for way in ways], np.float64).reshape(-1, seats)
        offenders = [NO_FAULT if way.fault_seat is None else way.fault_seat for way in ways]
        self.seating: Ints = seatings[self._way]  # [game, seat] -> place at the table
        self.scores: Floats = scores[self._way]  # [game, seat]
        self.bots: Ints = self.members[self.table[:, None], self.seating]  # [game, seat]
        self.fault_seat: Ints = np.array(offenders, np.int64)[self._way]
        self.sandboxed = {bool(way.sandboxed) for way in ways}

    def __len__(self) -> int:
        return len(self.slot)

    def id(self, row: int) -> str:
        return game_id(self.tables[self.table[row]].table.key, int(self.slot[row]), self.seats)

    def ending(self, row: int) -> str:
        return self._ways[int(self._way[row])].ending

    def fault_kind(self, row: int) -> str:
        return self._ways[int(self._way[row])].fault_kind or ""

    def record(self, row: int) -> GameRecord | None:
        """None if a run has deleted the game since it was counted."""
        return self.store.record(self.tables[self.table[row]].table.id, int(self.slot[row]))

    def endings(self, among: Flags) -> dict[str, int]:
        """How many games had each ending, the commonest first."""
        totals: Counter[str] = Counter()
        for way, games in zip(self._ways, np.bincount(self._way[among]).tolist(), strict=False):
            totals[way.ending] += games
        return dict(sorted((+totals).items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def round_starts(self) -> Ints:
        """The first row of each round."""
        new = np.diff(self.table, prepend=-1) | np.diff(self.slot // self.seats, prepend=-1)
        return np.flatnonzero(new)

    @cached_property
    def round(self) -> Ints:
        """For each game, its round's index in `round_starts`."""
        return np.searchsorted(self.round_starts, np.arange(len(self)), side="right") - 1

    @cached_property
    def rounds(self) -> Rounds:
        by_place = np.empty_like(self.scores)
        np.put_along_axis(by_place, self.seating, self.scores, axis=1)
        points = sum_by(self.round, by_place, len(self.round_starts))
        games = np.bincount(self.round).astype(float)
        return Rounds(len(self.names), self.members, self.table[self.round_starts], games, points)

    def per_bot(self, values: Any = None) -> Floats:
        """`values`, given by game and seat, added up by bot. Without them, the games played."""
        weights = None if values is None else np.ravel(values)
        return np.bincount(self.bots.ravel(), weights, len(self.names)).astype(float)

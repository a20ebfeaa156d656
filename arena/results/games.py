"""A division's games that count, as arrays with a row for each game."""

import json
from array import array
from collections import Counter, defaultdict
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from arena.records.manifest import Division
from arena.records.played import GameRecord, game_id
from arena.results.counted import counted_tables
from arena.stats.rounds import Flags, Floats, Ints, Rounds, sum_by
from arena.store.reader import Store

NO_FAULT = -1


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

        # Games end in few different ways, so each way is parsed only once.
        ways: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
        columns = tables, slots, plies, fingerprints, way = [array("q") for _ in range(5)]
        for index, one in enumerate(self.tables):
            for rows in store.summaries(one.table.id, one.slots):
                tables.extend([index] * len(rows))
                for place, column in enumerate((slots, plies, fingerprints)):
                    column.extend([row[place] for row in rows])
                way.extend([ways[row[3:]] for row in rows])
        self.table, self.slot, self.plies, self.fingerprint, self._way = map(np.array, columns)
        self._ways = list(ways)
        self.seating: Ints = self._by_way(0, np.int64)  # [game, seat] -> place at the table
        self.scores: Floats = self._by_way(1, np.float64)  # [game, seat]
        self.bots: Ints = self.members[self.table[:, None], self.seating]  # [game, seat]
        offenders = [NO_FAULT if way[3] is None else way[3] for way in ways]
        self.fault_seat: Ints = np.array(offenders, np.int64)[self._way]
        self.sandboxed = {bool(way[5]) for way in ways}

    def _by_way(self, field: int, dtype: type) -> Any:
        parsed = [json.loads(f"[{way[field]}]") for way in self._ways]
        return np.array(parsed, dtype).reshape(-1, self.seats)[self._way]

    def __len__(self) -> int:
        return len(self.slot)

    def id(self, row: int) -> str:
        return game_id(self.tables[self.table[row]].table.key, int(self.slot[row]), self.seats)

    def ending(self, row: int) -> str:
        return str(self._ways[self._way[row]][2])

    def fault_kind(self, row: int) -> str:
        return str(self._ways[self._way[row]][4])

    def record(self, row: int) -> GameRecord | None:
        """None if a run has deleted the game since it was counted."""
        return self.store.record(self.tables[self.table[row]].table.id, int(self.slot[row]))

    def endings(self, among: Flags) -> dict[str, int]:
        """How many games had each ending, the commonest first."""
        totals: Counter[str] = Counter()
        for way, games in zip(self._ways, np.bincount(self._way[among]).tolist(), strict=False):
            totals[way[2]] += games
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

"""A division's games that count, as arrays with a row for each game."""

from functools import cached_property
from typing import Any

import numpy as np

from arena.formats.base import Format
from arena.records.games import game_id
from arena.results.counted import counted_tables
from arena.stats.rounds import Floats, Ints, Rounds, sum_by
from arena.store.arrays import GameArrays
from arena.store.reader import Store, StoredGame


class Games(GameArrays):
    """Bots are numbered as in `names`."""

    def __init__(self, store: Store, format: Format) -> None:
        self.store = store
        self.division = format.division
        self.seats = seats = self.division.players
        self.names = [bot.name for bot in format.playing]
        self.tables = counted_tables(store, format)
        super().__init__(store, self.tables, seats)
        number = {name: index for index, name in enumerate(self.names)}
        members = [number[bot.name] for one in self.tables for bot in one.table.bots]
        self.members: Ints = np.array(members, np.int64).reshape(-1, seats)  # [table, place]
        self.bots: Ints = self.members[self.table[:, None], self.seating]  # [game, seat]
        self.round_number: Ints = self.number // seats  # At its table.

    def id(self, row: int) -> str:
        return game_id(self.tables[self.table[row]].table.key, int(self.number[row]), self.seats)

    def stored_round(self, row: int) -> dict[str, StoredGame]:
        """The games of a row's round by id, but for any that a run has deleted meanwhile."""
        table = self.tables[self.table[row]].table
        records = self.store.round(table, int(self.round_number[row]))
        games = [StoredGame(self.division.terms, table, record) for record in records]
        return {game.id: game for game in games}

    @cached_property
    def round_starts(self) -> Ints:
        """The first row of each round."""
        new = np.diff(self.table, prepend=-1) | np.diff(self.round_number, prepend=-1)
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

    @cached_property
    def results(self) -> Ints:
        """By game and seat: 1 for a win, 0 for a draw and -1 for a loss."""
        best = self.scores == self.scores.max(axis=1, keepdims=True)
        return np.where(best, ~best.all(axis=1, keepdims=True), -1)

    @cached_property
    def _seats_by_bot(self) -> list[Ints]:
        order = np.argsort(self.bots, axis=None, kind="stable")
        return np.split(order, np.cumsum(self.per_bot()).astype(int))

    def of_bot(self, bot: int) -> tuple[Ints, Ints]:
        """The rows of its games, and its seat in each."""
        return np.divmod(self._seats_by_bot[bot], self.seats)

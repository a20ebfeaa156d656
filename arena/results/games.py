"""A division's games that count, as arrays with a row for each game and a column for each side."""

from functools import cached_property
from typing import Any

import numpy as np

from arena.formats.base import Format
from arena.records.games import game_id
from arena.results.counted import counted_tables
from arena.stats.placings import are_pairwise, rounds_of_pairs
from arena.stats.points import mean_points
from arena.stats.ratings import Ratings
from arena.stats.rounds import Flags, Floats, Ints, Rounds, sum_by
from arena.store.arrays import GameArrays
from arena.store.reader import Store, StoredGame


class Games(GameArrays):
    """Bots are numbered as in `names`. A side is a seat or, in a team game, a team."""

    def __init__(self, store: Store, format: Format) -> None:
        self.store = store
        self.division = division = format.division
        self.places = places = division.places
        self.names = [bot.name for bot in format.playing]
        self.tables = counted_tables(store, format)
        self._among_all = bool(format.references)
        super().__init__(store, self.tables, division.terms.game.players)
        if teams := list(map(list, division.terms.game.teams)):
            self._join(teams)
        self.is_clean: Flags = np.asarray(~self.at_fault.any(axis=1))
        self.is_pairwise = False
        if self.points is not None:
            self.is_pairwise = are_pairwise(self.scores[~np.isnan(self.points[:, 0])])
        elif division.rank_by == "points":
            self.points = np.full(self.scores.shape, np.nan)
        if self.points is not None:  # A fault that ended a game still puts its bot last.
            self.points[self.at_fault & np.isnan(self.points)] = np.nanmin(self.points, initial=0)
        number = {name: index for index, name in enumerate(self.names)}
        members = [number[bot.name] for one in self.tables for bot in one.table.bots]
        self.members: Ints = np.array(members, np.int64).reshape(-1, places)  # [table, place]
        self.bots: Ints = self.members[self.table[:, None], self.seating]  # [game, side]
        self.round_number: Ints = self.number // places  # At its table.

    def _join(self, teams: list[list[int]]) -> None:
        def by_team(values: Any, join: Any) -> Any:
            return np.stack([join(values[:, team], axis=1) for team in teams], axis=1)

        first_at_fault = by_team(self.at_fault, np.argmax)
        seats = np.stack(
            [np.take(team, first_at_fault[:, n]) for n, team in enumerate(teams)], axis=1
        )
        self.fault_kind = np.take_along_axis(self.fault_kind, seats, axis=1)
        self.seating, self.at_fault = by_team(self.seating, np.max), by_team(self.at_fault, np.any)
        self.scores = by_team(self.scores, np.sum).round(12)
        self.points = None if self.points is None else by_team(self.points, np.mean)

    def id(self, row: int) -> str:
        return game_id(self.tables[self.table[row]].table.key, int(self.number[row]), self.places)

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

    @property
    def deal(self) -> Ints:
        """Equal for the games that share their luck."""
        return self.round_number if self.division.terms.shares_deals else self.round

    def _by_place(self, values: Floats) -> Floats:
        by_place = np.empty_like(values)
        np.put_along_axis(by_place, self.seating, values, axis=1)
        return by_place

    @cached_property
    def rounds(self) -> Rounds:
        starts = self.round_starts
        shares = sum_by(self.round, self._by_place(self.scores), len(starts))
        games = np.bincount(self.round).astype(float)
        deals = self.deal[starts] if self.division.terms.shares_deals else None
        return Rounds(len(self.names), self.members, self.table[starts], games, shares, deals)

    def _of_rounds(self, kept: Flags, values: Floats) -> tuple[Rounds, Ints, Floats]:
        rows = kept[self.round]
        return (
            self.rounds.where(kept),
            (kept.cumsum() - 1)[self.round[rows]],
            self._by_place(values)[rows],
        )

    def rounds_for_elo(self, kept: Flags | None = None) -> Rounds:
        kept = np.ones(len(self.round_starts), bool) if kept is None else kept
        if self.is_pairwise:
            return rounds_of_pairs(*self._of_rounds(kept, self.scores))
        return self.rounds.where(kept)

    def mean_points(self, kept: Flags | None = None) -> Ratings:
        assert self.points is not None
        kept = np.ones(len(self.round_starts), bool) if kept is None else kept
        return mean_points(*self._of_rounds(kept, self.points), among_all=self._among_all)

    def per_bot(self, values: Any = None) -> Floats:
        """`values`, given by game and side, added up by bot. Without them, the games played."""
        weights = None if values is None else np.ravel(values)
        return np.bincount(self.bots.ravel(), weights, len(self.names)).astype(float)

    @cached_property
    def by_deal(self) -> Floats:
        """With one side, the points by deal and bot; NaN where they are not yet played."""
        assert self.points is not None
        points = np.full((self.round_number.max(initial=0) + 1, len(self.names)), np.nan)
        points[self.round_number, self.bots[:, 0]] = self.points[:, 0]
        return points

    @cached_property
    def results(self) -> Ints:
        """By game and side: 1 for a win, 0 for a draw and -1 for a loss. With one side, a bot is
        compared with the others on its deal."""
        own, rivals, rows = self.scores, self.scores, np.arange(len(self))
        if self.places == 1 and self.points is not None:
            own, rivals, rows = self.points, self.by_deal, self.round_number
        best, worst = (pick.reduce(rivals, axis=1)[rows, None] for pick in (np.fmax, np.fmin))
        return np.where((own == best) & ~self.at_fault, best > worst, -1)

    def winners(self, rows: Ints) -> Ints:
        """A bot that did best in each of these games, or with one side on its deal."""
        if self.places == 1:
            return np.asarray(
                np.nan_to_num(self.by_deal[self.round_number[rows]], nan=-np.inf).argmax(axis=1)
            )
        return np.asarray(self.bots[rows, self.scores[rows].argmax(axis=1)])

    @cached_property
    def _sides_by_bot(self) -> list[Ints]:
        order = np.argsort(self.bots, axis=None, kind="stable")
        return np.split(order, np.cumsum(self.per_bot()).astype(int))

    def of_bot(self, bot: int) -> tuple[Ints, Ints]:
        """The rows of its games, and its side in each."""
        return np.divmod(self._sides_by_bot[bot], self.places)

"""The games that count in a division, as arrays with a row for each game."""

from collections.abc import Callable
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from arena.formats.base import Format
from arena.measures import MEASURES
from arena.records.games import game_id
from arena.results.counted import counted_tables
from arena.stats.placings import are_pairwise, rounds_of_pairs
from arena.stats.points import ROUNDING, mean_points, without_noise
from arena.stats.ratings import Ratings
from arena.stats.rounds import Flags, Floats, Ints, Rounds, sum_by
from arena.store.arrays import GameArrays
from arena.store.reader import Store, StoredGame


class PairTotals(NamedTuple):
    """Sums over the games that two bots had together. Each array is by bot and opponent."""

    games: Floats
    shares: Floats  # The shares that the bot won.
    points: Floats  # The points that the bot made.
    games_with_points: Floats


class Games(GameArrays):
    """The games that count in a division whose bots meet each other.

    Bots are numbered as in `names`. Arrays with a second axis have a column for each side, which
    is a seat or, in a team game, a team.
    """

    has_one_side = False

    def __init__(self, store: Store, format: Format) -> None:
        self.store = store
        self.division = division = format.division
        self.places = places = division.places
        self.names = [bot.name for bot in format.playing]
        self.tables = counted_tables(store, format)
        self._has_references = bool(format.references)
        super().__init__(store, self.tables, division.terms.game.players)
        if teams := list(map(list, division.terms.game.teams)):
            self._join_seats_into_teams(teams)
        self.is_clean: Flags = np.asarray(~self.at_fault.any(axis=1))  # No side made a fault.
        # A game is pairwise if its shares come from comparing the points of each pair of sides.
        self.is_pairwise = False
        if self.points is not None:
            self.is_pairwise = are_pairwise(self.scores[~np.isnan(self.points[:, 0])])
        elif MEASURES[division.rank_by].needs_points:
            self.points = np.full(self.scores.shape, np.nan)
        if self.points is not None:  # A fault that ended a game still puts its bot last.
            self.points[self.at_fault & np.isnan(self.points)] = np.nanmin(self.points, initial=0)
        number_of = {name: number for number, name in enumerate(self.names)}
        members = [number_of[bot.name] for counted in self.tables for bot in counted.table.bots]
        self.members: Ints = np.array(members, np.int64).reshape(-1, places)  # By table and place.
        self.bots: Ints = self.members[self.table[:, None], self.seating]  # By game and side.
        self.round_number: Ints = self.number // places  # Each game's round at its table.

    def _join_seats_into_teams(self, teams: list[list[int]]) -> None:
        """Replace the columns for seats with one column for each team."""

        def by_team(values: Any, join: Callable[..., Any]) -> Any:
            return np.stack([join(values[:, team], axis=1) for team in teams], axis=1)

        first_at_fault = by_team(self.at_fault, np.argmax)
        blamed_seats = [np.take(team, first_at_fault[:, side]) for side, team in enumerate(teams)]
        self.fault_kind = np.take_along_axis(self.fault_kind, np.stack(blamed_seats, 1), axis=1)
        self.seating = by_team(self.seating, np.max)
        self.at_fault = by_team(self.at_fault, np.any)
        self.scores = by_team(self.scores, np.sum).round(12)
        if self.points is not None:
            self.points = by_team(self.points, np.mean)

    def id(self, row: int) -> str:
        """Return the id by which users know the game in `row`."""
        return game_id(self.tables[self.table[row]].table.key, int(self.number[row]), self.places)

    def stored_round(self, row: int) -> dict[str, StoredGame]:
        """Return the whole records of the round that `row` belongs to, by game id.

        A game that a run has deleted meanwhile is missing.
        """
        table = self.tables[self.table[row]].table
        records = self.store.round(table, int(self.round_number[row]))
        games = [StoredGame(self.division.terms, table, record) for record in records]
        return {game.id: game for game in games}

    @cached_property
    def round_starts(self) -> Ints:
        """Return the first row of each round."""
        starts_a_round = np.diff(self.table, prepend=-1) | np.diff(self.round_number, prepend=-1)
        return np.flatnonzero(starts_a_round)

    @cached_property
    def round(self) -> Ints:
        """Return each game's round, as an index into `round_starts`."""
        return np.searchsorted(self.round_starts, np.arange(len(self)), side="right") - 1

    @property
    def deal(self) -> Ints:
        """Return a number for each game, which is equal for the games that share their luck."""
        return self.round_number if self.division.terms.shares_luck else self.round

    def _by_place(self, by_side: Floats) -> Floats:
        """Reorder each game's values from the order of its sides to that of its table's bots."""
        by_place = np.empty_like(by_side)
        np.put_along_axis(by_place, self.seating, by_side, axis=1)
        return by_place

    @cached_property
    def rounds(self) -> Rounds:
        """Return the games gathered into rounds, with each bot's total share."""
        starts = self.round_starts
        shares = sum_by(self.round, self._by_place(self.scores), len(starts))
        games = np.bincount(self.round).astype(float)
        deals = self.deal[starts] if self.division.terms.shares_luck else None
        return Rounds(len(self.names), self.members, self.table[starts], games, shares, deals)

    def _select_rounds(self, kept: Flags | None, by_side: Floats) -> tuple[Rounds, Ints, Floats]:
        """Return the `kept` rounds, the round of each of their games, and those games' values."""
        if kept is None:
            kept = np.ones(len(self.round_starts), bool)
        rows = kept[self.round]
        round_of = (kept.cumsum() - 1)[self.round[rows]]
        return self.rounds.where(kept), round_of, self._by_place(by_side)[rows]

    def rounds_for_elo(self, kept: Flags | None = None) -> Rounds:
        """Return the `kept` rounds, or all, to fit Elo to. A pairwise game is split into duels."""
        if self.is_pairwise:
            return rounds_of_pairs(*self._select_rounds(kept, self.scores))
        return self.rounds if kept is None else self.rounds.where(kept)

    def rounds_for_points(self) -> Rounds:
        """Return the rounds with each bot's total points, from the games that have all points."""
        assert self.points is not None
        is_known = ~np.isnan(self.points).any(axis=1)
        round_of, count = self.round[is_known], len(self.round_starts)
        games = np.bincount(round_of, minlength=count).astype(float)
        points = sum_by(round_of, self._by_place(self.points)[is_known], count)
        return self.rounds._replace(games=games, points=points).where(games > 0)

    def mean_points(self, kept: Flags | None = None) -> Ratings:
        """Return each bot's mean points in the `kept` rounds, or in all."""
        assert self.points is not None
        return mean_points(*self._select_rounds(kept, self.points), among_all=self._has_references)

    def per_bot(self, values: Any = None) -> Floats:
        """Add up `values`, given by game and side, for each bot. Without them, count its games."""
        weights = None if values is None else np.ravel(values)
        return np.bincount(self.bots.ravel(), weights, len(self.names)).astype(float)

    @cached_property
    def _cells_by_bot(self) -> list[Ints]:
        order = np.argsort(self.bots, axis=None, kind="stable")
        return np.split(order, np.cumsum(self.per_bot()).astype(int))

    def of_bot(self, bot: int) -> tuple[Ints, Ints]:
        """Return the rows of a bot's games, and the side that it had in each."""
        return np.divmod(self._cells_by_bot[bot], self.places)

    @cached_property
    def results(self) -> Ints:
        """Return, by game and side, 1 for a win, 0 for a draw and -1 for a loss."""
        achieved, by_rivals = self._achieved_and_rivals()
        # A solo stage has no rivals until its bots have qualified.
        best = np.fmax.reduce(by_rivals, axis=1, initial=np.nan)[self._rivals_row, None]
        worst = np.fmin.reduce(by_rivals, axis=1, initial=np.nan)[self._rivals_row, None]
        return np.where((achieved == best) & ~self.at_fault, best > worst, -1)

    def count_draws(self) -> int:
        """Return the number of games that no side won."""
        return int((self.results <= 0).all(axis=1).sum())

    # `SoloGames` overrides the rest, since its bots are compared in another way.

    def _achieved_and_rivals(self) -> tuple[Floats, Floats]:
        """Return what each side achieved in each game, and the table that it is compared with."""
        return self.scores, self.scores

    @property
    def _rivals_row(self) -> Ints:
        """Return each game's row in the table that it is compared with."""
        return np.arange(len(self))

    def winners(self, rows: Ints) -> Ints:
        """Return a bot that did best in each of these games."""
        return np.asarray(self.bots[rows, self.scores[rows].argmax(axis=1)])

    def leads_of(self, bot: int) -> tuple[Floats, Ints]:
        """Return by how much `bot` led each rival in each of its games, and who that rival was."""
        rows, sides = self.of_bot(bot)
        return self.scores[rows, sides, None] - self.scores[rows], self.bots[rows]

    def pair_totals(self) -> PairTotals:
        """Return how each bot did in its games with each other bot."""
        bots = len(self.names)
        totals = np.zeros((len(PairTotals._fields), bots, bots))
        for side, other_side in permutations(range(self.places), 2):
            cells = self.bots[:, side] * bots + self.bots[:, other_side]
            shares = self.scores[:, side]
            if self.is_pairwise:
                shares = (np.sign(shares - self.scores[:, other_side]) + 1) / 2
            points = np.full(len(self), np.nan) if self.points is None else self.points[:, side]
            summands = (np.ones(len(self)), shares, np.nan_to_num(points), ~np.isnan(points))
            for total, values in zip(totals, summands, strict=True):
                total += np.bincount(cells, values, bots * bots).reshape(bots, bots)
        sums = PairTotals(*totals)
        if self.points is None:
            return sums
        # Each sum is compared with the sizes of the points that went into it.
        sizes = self.per_bot(np.abs(np.nan_to_num(self.points)))
        return sums._replace(points=without_noise(sums.points, ROUNDING * sizes[:, None]))


class SoloGames(Games):
    """The games of a division with one side. Its bots are compared by their points on each deal."""

    has_one_side = True

    @cached_property
    def by_deal(self) -> Floats:
        """Return the points by deal and bot, with NaN for a deal that a bot has not yet played."""
        assert self.points is not None
        points = np.full((self.round_number.max(initial=0) + 1, len(self.names)), np.nan)
        points[self.round_number, self.bots[:, 0]] = self.points[:, 0]
        return points

    def _achieved_and_rivals(self) -> tuple[Floats, Floats]:
        assert self.points is not None
        return self.points, self.by_deal

    @property
    def _rivals_row(self) -> Ints:
        return self.round_number

    def winners(self, rows: Ints) -> Ints:
        on_their_deals = np.nan_to_num(self.by_deal[self.round_number[rows]], nan=-np.inf)
        return np.asarray(on_their_deals.argmax(axis=1))

    def leads_of(self, bot: int) -> tuple[Floats, Ints]:
        return self.by_deal[:, [bot]] - self.by_deal, np.arange(len(self.names))

    def pair_totals(self) -> PairTotals:
        totals = PairTotals(*np.zeros((len(PairTotals._fields), len(self.names), len(self.names))))
        for bot in range(len(self.names)):
            leads, _ = self.leads_of(bot)
            both_played = ~np.isnan(leads)
            totals.games[bot] = totals.games_with_points[bot] = both_played.sum(axis=0)
            totals.shares[bot] = np.nansum(np.sign(leads) + 1, axis=0) / 2
            totals.points[bot] = np.where(both_played, self.by_deal[:, [bot]], 0).sum(axis=0)
        return totals


def load_games(store: Store, format: Format) -> Games:
    """Return the stored games that `format` counts."""
    kind = SoloGames if format.division.terms.game.has_one_side else Games
    return kind(store, format)

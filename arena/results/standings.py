"""A division's standings, with what a reader should be warned of."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arena.records.games import Problem
from arena.records.manifest import Division
from arena.results.counted import stored_format
from arena.results.games import Games
from arena.stats.ratings import Ratings, rate
from arena.stats.rounds import Ints
from arena.store.arrays import NO_FAULT
from arena.store.reader import Store
from arena.text import listed

_REPEAT_SHARE = 0.5


class Row(NamedTuple):
    """One line of the standings. These names are public: the columns of every format."""

    division: str
    rank: int | None
    bot: str
    elo: float | None = None
    low: float | None = None
    high: float | None = None
    games: int = 0
    score: float | None = None
    faults: int = 0
    status: str = "ok"
    wins: int = 0
    draws: int = 0
    losses: int = 0
    above_next: float | None = None  # The chance that it is stronger than the bot ranked next.
    separated: bool | None = None  # Whether the 95% interval of that gap excludes zero.


class FaultGroup(NamedTuple):
    bot: int
    kind: str
    rows: list[int]


class Standings:
    def __init__(self, store: Store, division: Division) -> None:
        self.division = division
        self.format = stored_format(store, division)
        self.games = Games(store, self.format)
        self.planned = self.format.planned_games()

    @property
    def is_partial(self) -> bool:
        return len(self.games) < self.planned

    @cached_property
    def ratings(self) -> Ratings:
        ratings = rate(self.games.rounds)
        anchor, names = self.division.anchor, self.games.names
        return ratings.anchored(names.index(anchor)) if anchor in names else ratings

    @cached_property
    def ranking(self) -> list[int]:
        """The rated bots, strongest first."""
        if not len(self.games):
            return []
        number = {name: bot for bot, name in enumerate(self.games.names)}
        elo = dict(zip(number, self.ratings.elo.tolist(), strict=True))
        rated = {name: elo[name] for name in elo if not math.isnan(elo[name])}
        return [number[name] for name in self.format.placings(rated)]

    @cached_property
    def rows(self) -> list[Row]:
        name = self.division.name
        rows = self._ranked_rows()
        ranked = {row.bot for row in rows}
        rows += [Row(name, None, bot) for bot in self.games.names if bot not in ranked]
        return rows + [
            Row(name, None, entrant.id.name, status=entrant.left_out.detail)
            for entrant in self.division.entrants
            if entrant.left_out
        ]

    def _ranked_rows(self) -> list[Row]:
        games, rows = self.games, []
        played, points = games.per_bot(), games.per_bot(games.scores)
        best = games.scores == games.scores.max(axis=1, keepdims=True)
        at_fault = games.fault_seat[:, None] == np.arange(games.seats)
        wins = games.per_bot(best & ~best.all(axis=1, keepdims=True))
        losses, faults = games.per_bot(~best), games.per_bot(at_fault)
        for rank, bot in enumerate(self.ranking, 1):
            elo, margin = self.ratings.elo[bot], self.ratings.margin[bot]
            row = Row(
                self.division.name,
                rank,
                games.names[bot],
                elo=round(float(elo), 1),
                low=round(float(elo - margin), 1),
                high=round(float(elo + margin), 1),
                games=int(played[bot]),
                score=round(float(points[bot] / played[bot]), 6),
                faults=int(faults[bot]),
                wins=int(wins[bot]),
                draws=int(played[bot] - wins[bot] - losses[bot]),
                losses=int(losses[bot]),
            )
            for below in self.ranking[rank : rank + 1]:
                chance = self.ratings.chance_stronger(bot, below)
                row = row._replace(
                    above_next=None if math.isnan(chance) else round(chance, 4),
                    separated=self.ratings.separates(bot, below),
                )
            rows.append(row)
        return rows

    @cached_property
    def faults(self) -> list[FaultGroup]:
        """By bot and kind, the commonest first."""
        games = self.games
        groups: dict[tuple[int, str], list[int]] = {}
        for row in np.flatnonzero(games.fault_seat != NO_FAULT).tolist():
            offender = int(games.bots[row, games.fault_seat[row]])
            groups.setdefault((offender, games.fault_kind[row]), []).append(row)
        found = [FaultGroup(bot, kind, rows) for (bot, kind), rows in groups.items()]
        return sorted(found, key=lambda group: -len(group.rows))

    def problem(self, row: int) -> Problem | None:
        game = self.games.stored_round(row).get(self.games.id(row))
        return game.record.fault.problem if game and game.record.fault else None

    @cached_property
    def warnings(self) -> list[str]:
        division, names = self.division, self.games.names
        found = [obstacle] if (obstacle := self.format.obstacle()) else []
        if self.ranking:
            groups = _members_by_group(self.ratings.group, self.ranking)
            if len(groups) > 1:
                spelt = "; ".join(listed(names[bot] for bot in group) for group in groups)
                found.append(f"some groups have never met, and cannot be compared: {spelt}")
            if division.anchor and division.anchor not in (names[bot] for bot in self.ranking):
                found.append(f"the anchor {division.anchor} has no rating, so the mean is 1500")
        if repeats := self._repeats():
            found.append(
                f"{repeats:,} games repeat an earlier one move for move, so the intervals are too"
                " narrow; raise `openings` to vary the games"
            )
        return found

    def _repeats(self) -> int:
        """How many games repeat another, at the tables where at least half do."""
        games = self.games
        clean = games.fault_seat == NO_FAULT
        table = games.table[clean]
        # The first two seats stand for the seating; the rest barely matter for a warning.
        first, second = games.seating[clean, 0], games.seating[clean, 1]
        keys = (table * games.seats + first) * games.seats + second << 32 | games.fingerprint[clean]
        keys.sort()
        repeated = keys[1:][keys[1:] == keys[:-1]] >> 32
        repeats = np.bincount(repeated // games.seats**2, minlength=len(games.tables))
        played = np.bincount(table, minlength=len(games.tables))
        return int(repeats[repeats >= _REPEAT_SHARE * played].sum())


def _members_by_group(group: Ints, bots: list[int]) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for bot in bots:
        groups.setdefault(int(group[bot]), []).append(bot)
    return list(groups.values())


class LeagueResults:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.change = store.fact("change")  # Read first: results may only be newer than this.
        self.manifest = store.manifest()
        self.divisions = [Standings(store, division) for division in self.manifest.divisions]

    @property
    def rows(self) -> list[Row]:
        return [row for standings in self.divisions for row in standings.rows]

    @property
    def warnings(self) -> list[str]:
        return [f"{one.division.name}: {text}" for one in self.divisions for text in one.warnings]

"""A division's standings, with what a reader should be warned of."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arena.records.games import Problem
from arena.records.manifest import Division
from arena.results.cautions import cautions
from arena.results.counted import stored_format
from arena.results.games import Games
from arena.stats.ratings import Ratings, rate
from arena.store.arrays import NO_FAULT
from arena.store.reader import Store
from arena.text import counted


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
    problem: str = ""  # Why it was left out, or what its faults were.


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
    def ranks(self) -> dict[int, int]:
        """By rated bot, the best first."""
        if not len(self.games):
            return {}
        number = {name: bot for bot, name in enumerate(self.games.names)}
        elo = dict(zip(number, self.ratings.elo.tolist(), strict=True))
        rated = {name: elo[name] for name in elo if not math.isnan(elo[name])}
        return {number[name]: rank for name, rank in self.format.placings(rated).items()}

    @cached_property
    def ranking(self) -> list[int]:
        return list(self.ranks)

    def possible_places(self, bot: int) -> tuple[int, int]:
        """The best and the worst that the games leave open."""
        lead = self.ratings.elo[bot] - self.ratings.elo[self.ranking]
        margin = self.ratings.gap_margin[bot, self.ranking]
        return 1 + int((lead < -margin).sum()), len(lead) - int((lead > margin).sum())

    @cached_property
    def rows(self) -> list[Row]:
        return self.rows_showing(lambda _, problem: problem)

    def rows_showing(self, shown: Callable[[str, Problem], Problem]) -> list[Row]:
        """`shown` takes a bot's name and its problem, and leaves what the reader may see."""
        division, names = self.division.name, self.games.names
        faults: dict[str, list[str]] = {}
        for bot, kind, games in self.faults:
            problem = self.problem(games[0])
            detail = f": it {shown(names[bot], problem).detail}" if problem else ""
            told = f"{kind} in {counted(len(games), 'game')}{detail}"
            faults.setdefault(names[bot], []).append(told)
        rows = self._ranked_rows()
        rows += [Row(division, None, name) for n, name in enumerate(names) if n not in self.ranks]
        rows = [row._replace(problem="; ".join(faults.get(row.bot, ()))) for row in rows]
        for entrant in self.division.entrants:
            if entrant.left_out:
                why = shown(name := entrant.id.name, entrant.left_out).detail
                rows.append(Row(division, None, name, status=why, problem=f"left out: {why}"))
        return rows

    def _ranked_rows(self) -> list[Row]:
        games, rows = self.games, []
        played, points = games.per_bot(), games.per_bot(games.scores)
        at_fault = games.fault_seat[:, None] == np.arange(games.seats)
        wins = games.per_bot(games.results > 0)
        losses, faults = games.per_bot(games.results < 0), games.per_bot(at_fault)
        for place, bot in enumerate(self.ranking, 1):
            elo, margin = self.ratings.elo[bot], self.ratings.margin[bot]
            row = Row(
                self.division.name,
                self.ranks[bot],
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
            for below in self.ranking[place : place + 1]:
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
        obstacle = self.format.obstacle()
        groups = {bot: int(self.ratings.group[bot]) for bot in self.ranking}
        return [*([obstacle] if obstacle else []), *cautions(self.games, groups)]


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

"""A division's standings, with what a reader should be warned of."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arena.common.text import counted
from arena.formats.event import Event
from arena.formats.swiss import Swiss
from arena.records.games import Fault
from arena.records.manifest import Division
from arena.results.cautions import cautions
from arena.results.counted import stored_format
from arena.results.games import Games
from arena.stats.ratings import Ratings, rate
from arena.store.reader import Store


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
    points: float | None = None
    points_low: float | None = None
    points_high: float | None = None
    label: str = ""
    match_points: float | None = None


class FaultGroup(NamedTuple):
    bot: int
    kind: str
    rows: list[int]


def _interval(ratings: Ratings | None, bot: int) -> tuple[float, float, float] | None:
    if not ratings or math.isnan(value := float(ratings.value[bot])):
        return None
    return value, value - float(ratings.margin[bot]), value + float(ratings.margin[bot])


class Standings:
    def __init__(self, store: Store, division: Division) -> None:
        self.division = division
        self.format = stored_format(store, division)
        self.games = Games(store, self.format)
        self.planned = self.format.planned_games()

    @property
    def is_partial(self) -> bool:
        return len(self.games) < self.planned

    @property
    def event(self) -> Event | None:
        return self.format if isinstance(self.format, Event) else None

    @property
    def match_points(self) -> dict[str, float]:
        return self.format.match_points if isinstance(self.format, Swiss) else {}

    @cached_property
    def elo(self) -> Ratings | None:
        if self.division.places == 1:
            return None
        ratings = rate(self.games.rounds_for_elo())
        anchor, names = self.division.anchor, self.games.names
        return ratings.anchored(names.index(anchor)) if anchor in names else ratings

    @cached_property
    def points(self) -> Ratings | None:
        return None if self.games.points is None else self.games.mean_points()

    @property
    def by_points(self) -> bool:
        return self.division.rank_by == "points"

    @property
    def ratings(self) -> Ratings:
        """Those that the division ranks by."""
        ratings = self.points if self.by_points else self.elo
        assert ratings
        return ratings

    @cached_property
    def placings(self) -> dict[str, int]:
        """By name, the best first. In an event, a bye can place a bot that has no rating."""
        if not len(self.games):
            return {}
        values = self.ratings.value if self.by_points else self.ratings.value.round(6)
        rated = {
            name: value
            for name, value in zip(self.games.names, values.tolist(), strict=True)
            if not math.isnan(value)
        }
        return self.format.placings(rated)

    @cached_property
    def ranks(self) -> dict[int, int]:
        """By rated bot, the best first."""
        number = {name: bot for bot, name in enumerate(self.games.names)}
        ranks = {number[name]: rank for name, rank in self.placings.items()}
        return {bot: rank for bot, rank in ranks.items() if not math.isnan(self.ratings.value[bot])}

    @cached_property
    def ranking(self) -> list[int]:
        return list(self.ranks)

    def possible_places(self, bot: int) -> tuple[int, int]:
        """The best and the worst that the games leave open."""
        lead = self.ratings.value[bot] - self.ratings.value[self.ranking]
        margin = self.ratings.gap_margin[bot, self.ranking]
        return 1 + int((lead < -margin).sum()), len(lead) - int((lead > margin).sum())

    @cached_property
    def rows(self) -> list[Row]:
        division, names = self.division.name, self.games.names
        faults: dict[str, list[str]] = {}
        for bot, kind, games in self.faults:
            fault = self.fault(games[0], bot)
            detail = f": it {fault.problem.detail}" if fault else ""
            told = f"{kind} in {counted(len(games), 'game')}{detail}"
            faults.setdefault(names[bot], []).append(told)
        rows = self._ranked_rows()
        rows += [
            Row(division, self.placings.get(name), name)
            for n, name in enumerate(names)
            if n not in self.ranks
        ]
        rows = [row._replace(problem="; ".join(faults.get(row.bot, ()))) for row in rows]
        for entrant in self.division.entrants:
            if entrant.left_out:
                name, why = entrant.id.name, entrant.left_out.detail
                rows.append(Row(division, None, name, status=why, problem=f"left out: {why}"))
        labels = {entrant.id.name: entrant.label for entrant in self.division.entrants}
        return [
            row._replace(label=labels[row.bot], match_points=self.match_points.get(row.bot))
            for row in rows
        ]

    def _ranked_rows(self) -> list[Row]:
        games, rows = self.games, []
        played, shares = games.per_bot(), games.per_bot(games.scores)
        wins, losses = games.per_bot(games.results > 0), games.per_bot(games.results < 0)
        faults = games.per_bot(games.at_fault)
        for place, bot in enumerate(self.ranking, 1):
            elo, points = _interval(self.elo, bot), _interval(self.points, bot)
            row = Row(
                self.division.name,
                self.ranks[bot],
                games.names[bot],
                games=int(played[bot]),
                score=round(float(shares[bot] / played[bot]), 6) if games.places > 1 else None,
                faults=int(faults[bot]),
                wins=int(wins[bot]),
                draws=int(played[bot] - wins[bot] - losses[bot]),
                losses=int(losses[bot]),
            )
            if elo:
                row = row._replace(
                    elo=round(elo[0], 1), low=round(elo[1], 1), high=round(elo[2], 1)
                )
            if points:
                row = row._replace(points=points[0], points_low=points[1], points_high=points[2])
            for below in self.ranking[place : place + 1]:
                chance = self.ratings.chance_stronger(bot, below)
                row = row._replace(
                    above_next=None if math.isnan(chance) else round(chance, 4),
                    separated=self.ratings.separates(bot, below) and bool(chance > 0.5),
                )
            rows.append(row)
        return rows

    @cached_property
    def faults(self) -> list[FaultGroup]:
        """By bot and kind, the commonest first."""
        games = self.games
        groups: dict[tuple[int, str], list[int]] = {}
        for row, side in np.argwhere(games.at_fault).tolist():
            groups.setdefault((int(games.bots[row, side]), games.fault_kind[row, side]), []).append(
                row
            )
        found = [FaultGroup(bot, kind, rows) for (bot, kind), rows in groups.items()]
        return sorted(found, key=lambda group: -len(group.rows))

    def fault(self, row: int, bot: int) -> Fault | None:
        """None if a run has deleted the game meanwhile."""
        if not (game := self.games.stored_round(row).get(self.games.id(row))):
            return None
        name = self.games.names[bot]
        return next((one for one in game.record.faults if game.seated[one.seat].name == name), None)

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

"""A division's standings, with what a reader should be warned of."""

import math
from collections.abc import Mapping
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from arena.common.text import counted
from arena.formats.event import Event
from arena.formats.swiss import Swiss
from arena.measures import MEASURES, Measure
from arena.records.games import Fault
from arena.records.manifest import Division
from arena.results.cautions import cautions, misfit_caution
from arena.results.counted import stored_format
from arena.results.counters import counter_columns
from arena.results.games import load_games
from arena.results.gaps import Gap, Lead, gaps_in, hidden_leads
from arena.results.self_play import tell_self_play
from arena.stats.misfit import Misfit
from arena.stats.ratings import Ratings
from arena.stats.rounds import Floats
from arena.store.arrays import counter_totals
from arena.store.reader import Store


class Row(NamedTuple):
    """One line of the standings. These names are public: they are the columns of every format."""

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
    above_next: float | None = None  # The chance that the bot is stronger than the next in rank.
    separated: bool | None = None  # Whether it and all above are surely stronger than all below.
    problem: str = ""  # Why the bot was left out, or what its faults were.
    points: float | None = None
    points_low: float | None = None
    points_high: float | None = None
    label: str = ""
    match_points: float | None = None
    counts: Mapping[str, float] = {}  # The mean of each of the bot's counters for a game.
    waits: int = 0  # How often the bot was unavailable, and was asked again.


class FaultGroup(NamedTuple):
    """The games in which one bot made one kind of fault."""

    bot: int
    kind: str
    rows: list[int]


class Standings:
    """One division's results. Bots are numbered, and games have rows, as in `games`."""

    def __init__(self, store: Store, division: Division) -> None:
        self.division = division
        self.measure = MEASURES[division.rank_by]
        self.format = stored_format(store, division)
        self.games = load_games(store, self.format)
        # These are read with the games, since `rows` may be wanted once the store is closed.
        self._counters = counter_totals(store, self.games.tables)
        self.planned = self.format.planned_games()

    @property
    def is_partial(self) -> bool:
        return len(self.games) < self.planned

    @property
    def event(self) -> Event | None:
        """Return the division's format if it is a Swiss or a knockout."""
        return self.format if isinstance(self.format, Event) else None

    @property
    def match_points(self) -> dict[str, float]:
        """Return each bot's match points by name. Only a Swiss has any."""
        return self.format.match_points if isinstance(self.format, Swiss) else {}

    @cached_property
    def ratings(self) -> Ratings:
        """Return the ratings that the division ranks by."""
        ratings = self.measure.rate(self.games)
        assert ratings
        return ratings

    @cached_property
    def _other_ratings(self) -> dict[Measure, Ratings]:
        """Return the ratings in each other measure that applies to the game."""
        others = [measure for measure in MEASURES.values() if measure is not self.measure]
        return {measure: ratings for measure in others if (ratings := measure.rate(self.games))}

    @property
    def second_measure(self) -> Measure | None:
        """Return the measure that is shown beside the one that the division ranks by."""
        return next(iter(self._other_ratings), None)

    @cached_property
    def placings(self) -> dict[str, int]:
        """Return each bot's rank by name, the best first.

        In an event, a bye can place a bot that has no rating.
        """
        if not len(self.games):
            return {}
        ranks = self._placings_by(self.ratings.value)
        if self.ratings.unrounded is None:
            return ranks
        # The order of equals decides who qualifies, and stored stages were drawn without rounding.
        order = sorted(self._placings_by(self.ratings.unrounded), key=ranks.__getitem__)
        return {name: ranks[name] for name in order}

    def _placings_by(self, ratings: Floats) -> dict[str, int]:
        """Return the ranks that the format gives to bots with these ratings."""
        values = self.measure.for_ranking(ratings).tolist()
        rated = {
            name: value
            for name, value in zip(self.games.names, values, strict=True)
            if not math.isnan(value)
        }
        return self.format.placings(rated)

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Return each rated bot's rank by its number, the best first."""
        number_of = {name: bot for bot, name in enumerate(self.games.names)}
        ranks = {number_of[name]: rank for name, rank in self.placings.items()}
        return {bot: rank for bot, rank in ranks.items() if not math.isnan(self.ratings.value[bot])}

    @cached_property
    def ranking(self) -> list[int]:
        """Return the numbers of the rated bots, the best first."""
        return list(self.ranks)

    @cached_property
    def misfit(self) -> Misfit:
        """Return the results that the ratings cannot describe. It takes three bots to have any."""
        if len(self.ranking) < 3 or self.games.has_one_side:
            return Misfit(circles=[])
        return self.measure.misfit(self.games, self.ratings)

    @cached_property
    def gaps(self) -> list[Gap]:
        """Return the gap below each bot of `ranking` but the last."""
        if not self.ranking:
            return []
        gaps = gaps_in(self.ranking, self.ratings, self.misfit)
        if len(self.placings) > len(self.ranking):  # Nothing is sure of a bot with only a bye.
            return [gap._replace(is_break=False) for gap in gaps]
        return gaps

    @cached_property
    def hidden_leads(self) -> list[Lead]:
        """Return the sure leads over the next bot that overlapping intervals would hide."""
        if not self.ranking or self.misfit.circles:
            return []
        return hidden_leads(self.ranking, self.ratings)

    def possible_places(self, bot: int) -> tuple[int, int]:
        """Return the best and the worst place by strength that the games leave open to a bot."""
        lead = self.ratings.value[bot] - self.ratings.value[self.ranking]
        margin = self.ratings.gap_margin[bot, self.ranking]
        return 1 + int((lead < -margin).sum()), len(lead) - int((lead > margin).sum())

    @cached_property
    def rows(self) -> list[Row]:
        """Return a row for each bot: the rated ones in order, the unrated, and those left out."""
        division, faults = self.division.name, self._describe_faults()
        rows = self._rated_rows()
        for bot, name in enumerate(self.games.names):
            if bot not in self.ranks:
                rows.append(Row(division, self.placings.get(name), name))
        if self.division.is_self_play:
            rows = list(map(self._as_self_play, rows))
        rows = [row._replace(problem="; ".join(faults.get(row.bot, ()))) for row in rows]
        for entrant in self.division.entrants:
            if entrant.left_out:
                name, why = entrant.id.name, entrant.left_out.detail
                rows.append(Row(division, None, name, status=why, problem=f"left out: {why}"))
        labels = {entrant.id.name: entrant.label for entrant in self.division.entrants}
        return [
            row._replace(
                label=labels[row.bot],
                match_points=self.match_points.get(row.bot),
                **counter_columns(self._counters.get(row.bot, {}), row.games),
            )
            for row in rows
        ]

    def _as_self_play(self, row: Row) -> Row:
        """Return a row that counts each game once. A bot neither beats itself nor loses to it."""
        games = self.games
        faults = int(games.at_fault.any(axis=1).sum())
        return row._replace(
            games=len(games), score=None, faults=faults, wins=0, draws=games.count_draws(), losses=0
        )

    @cached_property
    def self_play(self) -> str:
        """Return a sentence on how the seats fared, if the division's one bot played itself."""
        return tell_self_play(self.games)

    def _describe_faults(self) -> dict[str, list[str]]:
        """Return, by bot's name, a phrase for each kind of fault that it made."""
        phrases: dict[str, list[str]] = {}
        for bot, kind, rows in self.faults:
            phrase = f"{kind} in {counted(len(rows), 'game')}"
            if example := self.fault(rows[0], bot):
                phrase += f": it {example.problem.detail}"
            phrases.setdefault(self.games.names[bot], []).append(phrase)
        return phrases

    def _rated_rows(self) -> list[Row]:
        games, rows = self.games, []
        played, shares = games.per_bot(), games.per_bot(games.scores)
        wins, losses = games.per_bot(games.results > 0), games.per_bot(games.results < 0)
        faults = games.per_bot(games.at_fault)
        for bot, gap in zip_longest(self.ranking, self.gaps):
            row = Row(
                division=self.division.name,
                rank=self.ranks[bot],
                bot=games.names[bot],
                games=int(played[bot]),
                score=None if games.has_one_side else round(float(shares[bot] / played[bot]), 6),
                faults=int(faults[bot]),
                wins=int(wins[bot]),
                draws=int(played[bot] - wins[bot] - losses[bot]),
                losses=int(losses[bot]),
                **self._rating_columns(bot),
            )
            if gap is not None:
                row = row._replace(above_next=gap.above_next, separated=gap.is_break)
            rows.append(row)
        return rows

    def _rating_columns(self, bot: int) -> dict[str, Any]:
        """Return a bot's rating and interval in every measure that applies, by column."""
        columns: dict[str, float] = {}
        for measure, ratings in ({self.measure: self.ratings} | self._other_ratings).items():
            value, margin = float(ratings.value[bot]), float(ratings.margin[bot])
            if not math.isnan(value):
                figures = map(measure.for_export, (value, value - margin, value + margin))
                columns |= zip(measure.columns, figures, strict=True)
        return columns

    @cached_property
    def faults(self) -> list[FaultGroup]:
        """Return the faults grouped by bot and kind, the commonest first."""
        games = self.games
        rows_by_fault: dict[tuple[int, str], list[int]] = {}
        for row, side in np.argwhere(games.at_fault).tolist():
            bot, kind = int(games.bots[row, side]), games.fault_kind[row, side]
            rows_by_fault.setdefault((bot, kind), []).append(row)
        groups = [FaultGroup(bot, kind, rows) for (bot, kind), rows in rows_by_fault.items()]
        return sorted(groups, key=lambda group: -len(group.rows))

    def fault(self, row: int, bot: int) -> Fault | None:
        """Return a bot's fault in one game, or None if a run has deleted that game meanwhile."""
        if not (game := self.games.stored_round(row).get(self.games.id(row))):
            return None
        name, faults = self.games.names[bot], game.record.faults
        return next((fault for fault in faults if game.seated[fault.seat].name == name), None)

    @cached_property
    def warnings(self) -> list[str]:
        """Return the reasons to read these standings with care."""
        groups = {bot: int(self.ratings.group[bot]) for bot in self.ranking}
        warnings = list(cautions(self.games, self.measure, groups))
        misfit = misfit_caution(self.misfit, self.games.names)
        return list(filter(None, (self.format.obstacle(), *warnings, misfit)))


class LeagueResults:
    """The standings of every division in an output folder."""

    def __init__(self, store: Store) -> None:
        self.store = store
        # The mark of the latest change is read first, so the results can only be newer than it.
        self.change = store.fact("change")
        self.finality = store.finality()
        self.manifest = store.manifest()
        self.divisions = [Standings(store, division) for division in self.manifest.divisions]

    @property
    def rows(self) -> list[Row]:
        return [row for standings in self.divisions for row in standings.rows]

    @property
    def warnings(self) -> list[str]:
        return [
            f"{standings.division.name}: {warning}"
            for standings in self.divisions
            for warning in standings.warnings
        ]

"""A chart holds all that one plot shows, as plain values that another process can draw."""

from typing import NamedTuple

import numpy as np

from arena.results.counters import TOKENS
from arena.results.history import rating_history
from arena.results.standings import Standings
from arena.stats.rounds import Floats

_MOST_WITH_TOKENS, _MOST_WITHOUT = 20, 4  # More points would leave no room for their labels.


class RatingChart(NamedTuple):
    """This chart has each bot's rating, with a bar for comparing it. Bots are in order of rank."""

    names: list[str]
    ratings: Floats
    margins: Floats
    figures: list[str]  # Each rating as the standings spell it.
    breaks: list[int]  # The places that have a certain break below them, from 0.
    axis_label: str
    has_whole_ticks: bool


class SettlingChart(NamedTuple):
    """This chart has the ratings against the games counted. Bots are in order of rank."""

    names: list[str]
    ranks: list[int | None]
    games: list[int]  # The number of games at each moment.
    ratings: Floats  # By moment and bot.
    axis_label: str


class TokenChart(NamedTuple):
    """This chart has the ratings against the tokens for a game. Bots are in order of rank."""

    names: list[str]
    tokens: list[float]  # It is 0 for a bot that counted none.
    ratings: Floats  # Each bot's rating, and the two ends of its interval.
    axis_label: str


Chart = RatingChart | SettlingChart | TokenChart


def rating_chart(standings: Standings, names: list[str]) -> RatingChart:
    """Return the chart of a division's ratings, whose bots have `names` in the order of rank.

    With fewer names than bots, it has only the leaders.
    """
    shown = standings.ranking[: len(names)]
    measure, ratings = standings.measure, standings.ratings.value[shown]
    return RatingChart(
        names=names,
        ratings=ratings,
        margins=standings.ratings.comparison_margins(shown),
        figures=[measure.spell_rating(measure.for_export(rating)) for rating in ratings.tolist()],
        breaks=[
            place for place, gap in enumerate(standings.gaps[: len(shown) - 1]) if gap.is_break
        ],
        axis_label=measure.axis_label,
        has_whole_ticks=measure.has_whole_ticks,
    )


def token_chart(standings: Standings) -> TokenChart | None:
    """Return the chart of the best bots' ratings and tokens, or None if no bot counted any."""
    measure, rated = standings.measure, standings.rows[: len(standings.ranking)]
    tokens = {row.bot: row.counts.get(TOKENS, 0) for row in rated}
    if not (spenders := [bot for bot in tokens if tokens[bot]]):
        return None
    others = [bot for bot in tokens if not tokens[bot]]
    shown = {*spenders[:_MOST_WITH_TOKENS], *others[:_MOST_WITHOUT]}
    rows = [row for row in rated if row.bot in shown]
    return TokenChart(
        names=[row.bot for row in rows],
        tokens=[tokens[row.bot] for row in rows],
        ratings=np.array([measure.rating_in(row) for row in rows], float),
        axis_label=measure.axis_label,
    )


def settling_chart(standings: Standings, names: list[str]) -> SettlingChart | None:
    """Return the chart of how the ratings settled, or None while there is only one point."""
    games, ratings = rating_history(standings)
    if len(games) < 2:
        return None
    return SettlingChart(
        names=names,
        ranks=[standings.ranks[bot] for bot in standings.ranking],
        games=games,
        ratings=ratings[:, standings.ranking],
        axis_label=standings.measure.axis_label,
    )

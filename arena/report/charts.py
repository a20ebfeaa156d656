"""A chart holds all that one plot shows, as plain values that another process can draw."""

from typing import NamedTuple

from arena.results.history import rating_history
from arena.results.standings import Standings
from arena.stats.rounds import Floats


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


Chart = RatingChart | SettlingChart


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

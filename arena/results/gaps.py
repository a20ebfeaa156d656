"""What the games show about the gap between each bot in a ranking and those below it."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from arena.measures import Measure
from arena.stats.misfit import Misfit
from arena.stats.ratings import Ratings

SURE = 0.975  # A bot with more than this chance to be the stronger leads by more than the margin.
MOST_LEADS_NAMED = 3  # So many hidden leads are named below a table.


class Gap(NamedTuple):
    """The gap below one bot of a ranking."""

    above_next: float | None  # The chance that the bot is stronger than the next one.
    is_sure: bool  # Whether the games tell those two apart, in either direction.
    is_break: bool  # Whether it and all bots above are surely stronger than all below.


def gaps_in(order: Sequence[int], ratings: Ratings, misfit: Misfit) -> list[Gap]:
    """Return the gap below each bot of `order` but the last. No break cuts through a circle."""
    is_break = ratings.breaks(order)
    position = {bot: position for position, bot in enumerate(order)}
    for circle in misfit.circles:
        if positions := [position[bot] for bot in circle if bot in position]:
            is_break[min(positions) : max(positions)] = False
    gaps = []
    for (bot, next_bot), breaks_here in zip(pairwise(order), is_break.tolist(), strict=True):
        chance = ratings.chance_stronger(bot, next_bot)
        above_next = None if math.isnan(chance) else round(chance, 4)
        gaps.append(Gap(above_next, ratings.separates(bot, next_bot), breaks_here))
    return gaps


class Lead(NamedTuple):
    """One bot's lead in rating over another, with half the width of its 95% interval."""

    bot: int
    other: int
    size: float
    margin: float

    def spell(self, measure: Measure) -> str:
        """Return the lead and its interval, as in "+34 Elo (+2 to +66)"."""
        ends = map(measure.spell_lead, (self.size - self.margin, self.size + self.margin))
        return f"{measure.spell_lead(self.size)} {measure.unit} ({' to '.join(ends)})"


def hidden_leads(order: Sequence[int], ratings: Ratings) -> list[Lead]:
    """Return each sure lead of a bot over the next in `order`, where their intervals overlap.

    An interval is relative to the mean of all ratings, so one bot that always loses widens them
    all. That doubt is shared, and cancels in a lead.
    """
    leads = []
    for bot, other in pairwise(order):
        size, margin = ratings.value[bot] - ratings.value[other], ratings.gap_margin[bot, other]
        if margin < size <= ratings.margin[bot] + ratings.margin[other]:
            leads.append(Lead(bot, other, float(size), float(margin)))
    return leads

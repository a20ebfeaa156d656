"""This module measures how a level of players does against the weaker level below it."""

from typing import NamedTuple

import numpy as np

from arena.common.text import spell_points
from arena.results.balance import Estimate
from arena.results.standings import Standings
from arena.stats.balance import mean_of_points, mean_with_interval


class Strength(NamedTuple):
    """A strength is what one player has made at a table of weaker ones."""

    share: Estimate
    sides: int = 2
    # The next two are given only if the game ranks by points, where a share of wins can mislead.
    points: float | None = None
    lead: Estimate | None = None  # The player's points less the mean of its rivals' points.

    @property
    def advantage(self) -> Estimate:
        """Return how far the player is ahead, in what the game ranks by. Zero is level."""
        mean, low, high = (figure - 1 / self.sides for figure in self.share)
        return self.lead or (mean, low, high)

    @property
    def is_surely_ahead(self) -> bool:
        """Tell whether the player has done better than its rivals, by more than luck."""
        return min(self.advantage) > 0

    def spell(self, rivals: str) -> str:
        """Return words that can follow the player's name, as in "scores 65% against `rivals`"."""
        if self.lead and self.points is not None:
            own, theirs = spell_points(self.points), spell_points(self.points - self.lead[0])
            return f"averages {own} points to {theirs} against {rivals}"
        even = f", where {1 / self.sides:.0%} is even" if self.sides > 2 else ""
        return f"scores {self.share[0]:.0%} against {rivals}{even}"


def strength_in(standings: Standings) -> Strength | None:
    """Return the strength of a division's first bot, in the games that had no fault."""
    games = standings.games
    rows, sides = games.of_bot(0)
    rows, sides = rows[games.is_clean[rows]], sides[games.is_clean[rows]]
    if not len(rows):
        return None
    deals = games.deal[rows]
    strength = Strength(mean_with_interval(games.scores[rows, sides], deals), games.places)
    if not standings.measure.needs_points or games.points is None:
        return strength
    own = games.points[rows, sides]
    leads = own - (games.points[rows].sum(axis=1) - own) / (games.places - 1)
    if np.isnan(leads).any():
        return strength
    return strength._replace(points=float(own.mean()), lead=mean_of_points(leads, deals))

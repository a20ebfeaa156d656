"""An outcome says how a game ended: each seat's share of one point, and perhaps its points."""

from collections.abc import Iterable, Sequence
from math import isfinite
from typing import NamedTuple

# These are the two rules by which shares can follow from points.
PAIRS = "pairs"
WINNER = "winner"


class Outcome(NamedTuple):
    """An outcome is the result of one game. Make one with `win`, `draw` or `from_points`.

    `scores` has each seat's share of one point, so they sum to 1. `ending` is the game's own word
    for how it ended, such as `checkmate`. It is one word, and not `fault`.
    """

    scores: tuple[float, ...]
    ending: str

    @property
    def points(self) -> tuple[float, ...] | None:
        """Return each seat's points, or None if the game gave none."""
        return None

    @classmethod
    def win(cls, seat: int, players: int, ending: str) -> "Outcome":
        """Return the outcome in which `seat`, one of `players` seats, takes the whole point."""
        return cls((0.0,) * seat + (1.0,) + (0.0,) * (players - seat - 1), ending)

    @classmethod
    def draw(cls, players: int, ending: str) -> "Outcome":
        """Return the outcome in which all `players` seats share the point equally."""
        return cls((1 / players,) * players, ending)

    @classmethod
    def from_points(
        cls, points: Iterable[float], ending: str, winner_takes_all: bool = False
    ) -> "Outcome":
        """Return the outcome that has these points, one number for each seat. Higher is better.

        Each pair of sides splits an equal part of the one point by comparing their points, so
        7, 3, 3, 0 gives scores of 0.5, 0.25, 0.25, 0. With `winner_takes_all`, the best share the
        whole point. This raises ValueError unless every number is finite.
        """
        numbers = tuple(map(float, points))
        if not numbers or not all(map(isfinite, numbers)):
            raise ValueError(f"points must be a finite number for each seat, not {numbers}")
        rule = WINNER if winner_takes_all else PAIRS
        return with_points(shares_by(rule, numbers), ending, numbers, rule)


class PointsOutcome(Outcome):
    """This outcome has points too, but still unpacks as a pair, as games and bots expect."""

    by_seat: tuple[float, ...]  # The points of each seat.
    rule: str | None  # PAIRS or WINNER, or None if the shares do not follow from the points.

    @property
    def points(self) -> tuple[float, ...]:
        """Return the points of each seat."""
        return self.by_seat


def with_points(
    scores: Iterable[float], ending: str, points: Iterable[float] | None, rule: str | None = None
) -> Outcome:
    """Return an outcome with these scores, which carries `points` unless they are None."""
    if points is None:
        return Outcome(tuple(scores), ending)
    outcome = PointsOutcome(tuple(scores), ending)
    outcome.by_seat = tuple(points)
    outcome.rule = rule
    return outcome


def points_of(outcome: Outcome) -> tuple[float, ...] | None:
    """Return the points that an outcome was given through arena, if any.

    A game's own class of outcome may have an attribute `points` that means something else.
    """
    return outcome.by_seat if isinstance(outcome, PointsOutcome) else None


def shares_by(rule: str, points: Sequence[float]) -> tuple[float, ...]:
    """Return the share of one point that each side's `points` earn under PAIRS or WINNER."""
    if rule == WINNER or len(points) == 1:
        best = max(points)
        return tuple((mine == best) / points.count(best) for mine in points)
    # A side gets two halves for each rival that it beats, and one for each that it ties with.
    # The 1 that is taken off is its tie with itself.
    halves = len(points) * (len(points) - 1)
    return tuple(
        (sum((mine > rival) + (mine >= rival) for rival in points) - 1) / halves for mine in points
    )

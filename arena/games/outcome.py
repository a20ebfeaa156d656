"""How a game ended: shares of one point, and perhaps points."""

from collections.abc import Iterable, Sequence
from math import isfinite
from typing import NamedTuple


class Outcome(NamedTuple):
    """Shares by seat that sum to 1, and the game's own word for how it ended."""

    scores: tuple[float, ...]
    ending: str

    @property
    def points(self) -> tuple[float, ...] | None:
        """By seat, in a game that has them."""
        return None

    @classmethod
    def win(cls, seat: int, players: int, ending: str) -> "Outcome":
        return cls((0.0,) * seat + (1.0,) + (0.0,) * (players - seat - 1), ending)

    @classmethod
    def draw(cls, players: int, ending: str) -> "Outcome":
        return cls((1 / players,) * players, ending)

    @classmethod
    def from_points(
        cls, points: Iterable[float], ending: str, winner_takes_all: bool = False
    ) -> "Outcome":
        """Higher is better. Each pair of sides splits an equal part of the one point by comparing
        their points, unless the winner takes all."""
        numbers = tuple(map(float, points))
        if not numbers or not all(map(isfinite, numbers)):
            raise ValueError(f"points must be a finite number for each seat, not {numbers}")
        rule = "winner" if winner_takes_all else "pairs"
        return with_points(shares_by(rule, numbers), ending, numbers, rule)


class PointsOutcome(Outcome):
    """It is still a pair, as games and bots that unpack an outcome expect."""

    by_seat: tuple[float, ...]
    rule: str | None  # How the shares follow from the points, if they do.

    @property
    def points(self) -> tuple[float, ...]:
        return self.by_seat


def with_points(
    scores: Iterable[float], ending: str, points: Iterable[float] | None, rule: str | None = None
) -> Outcome:
    if points is None:
        return Outcome(tuple(scores), ending)
    outcome = PointsOutcome(tuple(scores), ending)
    outcome.by_seat, outcome.rule = tuple(points), rule
    return outcome


def points_of(outcome: Outcome) -> tuple[float, ...] | None:
    """A game's own kind of outcome may have other `points`."""
    return outcome.by_seat if isinstance(outcome, PointsOutcome) else None


def shares_by(rule: str, points: Sequence[float]) -> tuple[float, ...]:
    if rule == "winner" or len(points) == 1:
        best = max(points)
        return tuple((one == best) / points.count(best) for one in points)
    halves = len(points) * (len(points) - 1)
    return tuple(
        (sum((one > other) + (one >= other) for other in points) - 1) / halves for one in points
    )

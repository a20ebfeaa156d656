"""From a game's own outcome to the one that counts, with its teams and its faults."""

from collections.abc import Collection, Sequence
from math import inf

from arena.games.base import Game
from arena.games.outcome import Outcome, PointsOutcome, points_of, shares_by, with_points
from arena.games.traits import traits_of
from arena.records.games import FAULT_ENDING
from arena.records.terms import Sides


def side_points(points: Sequence[float], sides: Sides) -> list[float]:
    """A team's points are the mean of its seats'."""
    return [sum(points[seat] for seat in side) / len(side) for side in sides]


def _by_seat(shares: Sequence[float], sides: Sides) -> list[float]:
    found = {
        seat: share / len(side) for side, share in zip(sides, shares, strict=True) for seat in side
    }
    return [found[seat] for seat in sorted(found)]


def _without(out: Sequence[bool], shares: Sequence[float]) -> list[float]:
    """Sides that are out get nothing, unless all are."""
    left = [0.0 if gone else share for gone, share in zip(out, shares, strict=True)]
    left = left if any(left) else [float(all(out) or not gone) for gone in out]
    return [share / sum(left) for share in left]


def forfeit(game: Game, losers: Collection[int], ending: str = FAULT_ENDING) -> Outcome:
    """Of a game that ends because of these seats."""
    sides = traits_of(game).sides
    out = [any(seat in losers for seat in side) for side in sides]
    return Outcome(tuple(_by_seat(_without(out, [1.0] * len(sides)), sides)), ending)


def settle(game: Game, outcome: Outcome, offenders: Collection[int] = ()) -> Outcome:
    """Of a game that was played to its end, by stand-ins for any `offenders`."""
    traits = traits_of(game)
    if not traits.teams and not offenders:
        return outcome
    sides, points = traits.sides, points_of(outcome)
    out = [any(seat in offenders for seat in side) for side in sides]
    rule = outcome.rule if isinstance(outcome, PointsOutcome) else None
    if points and rule:
        placed = [
            -inf if gone else own for gone, own in zip(out, side_points(points, sides), strict=True)
        ]
        shares: Sequence[float] = shares_by(rule, placed)
    else:
        shares = _without(out, [sum(outcome.scores[seat] for seat in side) for side in sides])
    if points:
        lowest = min(0.0, *points) if game.lowest_points is None else float(game.lowest_points)
        last = {seat for side, gone in zip(sides, out, strict=True) if gone for seat in side}
        points = tuple(lowest if seat in last else own for seat, own in enumerate(points))
    return with_points(
        _by_seat(shares, sides), FAULT_ENDING if offenders else outcome.ending, points, rule
    )

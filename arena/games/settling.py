"""Settling turns a game's own outcome into the one that counts, given its teams and its faults."""

from collections.abc import Collection, Sequence
from math import inf

from arena.games.base import Game
from arena.games.outcome import Outcome, PointsOutcome, points_of, shares_by, with_points
from arena.games.traits import traits_of
from arena.records.games import FAULT_ENDING
from arena.records.sides import Sides


def side_points(points: Sequence[float], sides: Sides) -> list[float]:
    """Return each side's points, which for a team are the mean of its seats' `points`."""
    return [sum(points[seat] for seat in side) / len(side) for side in sides]


def forfeit(game: Game, losers: Collection[int], ending: str = FAULT_ENDING) -> Outcome:
    """Return the outcome of a game that is cut short by a fault, a resignation or adjudication.

    The sides of the seats in `losers` get nothing, and the other sides share the point equally.
    The adjudicator declares a draw by giving no losers.
    """
    sides = traits_of(game).sides
    shares = _shares_without([1.0] * len(sides), _sides_out(sides, losers))
    return Outcome(tuple(_split_among_seats(shares, sides)), ending)


def settle(game: Game, outcome: Outcome, offenders: Collection[int] = ()) -> Outcome:
    """Return the outcome that counts for a game that was played to its end.

    Partners share their team's score equally. The sides of any `offenders`, whose seats were
    taken over by stand-ins, come last and get the game's lowest points.
    """
    traits = traits_of(game)
    if not traits.teams and not offenders:
        return outcome
    sides = traits.sides
    points = points_of(outcome)
    out = _sides_out(sides, offenders)
    rule = outcome.rule if isinstance(outcome, PointsOutcome) else None
    if points and rule:
        by_side = zip(side_points(points, sides), out, strict=True)
        placings = [-inf if is_out else earned for earned, is_out in by_side]
        shares: Sequence[float] = shares_by(rule, placings)
    else:
        side_scores = [sum(outcome.scores[seat] for seat in side) for side in sides]
        shares = _shares_without(side_scores, out)
    if points:
        lowest = min(0.0, *points) if game.lowest_points is None else float(game.lowest_points)
        losers = {seat for side, is_out in zip(sides, out, strict=True) if is_out for seat in side}
        points = tuple(lowest if seat in losers else earned for seat, earned in enumerate(points))
    ending = FAULT_ENDING if offenders else outcome.ending
    return with_points(_split_among_seats(shares, sides), ending, points, rule)


def _sides_out(sides: Sides, seats: Collection[int]) -> list[bool]:
    """Say of each side whether it is out, because one of `seats` belongs to it."""
    return [any(seat in seats for seat in side) for side in sides]


def _shares_without(shares: Sequence[float], out: Sequence[bool]) -> list[float]:
    """Take away the shares of the sides that are out, and scale the rest to sum to 1.

    If that leaves nothing, the sides that are still in share equally, or all sides if none is.
    """
    kept = [0.0 if is_out else share for share, is_out in zip(shares, out, strict=True)]
    if all(out):
        kept = [1.0] * len(out)
    elif not any(kept):
        kept = [0.0 if is_out else 1.0 for is_out in out]
    return [share / sum(kept) for share in kept]


def _split_among_seats(shares: Sequence[float], sides: Sides) -> list[float]:
    """Return each seat's score, which is an equal part of its side's share."""
    scores = {
        seat: share / len(side) for side, share in zip(sides, shares, strict=True) for seat in side
    }
    return [scores[seat] for seat in sorted(scores)]

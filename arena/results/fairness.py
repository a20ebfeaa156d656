"""A verdict on a game's seats, in words that a designer can act on."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from arena.common.text import counted
from arena.results.balance import Balance, balance_of
from arena.results.game_facts import facts_of
from arena.results.standings import LeagueResults
from arena.stats.balance import difference_with_interval

_TOLERANCE = 0.1  # A fair seat is within this part of an even share: 5 points with two seats.
_FEWEST_DIFFERENT_GAMES = 10


class FairnessVerdict(NamedTuple):
    """The answer to "is this game fair?"."""

    kind: str  # One of fair, unfair, too-few-games and unknown.
    headline: str
    reason: str


class Difference(NamedTuple):
    """The change from one variant to another, for the seat whose score changes most."""

    seat: int
    change: float
    low: float
    high: float
    text: str

    @property
    def is_clear(self) -> bool:
        """Tell whether the 95% interval excludes zero."""
        return self.low > 0 or self.high < 0


def _too_few_games(reason: str) -> FairnessVerdict:
    return FairnessVerdict("too-few-games", "Too few games", reason)


def verdict_on(balance: Balance | None, seats: Sequence[str], caveat: str = "") -> FairnessVerdict:
    """Judge whether the named `seats` have equal chances.

    `caveat` is the game's own reason why these games cannot tell, if it has one.
    """
    if len(seats) == 1:
        reason = "It has one side, and all bots get the same deals."
        return FairnessVerdict("unknown", "No seats to compare", reason)
    if caveat:
        return FairnessVerdict("unknown", "These games cannot tell", caveat)
    if not balance:
        return _too_few_games("None was played to its end.")
    if balance.different_games < min(_FEWEST_DIFFERENT_GAMES, balance.games / 2):
        return _too_few_games(
            f"Only {balance.different_games} differ from each other. Raise `openings`."
        )
    return _judge_shares(balance, seats)


def _judge_shares(balance: Balance, seats: Sequence[str]) -> FairnessVerdict:
    """Judge a game by the seat whose share is furthest from an even one."""
    even = 1 / len(seats)
    seat = max(range(len(seats)), key=lambda seat: round(abs(balance.seats[seat][0] - even), 9))
    mean, low, high = balance.seats[seat]
    margin, tolerance = (high - low) / 2, even * _TOLERANCE
    least_gap = max(low - even, even - high)  # It is negative if the interval holds an even share.
    scores = f"{seats[seat]} scores {mean:.0%} ({low:.0%} to {high:.0%}), where {even:.0%} is even."
    is_off = least_gap > 0 and abs(mean - even) > tolerance
    if least_gap > tolerance or (is_off and margin < 2 * tolerance):
        headline = f"Unfair {'for' if mean < even else 'in favour of'} {seats[seat]}"
        return FairnessVerdict("unfair", headline, scores)
    largest_gap = max(abs(figure - even) for share in balance.seats for figure in share)
    if largest_gap <= 2 * tolerance:
        headline = f"Fair within {counted(math.ceil(100 * largest_gap), 'point')}"
        edge = " That small difference is real." if least_gap > 0 else ""
        return FairnessVerdict("fair", headline, scores + edge)
    needed = float(f"{balance.games * max(2, (margin / tolerance) ** 2):.1g}")
    return _too_few_games(f"{scores} About {needed:,.0f} games would tell.")


def difference(first: Balance, other: Balance, seats: Sequence[str]) -> Difference | None:
    """Return how the `other` variant differs from the `first`, or None if they are too unlike."""
    if len(first.seats) != len(other.seats):
        return None
    if len(seats) == 1:
        return _difference_in_points(first, other)
    changes = list(map(difference_with_interval, other.seats, first.seats))
    seat = max(range(len(seats)), key=lambda seat: round(abs(changes[seat][0]), 9))
    change, low, high = changes[seat]
    even = 1 / len(seats)
    if low > 0 or high < 0:
        is_nearer = abs(other.seats[seat][0] - even) < abs(first.seats[seat][0] - even)
        finding = "Differs, and is nearer to even" if is_nearer else "Differs, and is no fairer"
    else:
        finding = "No clear difference"
    figures = f"{100 * change:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"
    return Difference(seat, change, low, high, text=f"{finding}: {seats[seat]} {figures}")


def _difference_in_points(first: Balance, other: Balance) -> Difference | None:
    """Compare two variants of a game with one side by their mean points."""
    if not (first.points and other.points):
        return None
    change, low, high = difference_with_interval(other.points[0], first.points[0])
    finding = "Differs" if low > 0 or high < 0 else "No clear difference"
    text = f"{finding}: {change:+.4g} points a game ({low:+.4g} to {high:+.4g})"
    return Difference(seat=0, change=change, low=low, high=high, text=text)


def findings(results: LeagueResults) -> list[dict[str, Any]]:
    """Return what `arena balance --json` prints of each variant. These keys are public."""
    variants: list[dict[str, Any]] = []
    first: Balance | None = None
    for standings in results.divisions:
        terms = standings.division.terms
        facts = facts_of(terms)
        balance = balance_of(standings.games, is_dealt=facts.is_dealt)
        verdict = verdict_on(balance, facts.seats, facts.balance_caveat)
        change = difference(first, balance, facts.seats) if first and balance else None
        if not variants:
            first = balance
        variants.append(
            {
                "name": terms.division,
                "rules": dict(terms.game.rules),
                "openings": terms.openings,
                "games": balance.games if balance else 0,
                "verdict": verdict.kind,
                "summary": f"{verdict.headline}. {verdict.reason}",
                "seats": _seat_findings(balance, facts.seats) if balance else [],
                "difference": _difference_findings(change) if change else None,
            }
        )
    return variants


def _seat_findings(balance: Balance, names: Sequence[str]) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            **dict(zip(("score", "low", "high"), balance.seats[side], strict=True)),
            "points": balance.points[side][0] if balance.points else None,
        }
        for side, name in enumerate(names)
    ]


def _difference_findings(change: Difference) -> dict[str, object]:
    return {
        "seat": change.seat,
        "change": change.change,
        "low": change.low,
        "high": change.high,
        "differs": change.is_clear,
        "summary": change.text,
    }

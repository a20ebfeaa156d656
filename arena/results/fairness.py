"""A verdict on a game's seats, in words that a designer can act on."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from arena.results.balance import Balance, balance_of
from arena.results.game_facts import facts_of
from arena.results.standings import LeagueResults
from arena.stats.balance import difference_with_interval

_TOLERANCE = 0.1  # Of an even share: 5 points with two seats.
_FEWEST_DIFFERENT_GAMES = 10


class FairnessVerdict(NamedTuple):
    kind: str  # fair, unfair, too-few-games or unknown
    headline: str
    reason: str


class Difference(NamedTuple):
    """Of the seat whose score changes most from one variant to another."""

    seat: int
    change: float
    low: float
    high: float
    text: str

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def verdict_on(balance: Balance | None, seats: Sequence[str], caveat: str = "") -> FairnessVerdict:
    if len(seats) == 1:
        return FairnessVerdict(
            "unknown", "No seats to compare", "It has one side, and all bots get the same deals."
        )
    if caveat:
        return FairnessVerdict("unknown", "These games cannot tell", caveat)
    if not balance:
        return FairnessVerdict("too-few-games", "Too few games", "None was played to its end.")
    if balance.different_games < min(_FEWEST_DIFFERENT_GAMES, balance.games / 2):
        reason = f"Only {balance.different_games} differ from each other. Raise `openings`."
        return FairnessVerdict("too-few-games", "Too few games", reason)
    even = 1 / len(seats)
    seat = max(range(len(seats)), key=lambda one: round(abs(balance.seats[one][0] - even), 9))
    mean, low, high = balance.seats[seat]
    least, margin, tolerance = max(low - even, even - high), (high - low) / 2, even * _TOLERANCE
    scores = f"{seats[seat]} scores {mean:.0%} ({low:.0%} to {high:.0%}), where {even:.0%} is even."
    is_off = least > 0 and abs(mean - even) > tolerance
    if least > tolerance or (is_off and margin < 2 * tolerance):
        return FairnessVerdict(
            "unfair", f"Unfair {'for' if mean < even else 'in favour of'} {seats[seat]}", scores
        )
    most = max(abs(end - even) for share in balance.seats for end in share)
    if most <= 2 * tolerance:
        points = math.ceil(100 * most)
        edge = " That small difference is real." if least > 0 else ""
        return FairnessVerdict(
            "fair", f"Fair within {points} point{'s' * (points > 1)}", scores + edge
        )
    needed = float(f"{balance.games * max(2, (margin / tolerance) ** 2):.1g}")
    return FairnessVerdict(
        "too-few-games", "Too few games", f"{scores} About {needed:,.0f} games would tell."
    )


def difference(first: Balance, other: Balance, seats: Sequence[str]) -> Difference | None:
    """None if the two have other numbers of seats."""
    if len(first.seats) != len(other.seats) or (
        len(seats) == 1 and not (first.points and other.points)
    ):
        return None
    if len(seats) == 1 and first.points and other.points:
        change, low, high = difference_with_interval(other.points[0], first.points[0])
        finding = "Differs" if low > 0 or high < 0 else "No clear difference"
        return Difference(
            0,
            change,
            low,
            high,
            f"{finding}: {change:+.4g} points a game ({low:+.4g} to {high:+.4g})",
        )
    changes = list(map(difference_with_interval, other.seats, first.seats))
    seat = max(range(len(seats)), key=lambda one: round(abs(changes[one][0]), 9))
    change, low, high = changes[seat]
    even = 1 / len(seats)
    if low > 0 or high < 0:
        is_nearer = abs(other.seats[seat][0] - even) < abs(first.seats[seat][0] - even)
        finding = "Differs, and is nearer to even" if is_nearer else "Differs, and is no fairer"
    else:
        finding = "No clear difference"
    figures = f"{100 * change:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"
    return Difference(seat, change, low, high, f"{finding}: {seats[seat]} {figures}")


def findings(results: LeagueResults) -> list[dict[str, Any]]:
    """For each division, as `arena balance --json` prints it. These keys are public."""
    found = []
    first: Balance | None = None
    for number, standings in enumerate(results.divisions):
        terms = standings.division.terms
        facts = facts_of(terms)
        balance = balance_of(standings.games, is_dealt=facts.is_dealt)
        verdict = verdict_on(balance, facts.seats, facts.balance_caveat)
        change = difference(first, balance, facts.seats) if first and balance else None
        first = first if number else balance
        seats = [
            {
                "name": name,
                **dict(zip(("score", "low", "high"), balance.seats[side], strict=True)),
                "points": balance.points[side][0] if balance.points else None,
            }
            for side, name in enumerate(facts.seats)
            if balance
        ]
        found.append(
            {
                "name": terms.division,
                "rules": dict(terms.game.rules),
                "openings": terms.openings,
                "games": balance.games if balance else 0,
                "verdict": verdict.kind,
                "summary": f"{verdict.headline}. {verdict.reason}",
                "seats": seats,
                "difference": change
                and {
                    "seat": change.seat,
                    "change": change.change,
                    "low": change.low,
                    "high": change.high,
                    "differs": change.is_clear,
                    "summary": change.text,
                },
            }
        )
    return found

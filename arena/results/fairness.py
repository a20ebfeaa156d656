"""A verdict on a game's seats, in words that a designer can act on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.common.text import counted
from arena.results.balance import Balance, Estimate
from arena.stats.balance import difference_with_interval

TOLERANCE = 0.1  # A fair seat is within this part of an even share: 45% to 55% with two seats.
_FEWEST_DIFFERENT_GAMES = 10
# Each seat of a fair game misses its 95% interval once in 20 runs, but this much once in 300.
_MARGINS_TO_BE_SURE = 1.5


class FairnessVerdict(NamedTuple):
    """The answer to "is this game fair?"."""

    kind: str  # One of fair, unfair, too-few-games and unknown.
    headline: str
    reason: str
    basis: str = ""  # Whose play the verdict holds for.

    def __str__(self) -> str:
        return f"{self.headline}. {self.reason} {self.basis}".rstrip()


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
    """Judge whether the named `seats` have equal chances, in the hands of the bots that played.

    `caveat` is the game's own reason why these games cannot tell, if it has one.
    """
    if obstacle := obstacle_to_verdict(balance, seats, caveat):
        return obstacle
    assert balance
    if balance.different_games < min(_FEWEST_DIFFERENT_GAMES, balance.games / 2):
        return _too_few_games(
            f"Only {balance.different_games} differ from each other. Use bots that vary their"
            " play. Random `openings` vary the games too, but can hide a seat's advantage."
        )
    verdict = judge_balance(balance, seats)
    return verdict._replace(
        basis="This holds only for these players. Stronger or weaker ones may find otherwise."
    )


def obstacle_to_verdict(
    balance: Balance | None, seats: Sequence[str], caveat: str
) -> FairnessVerdict | None:
    """Return the verdict on games whose scores say nothing of the seats, or else None."""
    if len(seats) == 1:
        reason = "It has one side, and all bots get the same deals."
        return FairnessVerdict("unknown", "No seats to compare", reason)
    if caveat:
        return FairnessVerdict("unknown", "These games cannot tell", caveat)
    return None if balance else _too_few_games("None was played to its end.")


def furthest_from_even(shares: Sequence[Estimate]) -> int:
    """Return the seat whose share is furthest from an even one. Of two seats, it is the first."""
    even = 1 / len(shares)
    return max(range(len(shares)), key=lambda seat: round(abs(shares[seat][0] - even), 9))


def unfair_headline(seat_name: str, *, is_ahead: bool) -> str:
    return f"Unfair {'in favour of' if is_ahead else 'for'} {seat_name}"


def spell_share(
    shares: Sequence[Estimate], seats: Sequence[str], stake: float | None = None
) -> str:
    """Return a sentence on the share that is furthest from an even one.

    With a `stake`, the shares stand for points, and the sentence gives those.
    """
    seat, even = furthest_from_even(shares), 1 / len(seats)
    if stake:
        mean, low, high = ((figure - even) * stake for figure in shares[seat])
        return f"{seats[seat]} gets {_spell_edge(mean, low, high)} against the table's average."
    mean, low, high = shares[seat]
    return f"{seats[seat]} scores {mean:.0%} ({low:.0%} to {high:.0%}), where {even:.0%} is even."


def _spell_edge(mean: float, low: float, high: float) -> str:
    return f"{mean:+.4g} points a game ({low:+.4g} to {high:+.4g})"


def judge_balance(balance: Balance, seats: Sequence[str]) -> FairnessVerdict:
    """Judge a game by what it ranks by, which is either its points or its shares of the wins."""
    return judge_shares(balance.shares_to_judge(), seats, balance.games, balance.stake)


def judge_shares(
    shares: Sequence[Estimate], seats: Sequence[str], games: int, stake: float | None = None
) -> FairnessVerdict:
    """Judge a game by the seat whose share is furthest from an even one.

    With a `stake`, the shares stand for points, and the verdict is worded in those.
    """
    even = 1 / len(seats)
    seat = furthest_from_even(shares)
    mean, low, high = shares[seat]
    gap, margin, tolerance = abs(mean - even), (high - low) / 2, even * TOLERANCE
    least_gap = max(low - even, even - high)  # It is negative if the interval holds an even share.
    scores = spell_share(shares, seats, stake)
    is_real = least_gap > 0 and gap > _MARGINS_TO_BE_SURE * margin
    seems_off = least_gap > 0 and gap > tolerance
    if is_real and seems_off and (least_gap > tolerance or margin < 2 * tolerance):
        return FairnessVerdict("unfair", unfair_headline(seats[seat], is_ahead=mean > even), scores)
    largest_gap = max(abs(figure - even) for share in shares for figure in share)
    if largest_gap <= 2 * tolerance and not seems_off:
        headline = f"Fair within {counted(math.ceil(100 * largest_gap), 'percentage point')}"
        if stake:
            headline = f"Fair within {largest_gap * stake:.4g} points a game"
        edge = " That small difference is real." if is_real else ""
        return FairnessVerdict("fair", headline, scores + edge)
    needed = float(f"{games * max(2, (margin / tolerance) ** 2):.1g}")
    return _too_few_games(f"{scores} About {needed:,.0f} games would tell.")


def difference(first: Balance, other: Balance, seats: Sequence[str]) -> Difference | None:
    """Return how the `other` variant differs from the `first`, or None if they are too unlike."""
    if len(first.seats) != len(other.seats):
        return None
    if len(seats) == 1:
        return _difference_in_points(first, other)
    seat, (change, low, high), finding = _largest_change(first.seats, other.seats, 1 / len(seats))
    figures = f"{100 * change:+.1f} percentage points ({100 * low:+.1f} to {100 * high:+.1f})"
    text = f"{finding}: {seats[seat]} {figures}"
    if first.edges and other.edges:
        side, edge, finding = _largest_change(first.edges, other.edges, even=0)
        in_wins = text[0].lower() + text[1:]
        text = f"{finding}: {seats[side]} {_spell_edge(*edge)}. By wins alone, {in_wins}"
    return Difference(seat, change, low, high, text)


def _largest_change(
    first: Sequence[Estimate], other: Sequence[Estimate], even: float
) -> tuple[int, Estimate, str]:
    """Return the seat whose figure changes most, its change, and words for what that shows."""
    changes = list(map(difference_with_interval, other, first))
    seat = max(range(len(changes)), key=lambda seat: round(abs(changes[seat][0]), 9))
    _, low, high = changes[seat]
    if low > 0 or high < 0:
        is_nearer = abs(other[seat][0] - even) < abs(first[seat][0] - even)
        finding = "Differs, and is nearer to even" if is_nearer else "Differs, and is no fairer"
    else:
        finding = "No clear difference"
    return seat, changes[seat], finding


def _difference_in_points(first: Balance, other: Balance) -> Difference | None:
    """Compare two variants of a game with one side by their mean points."""
    if not (first.points and other.points):
        return None
    change, low, high = difference_with_interval(other.points[0], first.points[0])
    finding = "Differs" if low > 0 or high < 0 else "No clear difference"
    text = f"{finding}: {_spell_edge(change, low, high)}"
    return Difference(seat=0, change=change, low=low, high=high, text=text)

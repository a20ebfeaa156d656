"""This module knows the cards' values, and which hands are prime. A card is text such as `TH`."""

from collections.abc import Iterable
from functools import cache

_RANKS = "A23456789TJQK"
_VALUES = {rank: pips if pips <= 10 else 0 for pips, rank in enumerate(_RANKS, 1)}
DECK = tuple(rank + suit for suit in "CDHS" for rank in _RANKS)
POSITION = {card: position for position, card in enumerate(DECK)}  # The order of a sorted hand.
# All the cards of one colour add up to 110.
PRIMES = frozenset(
    total for total in range(2, 111) if all(total % factor for factor in range(2, total))
)


def value(card: str) -> int:
    """Return what a card adds to its colour's total: 1 for an ace, up to 10, and 0 for a face."""
    return _VALUES[card[0]]


def is_red(card: str) -> bool:
    return card[1] in "DH"


def totals(hand: Iterable[str]) -> tuple[int | None, int | None]:
    """Return a hand's red total and its black total, with None for a colour that is not held."""
    cards = list(hand)
    red = [value(card) for card in cards if is_red(card)]
    black = [value(card) for card in cards if not is_red(card)]
    return sum(red) if red else None, sum(black) if black else None


def _weigh(red_total: int, black_total: int, red_cards: int) -> int:
    """Pack three counts into one number, so that adding such numbers adds each count."""
    return red_total << 16 | black_total << 8 | red_cards


# A hand's weight is the sum of its cards', and alone decides whether the hand is prime.
WEIGHT = {
    card: _weigh(value(card), 0, 1) if is_red(card) else _weigh(0, value(card), 0) for card in DECK
}


@cache
def prime_weights(hand_size: int, ignore_faces: bool) -> frozenset[int]:
    """Return the weights of all hands of `hand_size` cards that may go out."""

    def allowed_totals(cards: int) -> frozenset[int]:
        """Return the totals with which a colour that is held as so many cards may go out."""
        if not cards:
            return frozenset({0})
        return PRIMES | {0} if ignore_faces else PRIMES

    return frozenset(
        _weigh(red, black, red_cards)
        for red_cards in range(hand_size + 1)
        for red in allowed_totals(red_cards)
        for black in allowed_totals(hand_size - red_cards)
        if red or black
    )

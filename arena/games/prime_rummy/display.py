"""This module shows a game of Prime Rummy as a picture and as text."""

from functools import cache, lru_cache
from typing import NamedTuple

from arena.games.drawing import Drawing
from arena.games.prime_rummy.cards import PRIMES, is_red, totals

_WIDTH = 440
_ROW = 102
_STEP = 38
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_INK = "#f4f7f2"
_MARK = "#ffc94d"
_PILE_SHOWN = 8  # The number of discards that fit in the picture.


class Hand(NamedTuple):
    """This is one seat's hand, as far as a viewer can see it."""

    known: tuple[str, ...]  # The cards that the viewer can see.
    face_down: int  # The number of other cards.
    status: str  # `to move`, `went out` or nothing.


class Scene(NamedTuple):
    """A scene is all that one viewer can see of a position."""

    hands: list[Hand]  # The hand of each seat.
    pile: list[str]  # The discards, with the top one last.
    stock: int  # The number of cards left to draw.
    new: str  # The card that the mover has just got. It is marked only if it is known.


def _spell_total(colour: str, total: int | None) -> str:
    """Return one colour's total in words, such as `red 7 (prime)` or `no black`."""
    if total is None:
        return f"no {colour}"
    return f"{colour} {total} (prime)" if total in PRIMES else f"{colour} {total}"


def spell_totals(cards: list[str]) -> str:
    """Return a hand's red and black totals in words."""
    red, black = totals(cards)
    return f"{_spell_total('red', red)}, {_spell_total('black', black)}"


def describe(scene: Scene) -> str:
    """Return a scene as text, with the new card in brackets and `??` for each unseen one."""
    lines = [f"Stock: {scene.stock} cards   Pile, top last: {' '.join(scene.pile) or 'empty'}"]
    for seat, hand in enumerate(scene.hands):
        lines.append(f"Seat {seat} ({hand.status})" if hand.status else f"Seat {seat}")
        spelt = {card: f"({card})" if card == scene.new else card for card in hand.known}
        if hand.face_down:
            lines.append("  " + " ".join([*spelt.values(), *["??"] * hand.face_down]))
            continue
        for colour, total in zip(("red", "black"), totals(hand.known), strict=True):
            cards = [spelt[card] for card in hand.known if is_red(card) == (colour == "red")]
            lines.append(f"  {_spell_total(colour, total):17} {' '.join(cards)}".rstrip())
    return "\n".join(lines)


def draw(scene: Scene) -> Drawing:
    """Draw the stock and the pile, and under them a row for each hand."""
    picture = Drawing(_WIDTH, _ROW * (len(scene.hands) + 1) - 8)
    picture.shapes += _backdrop(picture.height, scene.stock, len(scene.pile))
    for column, card in enumerate(scene.pile[-_PILE_SHOWN:]):
        picture.shapes.append(_card(12 + (3 + column) * _STEP, 32, card, False))
    for seat, hand in enumerate(scene.hands):
        picture.shapes += _hand(seat, hand, scene.new if scene.new in hand.known else "")
    return picture


# A report draws thousands of frames, and little changes from one to the next.
@lru_cache(maxsize=1024)
def _backdrop(height: float, stock: int, pile: int) -> tuple[str, ...]:
    """Return the SVG of the felt, the stock, and the labels that count the stock and the pile."""
    felt = Drawing(0, 0)
    felt.rect(0, 0, _WIDTH, height, rx=10, fill="#1f5f43")
    return (
        felt.shapes[0],
        _label(12, 18, f"Stock {stock}", False),
        _card(12, 32, None, False),
        _label(12 + 3 * _STEP, 18, f"Pile {pile}, top card on the right", False),
    )


@lru_cache(maxsize=256)
def _hand(seat: int, hand: Hand, new: str) -> tuple[str, ...]:
    """Return the SVG of one seat's row: its title, its cards and, if all are seen, its totals."""
    top = _ROW * (seat + 1) - 14
    title = f"Seat {seat}, {hand.status}" if hand.status else f"Seat {seat}"
    shapes = [_label(12, top + 18, title, bool(hand.status))]
    if not hand.face_down:
        for x, colour, total in zip((12, 150), ("red", "black"), totals(hand.known), strict=True):
            shapes.append(_label(x, top + 95, _spell_total(colour, total), total in PRIMES))
    by_colour = sorted(hand.known, key=lambda card: not is_red(card))
    for column, face in enumerate([*by_colour, *[None] * hand.face_down]):
        shapes.append(_card(12 + column * _STEP, top + 30, face, face == new))
    return tuple(shapes)


@lru_cache(maxsize=2048)
def _label(x: int, y: int, text: str, stressed: bool) -> str:
    """Return the SVG of a line of text, which is bold and bright if it is `stressed`."""
    picture = Drawing(0, 0)
    fill, weight = (_MARK, 700) if stressed else (_INK, 400)
    picture.text(x, y, text, text_anchor="start", font_size=13, fill=fill, font_weight=weight)
    return picture.shapes[0]


@lru_cache(maxsize=8192)
def _card(x: int, y: int, card: str | None, is_new: bool) -> str:
    """Return the SVG of a card whose top left corner is at `x`, `y`. None is a card's back."""
    return f'<g transform="translate({x} {y})">{_face(card, is_new)}</g>'


@cache
def _face(card: str | None, is_new: bool) -> str:
    """Return the SVG of a card at the origin, outlined if it is new. None is a card's back."""
    picture = Drawing(0, 0)
    if card is None:
        picture.rect(0, 0, 35, 52, rx=4, fill="#35518f", stroke="#dfe6f5", stroke_width=2)
    else:
        outline = {"stroke": _MARK, "stroke_width": 4} if is_new else {}
        picture.rect(0, 0, 35, 52, rx=4, fill="#fdfdf8", **outline)
        ink = "#c4161c" if is_red(card) else "#16181d"
        picture.text(17.5, 15, card[0].replace("T", "10"), font_size=17, fill=ink)
        picture.text(17.5, 36, _SUITS[card[1]], font_size=20, fill=ink)
    return "".join(picture.shapes)

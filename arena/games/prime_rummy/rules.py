"""The rules of Prime Rummy."""

from bisect import insort
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from random import Random
from typing import Any, ClassVar, Self

from arena.games.base import Game, IllegalMove, State
from arena.games.drawing import Drawing
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.games.prime_rummy import display
from arena.games.prime_rummy.cards import DECK, POSITION, WEIGHT, prime_weights
from arena.protocol import decode_pairs

_position = POSITION.__getitem__
_weight = WEIGHT.__getitem__
# Lower-case and canonical spellings -> canonical name, card, and whether it goes out.
_DISCARDS = {
    spelling: (f"{verb}:{card}", card, verb == "out")
    for verb in ("discard", "out")
    for card in DECK
    for spelling in (
        f"{verb}:{card}",
        f"{verb}:{card.lower()}",
        f"{verb}:{card.replace('T', '10').lower()}",
    )
}


class PrimeRummy(Game):
    """Draw and discard until your red total and your black total are both prime."""

    name = "prime-rummy"
    seats = (2, 3, 4)
    hidden = True
    move_help = "Start a turn with draw or take. End it with discard:7H, or win with out:7H."
    view_help = "The view has phase, hand, new, pile, stock, shown and turns; lists use commas."
    options: ClassVar[Mapping[str, Option]] = {
        "upcard_offer": Option(False, "each seat in turn may take or pass the first upcard"),
        "ignore_faces": Option(False, "a colour held only as face cards counts as not held"),
        "max_turns": Option(200, "turns until a draw", low=1, high=10_000),
    }

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        super().__init__(players, rules)
        self.hand_size = 10 if self.players == 2 else 7
        self.upcard_offer: bool = self.rules["upcard_offer"]
        self.max_turns: int = self.rules["max_turns"]
        self.prime_weights = prime_weights(self.hand_size, self.rules["ignore_faces"])
        self.wins = [Outcome.win(seat, self.players, "out") for seat in range(self.players)]

    @staticmethod
    def weigh(cards: Iterable[str]) -> int:
        """One number for the totals and colours of `cards`. Weights can be added and subtracted."""
        return sum(map(_weight, cards))

    def is_prime(self, weight: int) -> bool:
        """Whether a whole hand of this weight, as it is after the discard, may go out."""
        return weight in self.prime_weights

    def goes_out_with(self, hand: Sequence[str], card: str) -> bool:
        """Whether `hand` could go out after adding `card` and discarding another."""
        weight = sum(map(_weight, hand)) + WEIGHT[card]
        return any(weight - WEIGHT[discard] in self.prime_weights for discard in hand)

    def deal(self, rng: Random) -> str:
        # Each card's key is the next rng.random(), which unlike shuffle is promised to repeat in
        # every version of Python.
        return ",".join(sorted(DECK, key=partial(next, iter(rng.random, None))))

    def start(self, setup: str) -> "PrimeRummyState":
        *hands, pile, stock = map(list.copy, _lay_out(setup, self.players, self.hand_size))
        return PrimeRummyState(self, hands, pile, stock)

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "PrimeRummyState":
        own, pile, shown = (_items(view[key]) for key in ("hand", "pile", "shown"))
        holders = {entry[2:]: int(entry[0]) for entry in shown}
        seen = {*own, *pile, *holders}
        unseen = [card for card in DECK if card not in seen]
        rng.shuffle(unseen)
        hands = []
        for other in range(self.players):
            hand = own if other == seat else [c for c in holders if holders[c] == other]
            hand += [unseen.pop() for _ in range(self.hand_size - len(hand))]
            hands.append(sorted(hand, key=_position))
        state = PrimeRummyState(self, hands, pile, unseen)
        state.seat, state.phase, state.new = seat, view["phase"], view["new"]
        state.shown, state.turns = dict(zip(holders, shown, strict=True)), int(view["turns"])
        return state


@lru_cache(maxsize=1)  # A deal is played once from each seat.
def _lay_out(setup: str, players: int, hand_size: int) -> list[list[str]]:
    """The hands, the pile and the stock."""
    cards, dealt = setup.split(","), players * hand_size
    hands = [sorted(cards[seat:dealt:players], key=_position) for seat in range(players)]
    return [*hands, [cards[dealt]], cards[:dealt:-1]]


def _items(text: str) -> list[str]:
    return text.split(",") if text else []


class PrimeRummyState(State):
    def __init__(
        self, game: PrimeRummy, hands: list[list[str]], pile: list[str], stock: list[str]
    ) -> None:
        self.game = game
        self.seat = 0
        self.outcome = None
        self.hands = hands
        self.pile = pile  # Top card last, like the stock.
        self.stock = stock
        self.phase = "offer" if game.upcard_offer else "draw"
        self.new = ""
        self.shown: dict[str, str] = {}  # Taken cards still held -> `SEAT:CARD`.
        self.turns = 0

    def copy(self) -> Self:
        twin = type(self)(self.game, [hand[:] for hand in self.hands], self.pile[:], self.stock[:])
        twin.seat, twin.outcome, twin.phase = self.seat, self.outcome, self.phase
        twin.new, twin.shown, twin.turns = self.new, dict(self.shown), self.turns
        return twin

    def _choices(self) -> str:
        """How a turn may start, as `legal_text` spells it."""
        if self.turns or not self.game.upcard_offer:
            return " draw take"
        return " take pass" if self.phase == "offer" else " draw"

    def legal_text(self) -> str:
        if self.phase != "discard":
            return " draw take" if self.turns else self._choices()
        cards, weight, prime = self.hands[self.seat], 0, self.game.prime_weights
        for card in cards:
            weight += WEIGHT[card]
        if self.new in self.shown:
            cards = cards[:]
            cards.remove(self.new)
        text = " discard:" + " discard:".join(cards)
        for card in cards:
            if weight - WEIGHT[card] in prime:
                text += " out:" + card
        return text

    def legal_moves(self) -> list[str]:
        return [] if self.outcome else self.legal_text().split()

    def play(self, move: str) -> str:
        if self.outcome:
            raise IllegalMove("the game is over")
        if self.phase == "discard":
            return self._end_turn(move)
        is_usual = move in ("draw", "take") and (self.turns or not self.game.upcard_offer)
        if not is_usual and (move := move.lower()) not in self._choices().split():
            raise IllegalMove(f"the choice now is {' or '.join(self.legal_moves())}")
        if move == "draw":
            self.new = self.stock.pop()
        elif move == "take":
            self.new = self.pile.pop()
            self.shown[self.new] = f"{self.seat}:{self.new}"
        else:
            self.seat = (self.seat + 1) % self.game.players
            self.phase = "offer" if self.seat else "draw"
            return move
        insort(self.hands[self.seat], self.new, key=_position)
        self.phase = "discard"
        return move

    def _end_turn(self, move: str) -> str:
        known = _DISCARDS.get(move) or _DISCARDS.get(move.lower())
        if not known:
            raise IllegalMove("a turn ends with discard:CARD or out:CARD, as in discard:7H")
        name, card, going_out = known
        game, hand = self.game, self.hands[self.seat]
        if card not in hand:
            raise IllegalMove(f"{card} is not in the hand")
        if card == self.new and card in self.shown:
            raise IllegalMove(f"{card} was just taken from the pile, and must be kept this turn")
        if going_out and sum(map(_weight, hand)) - WEIGHT[card] not in game.prime_weights:
            rest = display.spell_totals([kept for kept in hand if kept != card])
            raise IllegalMove(f"without {card} the hand is not prime: {rest}")
        hand.remove(card)
        self.pile.append(card)
        self.shown.pop(card, None)
        self.phase, self.new = "draw", ""
        self.turns += 1
        if going_out:
            self.outcome = game.wins[self.seat]
        elif len(self.stock) <= 2:
            self.outcome = Outcome.draw(game.players, "stock")
        elif self.turns >= game.max_turns:
            self.outcome = Outcome.draw(game.players, "max-turns")
        else:
            self.seat = (self.seat + 1) % game.players
        return name

    def view_text(self, seat: int) -> str:
        shown = self.shown
        new = self.new if seat == self.seat or self.new in shown else ""
        return (
            f"phase={self.phase} hand={','.join(self.hands[seat])} new={new}"
            f" pile={','.join(self.pile)} stock={len(self.stock)}"
            f" shown={','.join(shown.values()) if shown else ''} turns={self.turns}"
        )

    def view(self, seat: int) -> dict[str, str]:
        return decode_pairs(self.view_text(seat).split())

    def draw(self, seat: int | None) -> Drawing:
        return display.draw(self._seen_from(seat))

    def describe(self, seat: int | None) -> str:
        return display.describe(self._seen_from(seat))

    def _seen_from(self, seat: int | None) -> display.Scene:
        winner = self.seat if self.outcome and self.outcome.ending == "out" else None
        hands = []
        for holder, cards in enumerate(self.hands):
            in_sight = seat in (None, holder) or holder == winner
            known = tuple(cards if in_sight else filter(self.shown.__contains__, cards))
            status = "went out" if holder == winner else ""
            if holder == self.seat and not self.outcome:
                status = "to move"
            hands.append(display.Hand(known, len(cards) - len(known), status))
        return display.Scene(hands, self.pile, len(self.stock), self.new)

"""These are the rules of Prime Rummy."""

from bisect import insort
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from random import Random
from typing import Any, ClassVar, Self

from arena.games.base import Game, IllegalMove, State
from arena.games.drawing import Drawing
from arena.games.hooks import Hooks, hooks_for
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.games.prime_rummy import display, rulebook
from arena.games.prime_rummy.cards import DECK, POSITION, WEIGHT, prime_weights
from arena.protocol import decode_pairs

_position = POSITION.__getitem__
_weight = WEIGHT.__getitem__
# This maps each spelling of a move that ends a turn to its name, its card and whether it goes out.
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
        """Return one number for the totals and colours of `cards`.

        Weights can be added and subtracted, which makes it quick to test many similar hands.
        """
        return sum(map(_weight, cards))

    def is_prime(self, weight: int) -> bool:
        """Say whether a whole hand of this weight, as it is after the discard, may go out."""
        return weight in self.prime_weights

    def goes_out_with(self, hand: Sequence[str], card: str) -> bool:
        """Say whether `hand` could go out after adding `card` and discarding another."""
        weight = sum(map(_weight, hand)) + WEIGHT[card]
        return any(weight - WEIGHT[discard] in self.prime_weights for discard in hand)

    def deal(self, rng: Random) -> str:
        """Return the shuffled deck, with commas between the cards."""
        # Each card's key is the next rng.random(), which unlike shuffle is promised to repeat in
        # every version of Python.
        return ",".join(sorted(DECK, key=partial(next, iter(rng.random, None))))

    def start(self, setup: str) -> "PrimeRummyState":
        *hands, pile, stock = map(list.copy, _lay_out(setup, self.players, self.hand_size))
        return PrimeRummyState(self, hands, pile, stock)

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "PrimeRummyState":
        """Return a state that fits `seat`'s view, with the cards it cannot see dealt at random."""
        own_hand, pile, shown = (_split_list(view[key]) for key in ("hand", "pile", "shown"))
        holders = {entry[2:]: int(entry[0]) for entry in shown}
        seen = {*own_hand, *pile, *holders}
        unseen = [card for card in DECK if card not in seen]
        rng.shuffle(unseen)
        hands = []
        for holder in range(self.players):
            hand = (
                own_hand
                if holder == seat
                else [card for card in holders if holders[card] == holder]
            )
            hand += [unseen.pop() for _ in range(self.hand_size - len(hand))]
            hands.append(sorted(hand, key=_position))
        state = PrimeRummyState(self, hands, pile, unseen)
        state.seat = seat
        state.phase = view["phase"]
        state.new = view["new"]
        state.shown = dict(zip(holders, shown, strict=True))
        state.turns = int(view["turns"])
        return state


@hooks_for(PrimeRummy)
class PrimeRummyHooks(Hooks):
    """These hooks tell a game in a card player's words."""

    game: PrimeRummy
    endings: ClassVar[Mapping[str, str]] = {
        "out": "by going out",
        "stock": "when the stock ran out",
        "max-turns": "at the limit of turns",
    }

    def rules_in_words(self) -> list[str]:
        return rulebook.paragraphs(self.game, self.game.hand_size)

    def tell_move(self, state: State, seat: int, moves: Mapping[int, str]) -> str:
        verb, _, card = moves[seat].partition(":")
        if verb == "take" and isinstance(state, PrimeRummyState):
            return f"takes {state.pile[-1]} from the pile"
        phrases = {
            "draw": "draws from the stock",
            "pass": "passes",
            "discard": f"discards {card}",
            "out": f"discards {card} and goes out",
        }
        return phrases.get(verb) or super().tell_move(state, seat, moves)

    def tell_secret(self, state: State, seat: int, move: str) -> str:
        """Name the card that a seat draws."""
        if move == "draw" and isinstance(state, PrimeRummyState) and state.stock:
            return f"draws {state.stock[-1]} from the stock"
        return ""


@lru_cache(maxsize=1)  # A deal is played once from each seat.
def _lay_out(setup: str, players: int, hand_size: int) -> list[list[str]]:
    """Deal the deck in `setup`, and return each hand, then the pile, and then the stock."""
    cards = setup.split(",")
    dealt = players * hand_size
    hands = [sorted(cards[seat:dealt:players], key=_position) for seat in range(players)]
    return [*hands, [cards[dealt]], cards[:dealt:-1]]


def _split_list(text: str) -> list[str]:
    """Return the entries of one of the view's lists, which commas separate."""
    return text.split(",") if text else []


class PrimeRummyState(State):
    """This is a position of Prime Rummy. A turn is two moves: getting a card, and discarding."""

    def __init__(
        self, game: PrimeRummy, hands: list[list[str]], pile: list[str], stock: list[str]
    ) -> None:
        self.game = game
        self.seat = 0
        self.outcome = None
        self.hands = hands  # The cards of each seat, sorted.
        self.pile = pile  # The discards, with the top one last.
        self.stock = stock  # The cards left to draw, with the top one last.
        self.phase = "offer" if game.upcard_offer else "draw"  # The third phase is `discard`.
        self.new = ""  # The card that the mover has got this turn.
        # This has the view's `SEAT:CARD` for each card that was taken from the pile and is held.
        self.shown: dict[str, str] = {}
        self.turns = 0  # The number of turns that have ended.

    def copy(self) -> Self:
        twin = type(self)(self.game, [hand[:] for hand in self.hands], self.pile[:], self.stock[:])
        twin.seat = self.seat
        twin.outcome = self.outcome
        twin.phase = self.phase
        twin.new = self.new
        twin.shown = dict(self.shown)
        twin.turns = self.turns
        return twin

    def _ways_to_start(self) -> str:
        """Return the moves with which this turn may start, as `legal_text` spells them."""
        if self.turns or not self.game.upcard_offer:
            return " draw take"
        return " take pass" if self.phase == "offer" else " draw"

    def legal_text(self) -> str:
        """Return the legal moves of the present phase, with a blank before each."""
        if self.phase != "discard":
            return " draw take" if self.turns else self._ways_to_start()
        cards = self.hands[self.seat]
        prime = self.game.prime_weights
        weight = 0
        for card in cards:
            weight += WEIGHT[card]
        if self.new in self.shown:  # A card that was just taken from the pile must be kept.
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
        """Make one part of a turn: draw, take or pass, or else discard or go out."""
        if self.outcome:
            raise IllegalMove("the game is over")
        if self.phase == "discard":
            return self._end_turn(move)
        is_usual = move in ("draw", "take") and (self.turns or not self.game.upcard_offer)
        if not is_usual and (move := move.lower()) not in self._ways_to_start().split():
            raise IllegalMove(f"the choice now is {' or '.join(self.legal_moves())}")
        if move == "draw":
            self.new = self.stock.pop()
        elif move == "take":
            self.new = self.pile.pop()
            self.shown[self.new] = f"{self.seat}:{self.new}"
        else:  # The seat passes the first upcard.
            self.seat = (self.seat + 1) % self.game.players
            self.phase = "offer" if self.seat else "draw"
            return move
        insort(self.hands[self.seat], self.new, key=_position)
        self.phase = "discard"
        return move

    def _end_turn(self, move: str) -> str:
        """Play a `discard` or an `out` and return its name, or raise IllegalMove."""
        discard = _DISCARDS.get(move) or _DISCARDS.get(move.lower())
        if not discard:
            raise IllegalMove("a turn ends with discard:CARD or out:CARD, as in discard:7H")
        name, card, going_out = discard
        game = self.game
        hand = self.hands[self.seat]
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
        self.phase = "draw"
        self.new = ""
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
        """Return what `seat` may know, as the `key=value` words of the protocol's view line."""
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
        """Return what `seat` can see, or everything for None. All can see a hand that went out."""
        winner = self.seat if self.outcome and self.outcome.ending == "out" else None
        hands = []
        for holder, cards in enumerate(self.hands):
            in_sight = seat in (None, holder) or holder == winner
            known = tuple(cards if in_sight else filter(self.shown.__contains__, cards))
            status = "went out" if holder == winner else ""
            if holder == self.seat and not self.outcome:
                status = "to move"
            hands.append(
                display.Hand(known=known, face_down=len(cards) - len(known), status=status)
            )
        return display.Scene(hands=hands, pile=self.pile, stock=len(self.stock), new=self.new)

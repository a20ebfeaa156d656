"""A game of partners with hidden hands. Try it with `arena balance` and this file's name."""

from collections.abc import Mapping, Sequence
from random import Random

from arena.games import Game, Outcome, State

CARDS = [str(number) for number in range(1, 13)]


class Tricks(Game):
    """Each plays a card in turn, and the highest takes the trick. Partners sit opposite."""

    name = "tricks"
    seats = (4,)
    teams = ((0, 2), (1, 3))
    hidden = True
    move_help = "Type a card from your hand."

    def deal(self, rng: Random) -> str:
        return ",".join(sorted(CARDS, key=lambda _: rng.random()))

    def start(self, setup: str) -> State:
        return Hands([setup.split(",")[seat::4] for seat in range(4)])

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """The cards that this seat has not seen are dealt anew."""
        own = view["hand"].split(",")
        unseen = [card for card in CARDS if card not in own and card not in moves]
        rng.shuffle(unseen)
        hands = [list(moves[one::4]) for one in range(4)]
        for one, hand in enumerate(hands):
            hand += own if one == seat else [unseen.pop() for _ in range(3 - len(hand))]
        state = Hands(hands)
        for move in moves:
            state.play(move)
        return state


class Hands(State):
    def __init__(self, hands: list[list[str]]) -> None:
        self.hands = hands
        self.trick: list[int] = []
        self.taken = [0, 0]

    def legal_moves(self) -> list[str]:
        return sorted(self.hands[self.seat], key=int)

    def apply(self, move: str) -> None:
        self.hands[self.seat].remove(move)
        self.trick.append(int(move))
        self.seat = (self.seat + 1) % 4
        if self.seat == 0:
            self.taken[self.trick.index(max(self.trick)) % 2] += 1
            self.trick = []
        if not any(self.hands):
            self.outcome = Outcome.from_points(self.taken * 2, "last-trick")

    def view(self, seat: int) -> dict[str, str]:
        return {
            "hand": ",".join(sorted(self.hands[seat], key=int)),
            "trick": ",".join(map(str, self.trick)),
            "taken": ",".join(map(str, self.taken)),
        }

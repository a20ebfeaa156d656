"""This is a game of partners with hidden hands.

Try it with `arena balance` and this file's name.
"""

from collections.abc import Mapping, Sequence
from random import Random

from arena.games import Game, Outcome, State

CARDS = [str(number) for number in range(1, 13)]


class Tricks(Game):
    """Each plays a card in turn, and the highest takes the trick. Partners sit opposite."""

    name = "tricks"
    seats = (4,)
    teams = ((0, 2), (1, 3))  # One bot fills both seats of a team, with a process for each.
    hidden = True  # Knowing the deal would help a bot, so no process meets it twice.
    move_help = "Type a card from your hand."

    def deal(self, rng: Random) -> str:
        """Return the `setup`, which settles all the luck of one game: here, the shuffled deck."""
        return ",".join(sorted(CARDS, key=lambda _: rng.random()))

    def start(self, setup: str) -> State:
        return Hands([setup.split(",")[seat::4] for seat in range(4)])

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """Return a position for a search bot, with the cards that it has not seen dealt anew."""
        my_cards = view["hand"].split(",")
        unseen = [card for card in CARDS if card not in my_cards and card not in moves]
        rng.shuffle(unseen)
        hands = [list(moves[holder::4]) for holder in range(4)]  # Each held what it has played.
        for holder, hand in enumerate(hands):
            hand += my_cards if holder == seat else [unseen.pop() for _ in range(3 - len(hand))]
        state = Hands(hands)
        for move in moves:
            state.play(move)
        return state


class Hands(State):
    """This is one game in progress. Seat 0 leads to every trick."""

    def __init__(self, hands: list[list[str]]) -> None:
        self.hands = hands
        self.trick: list[int] = []  # The cards on the table, from seat 0 on.
        self.taken = [0, 0]  # The number of tricks that each team has taken.

    def legal_moves(self) -> list[str]:
        return sorted(self.hands[self.seat], key=int)

    def apply(self, move: str) -> None:
        """Play a card. At the end, each seat's points are its team's tricks."""
        self.hands[self.seat].remove(move)
        self.trick.append(int(move))
        self.seat = (self.seat + 1) % 4
        if self.seat == 0:
            winner = self.trick.index(max(self.trick))
            self.taken[winner % 2] += 1
            self.trick = []
        if not any(self.hands):
            points = [self.taken[seat % 2] for seat in range(4)]
            self.outcome = Outcome.from_points(points, "last-trick")

    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know, as text. It sees only its own hand."""
        return {
            "hand": ",".join(sorted(self.hands[seat], key=int)),
            "trick": ",".join(map(str, self.trick)),
            "taken": ",".join(map(str, self.taken)),
        }

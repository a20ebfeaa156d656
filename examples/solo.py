"""This is a game for one, with a deal. Bots get the same deals, and are ranked by points.

Try it with `arena balance` and this file's name.
"""

from collections.abc import Mapping, Sequence
from random import Random

from arena.games import Game, Option, Outcome, State


class Knapsack(Game):
    """Pack the most value into a bag that holds only so much weight."""

    name = "knapsack"
    seats = (1,)
    move_help = "Type the number of an item."
    view_help = "The view has items (weight:value,...), room and packed."
    options = {"room": Option(30, "the weight that the bag holds", low=15, high=100)}

    def deal(self, rng: Random) -> str:
        """Return the `setup`, which settles all the luck of one game: here, twelve items."""
        return ",".join(f"{rng.randint(3, 15)}:{rng.randint(1, 30)}" for _ in range(12))

    def start(self, setup: str) -> State:
        return Bag(setup, self.rules["room"])

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """Return a position for a search bot. The view shows the whole deal, so it is exact."""
        state = self.start(view["items"])
        for move in moves:
            state.play(move)
        return state


class Bag(State):
    """A bag is one game in progress. It ends when nothing more will fit."""

    def __init__(self, setup: str, room: int) -> None:
        self.setup = setup
        # Each item is its weight and its value.
        self.items = [tuple(map(int, item.split(":"))) for item in setup.split(",")]
        self.room = room  # The weight that the bag can still take.
        self.packed: list[str] = []  # The numbers of the items in the bag.

    def legal_moves(self) -> list[str]:
        """Return the numbers of the items that are left and that still fit."""
        fitting = [
            str(number) for number, (weight, _) in enumerate(self.items) if weight <= self.room
        ]
        return [number for number in fitting if number not in self.packed]

    def apply(self, move: str) -> None:
        """Pack an item. Once the bag is full, its value is the seat's points."""
        weight, _ = self.items[int(move)]
        self.packed.append(move)
        self.room -= weight
        if not self.legal_moves():
            value = sum(self.items[int(number)][1] for number in self.packed)
            self.outcome = Outcome.from_points([value], "full")

    def view(self, seat: int) -> dict[str, str]:
        """Return all that the seat may know, as text."""
        return {"items": self.setup, "room": str(self.room), "packed": ",".join(self.packed)}

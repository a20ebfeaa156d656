"""This is a game of turns. It has all that a game needs: a `Game` and a `State`.

Try it with `arena balance` and this file's name.
"""

from arena.games import Game, Option, Outcome, State


class Stones(Game):
    """Take one to three stones in turn. Whoever takes the last one wins."""

    name = "stones"
    move_help = "Type how many stones to take."
    # A league chooses these with `rules`, and `self.rules` holds the values.
    options = {"pile": Option(15, "stones at the start", low=8, high=100)}

    def start(self, setup: str) -> State:
        """Return the position before the first move. With no luck, `setup` is empty."""
        return Pile(self.rules["pile"])


class Pile(State):
    """A pile is one game in progress. `self.seat` is the seat to move, and starts at 0."""

    def __init__(self, stones: int) -> None:
        self.stones = stones

    def legal_moves(self) -> list[str]:
        """Return the moves of the seat to move, as one word each."""
        return [str(count) for count in (1, 2, 3) if count <= self.stones]

    def apply(self, move: str) -> None:
        """Make a legal move, set `outcome` if it ends the game, and pass the turn on."""
        self.stones -= int(move)
        if self.stones == 0:
            self.outcome = Outcome.win(self.seat, 2, "last-stone")
        self.seat = 1 - self.seat

    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know, as text. Its bot is sent this before each move."""
        return {"stones": str(self.stones)}

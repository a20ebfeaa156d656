"""A game of turns. Try it with `arena balance` and this file's name."""

from arena.games import Game, Option, Outcome, State


class Stones(Game):
    """Take one to three stones in turn. Whoever takes the last one wins."""

    name = "stones"
    move_help = "Type how many stones to take."
    options = {"pile": Option(15, "stones at the start", low=8, high=100)}

    def start(self, setup: str) -> State:
        return Pile(self.rules["pile"])


class Pile(State):
    def __init__(self, stones: int) -> None:
        self.stones = stones

    def legal_moves(self) -> list[str]:
        return [str(count) for count in (1, 2, 3) if count <= self.stones]

    def apply(self, move: str) -> None:
        self.stones -= int(move)
        if self.stones == 0:
            self.outcome = Outcome.win(self.seat, 2, "last-stone")
        self.seat = 1 - self.seat

    def view(self, seat: int) -> dict[str, str]:
        return {"stones": str(self.stones)}

"""A game file that has both `play` and `apply`, for timing it with and without the first."""

from arena.games import Game, IllegalMove, Outcome, State

NAMES = [f"{file}{rank}" for file in "abcdefgh" for rank in range(1, 9)]


class Board(State):
    def __init__(self) -> None:
        self.taken: set[str] = set()

    def legal_moves(self) -> list[str]:
        return [name for name in NAMES if name not in self.taken]

    def view(self, seat: int) -> dict[str, str]:
        return {"taken": str(len(self.taken))}

    def play(self, move: str) -> str:
        if self.outcome or (move := move.lower()) in self.taken or move not in NAMES:
            raise IllegalMove("it is no free square")
        self.apply(move)
        return move

    def apply(self, move: str) -> None:
        self.taken.add(move)
        if self.taken >= {"a1", "h8"}:
            self.outcome = Outcome.win(self.seat, 2, "corners")
        self.seat = 1 - self.seat


class Squares(Game):
    """Take the second of two corners."""

    name = "squares"

    def start(self, setup: str) -> Board:
        return Board()

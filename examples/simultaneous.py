"""A game of simultaneous moves and points. Try it with `arena balance` and this file's name."""

from arena.games import Game, Option, Outcome, SimultaneousState, State


class Pennies(Game):
    """Both show a coin. Seat 0 gets a point if they match, and seat 1 if they do not."""

    name = "pennies"
    rank_by = "points"
    openings = 0
    move_help = "Type heads or tails."
    options = {"tosses": Option(7, "tosses in a game", low=1, high=1000)}

    def start(self, setup: str) -> State:
        return Tosses(self.rules["tosses"])


class Tosses(SimultaneousState):
    def __init__(self, tosses: int) -> None:
        self.tosses = tosses
        self.points = [0, 0]

    def movers(self) -> list[int]:
        return [0, 1]

    def legal_moves(self, seat: int) -> list[str]:
        return ["heads", "tails"]

    def apply(self, moves: dict[int, str]) -> None:
        self.points[moves[0] != moves[1]] += 1
        if sum(self.points) == self.tosses:
            self.outcome = Outcome.from_points(self.points, "finished")

    def view(self, seat: int) -> dict[str, str]:
        return {"mine": str(self.points[seat]), "theirs": str(self.points[1 - seat])}

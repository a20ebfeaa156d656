"""This is a game of simultaneous moves, which is ranked by points.

Try it with `arena balance` and this file's name.
"""

from arena.games import Game, Option, Outcome, SimultaneousState, State


class Pennies(Game):
    """Both show a coin. Seat 0 gets a point if they match, and seat 1 if they do not."""

    name = "pennies"
    rank_by = "points"  # Bots are ranked by their mean points, and not by Elo.
    openings = 0  # No game starts with random moves.
    move_help = "Type heads or tails."
    options = {"tosses": Option(7, "tosses in a game", low=1, high=1000)}

    def start(self, setup: str) -> State:
        return Tosses(self.rules["tosses"])


class Tosses(SimultaneousState):
    """This is one game in progress. Neither seat sees the other's move until both have chosen."""

    def __init__(self, tosses: int) -> None:
        self.tosses = tosses
        self.points = [0, 0]

    def movers(self) -> list[int]:
        """Return the seats that choose now."""
        return [0, 1]

    def legal_moves(self, seat: int) -> list[str]:
        """Return the moves of one of the movers, as one word each."""
        return ["heads", "tails"]

    def apply(self, moves: dict[int, str]) -> None:
        """Make a legal move for each mover, given as `{seat: move}`."""
        winner = 0 if moves[0] == moves[1] else 1
        self.points[winner] += 1
        if sum(self.points) == self.tosses:
            self.outcome = Outcome.from_points(self.points, "finished")

    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know, as text."""
        return {"mine": str(self.points[seat]), "theirs": str(self.points[1 - seat])}

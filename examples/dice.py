"""This is a game with dice, which its state rolls with `self.chance`.

Try it with `arena balance` and this file's name.
"""

from arena.games import Game, Option, Outcome, State


class Pig(Game):
    """Roll to build up a sum, and hold to bank it. A 1 loses the sum. First to the target wins."""

    name = "pig"
    seats = (2, 3, 4)
    has_chance = True  # This lets the state call `self.chance`.
    openings = 0  # The dice vary the games, so none needs to start with random moves.
    move_help = "Type roll or hold."
    options = {"target": Option(20, "what it takes to win", low=5, high=200)}

    def start(self, setup: str) -> State:
        return Rolls(self.players, self.rules["target"])


class Rolls(State):
    """This is one game in progress. A seat keeps moving until it holds or rolls a 1."""

    def __init__(self, players: int, target: int) -> None:
        self.banked = [0] * players  # The sum that each seat has made safe.
        self.at_stake = 0  # The sum of this turn's rolls.
        self.target = target

    def legal_moves(self) -> list[str]:
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def apply(self, move: str) -> None:
        """Roll or hold. Every seat is told what `self.chance` chooses."""
        die = self.chance(range(1, 7)) if move == "roll" else 0
        self.at_stake = 0 if die == 1 else self.at_stake + die
        if self.banked[self.seat] + self.at_stake >= self.target:
            self.outcome = Outcome.win(self.seat, len(self.banked), "target")
        elif die < 2:  # The seat has held, or has rolled a 1.
            self.banked[self.seat] += self.at_stake
            self.at_stake = 0
            self.seat = (self.seat + 1) % len(self.banked)

    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know, as text. Here nothing is hidden."""
        return {"banked": ",".join(map(str, self.banked)), "at_stake": str(self.at_stake)}

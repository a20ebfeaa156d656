"""A game with dice. Try it with `arena balance` and this file's name."""

from arena.games import Game, Option, Outcome, State


class Pig(Game):
    """Roll to build up a sum, and hold to bank it. A 1 loses the sum. First to the target wins."""

    name = "pig"
    seats = (2, 3, 4)
    has_chance = True
    openings = 0
    move_help = "Type roll or hold."
    options = {"target": Option(20, "what it takes to win", low=5, high=200)}

    def start(self, setup: str) -> State:
        return Race(self.players, self.rules["target"])


class Race(State):
    def __init__(self, players: int, target: int) -> None:
        self.banked = [0] * players
        self.at_stake = 0
        self.target = target

    def legal_moves(self) -> list[str]:
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def apply(self, move: str) -> None:
        die = self.chance(range(1, 7)) if move == "roll" else 0
        self.at_stake = 0 if die == 1 else self.at_stake + die
        if self.banked[self.seat] + self.at_stake >= self.target:
            self.outcome = Outcome.win(self.seat, len(self.banked), "target")
        elif die < 2:
            self.banked[self.seat] += self.at_stake
            self.at_stake = 0
            self.seat = (self.seat + 1) % len(self.banked)

    def view(self, seat: int) -> dict[str, str]:
        return {"banked": ",".join(map(str, self.banked)), "at_stake": str(self.at_stake)}

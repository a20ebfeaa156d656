"""A game of free-form moves. Try it with `arena balance` and this file's name."""

import re
from random import Random

from arena.games import Game, IllegalMove, Outcome, SimultaneousState, State

TROOPS, FIELDS = 100, 5


class Blotto(Game):
    """Both share 100 troops among five fields. The larger force takes each field."""

    name = "blotto"
    lists_moves = False
    openings = 0
    move_help = "Type five whole numbers that add up to 100."

    def start(self, setup: str) -> State:
        return Battle()


def troops_in(move: str) -> list[int]:
    troops = [int(word) for word in move.split() if re.fullmatch("[0-9]{1,3}", word)]
    if not len(troops) == len(move.split()) == FIELDS or sum(troops) != TROOPS:
        raise IllegalMove(f"send {FIELDS} whole numbers that add up to {TROOPS}")
    return troops


class Battle(SimultaneousState):
    def __init__(self) -> None:
        self.fields = [0, 0]

    def movers(self) -> list[int]:
        return [0, 1]

    def random_move(self, seat: int, rng: Random) -> str:
        cuts = sorted(rng.randint(0, TROOPS) for _ in range(FIELDS - 1))
        return " ".join(
            str(end - start) for start, end in zip([0, *cuts], [*cuts, TROOPS], strict=True)
        )

    def play(self, moves: dict[int, str]) -> dict[int, str]:
        for first, second in zip(troops_in(moves[0]), troops_in(moves[1]), strict=True):
            self.fields[0] += first > second
            self.fields[1] += second > first
        self.outcome = Outcome.from_points(self.fields, "battle")
        return moves

    def view(self, seat: int) -> dict[str, str]:
        return {"fields": ",".join(map(str, self.fields))}

"""This is a game of free-form moves, since there are too many to list.

Try it with `arena balance` and this file's name.
"""

import re
from random import Random

from arena.games import Game, IllegalMove, Outcome, SimultaneousState, State

TROOPS = 100
FIELDS = 5


class Blotto(Game):
    """Both share 100 troops among five fields. The larger force takes each field."""

    name = "blotto"
    lists_moves = False  # The state has `play` and `random_move`, and no `legal_moves`.
    openings = 0  # No game starts with random moves.
    move_help = "Type five whole numbers that add up to 100."

    def start(self, setup: str) -> State:
        return Battle()


def troops_in(move: str) -> list[int]:
    """Return the troops that a move sends to each field.

    A bot may send any text at all, and whatever is wrong with it must raise IllegalMove.
    """
    troops = [int(word) for word in move.split() if re.fullmatch("[0-9]{1,3}", word)]
    if not len(troops) == len(move.split()) == FIELDS or sum(troops) != TROOPS:
        raise IllegalMove(f"send {FIELDS} whole numbers that add up to {TROOPS}")
    return troops


class Battle(SimultaneousState):
    """A battle is one game in progress. It is over once both seats have moved."""

    def __init__(self) -> None:
        self.fields = [0, 0]  # The number of fields that each seat has taken.

    def movers(self) -> list[int]:
        """Return the seats that choose now."""
        return [0, 1]

    def random_move(self, seat: int, rng: Random) -> str:
        """Return a legal move, drawn with `rng`. Bots are sent one as an example."""
        cuts = sorted(rng.randint(0, TROOPS) for _ in range(FIELDS - 1))
        return " ".join(
            str(end - start) for start, end in zip([0, *cuts], [*cuts, TROOPS], strict=True)
        )

    def play(self, moves: dict[int, str]) -> dict[int, str]:
        """Judge both moves, make them, and return them as they should be recorded."""
        for first, second in zip(troops_in(moves[0]), troops_in(moves[1]), strict=True):
            if first > second:
                self.fields[0] += 1
            elif second > first:
                self.fields[1] += 1
        self.outcome = Outcome.from_points(self.fields, "battle")
        return moves

    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know, as text."""
        return {"fields": ",".join(map(str, self.fields))}

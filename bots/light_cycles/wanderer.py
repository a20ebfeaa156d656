"""A bot for light-cycles.

It moves to any free cell at random, and crashes only when there is none.
"""

from arena.games.light_cycles import Race
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    race = turn.state
    assert isinstance(race, Race)
    safe_moves = list(race.exits(race.heads[turn.seat]))
    return turn.rng.choice(safe_moves or turn.legal)


if __name__ == "__main__":
    run(choose)

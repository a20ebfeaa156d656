"""A bot for light-cycles. Goes anywhere that is free."""

from arena.games.light_cycles import Race
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    race = turn.state
    assert isinstance(race, Race)
    return turn.rng.choice(list(race.exits(race.heads[turn.seat])) or turn.legal)


if __name__ == "__main__":
    run(choose)

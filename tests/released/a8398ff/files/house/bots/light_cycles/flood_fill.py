"""A bot for light-cycles. Goes where it has the most room, and keeps to the walls."""

from arena.games.light_cycles import Race
from arena.sdk import Turn, run


def room(race: Race, start: tuple[int, int]) -> int:
    seen, edge = {start}, [start]
    while edge:
        new = set(race.exits(edge.pop()).values()) - seen
        seen |= new
        edge += new
    return len(seen)


def choose(turn: Turn) -> str:
    race = turn.state
    assert isinstance(race, Race)
    exits = race.exits(race.heads[turn.seat])
    moves = turn.rng.sample(list(exits), len(exits))  # Shuffled, so that ties vary.
    return max(
        moves,
        key=lambda move: (room(race, exits[move]), -len(race.exits(exits[move]))),
        default="n",
    )


if __name__ == "__main__":
    run(choose)

"""A bot for light-cycles.

It moves to the cell from which it can reach the most free cells. Among equals it takes the one with
the fewest exits, which keeps it along the walls and wastes the least room.
"""

from arena.games.light_cycles import Race
from arena.sdk import Turn, run


def room(race: Race, start: tuple[int, int]) -> int:
    """Count the free cells that can be reached from `start`, by a flood fill."""
    seen = {start}
    frontier = [start]
    while frontier:
        new_cells = set(race.exits(frontier.pop()).values()) - seen
        seen |= new_cells
        frontier += new_cells
    return len(seen)


def choose(turn: Turn) -> str:
    """Return the move that leads to the most room, and of those the one nearest to walls."""
    race = turn.state
    assert isinstance(race, Race)
    exits = race.exits(race.heads[turn.seat])
    moves = turn.rng.sample(list(exits), len(exits))  # Shuffling breaks ties at random.
    return max(
        moves,
        key=lambda move: (room(race, exits[move]), -len(race.exits(exits[move]))),
        default="n",  # With no exit, every move crashes.
    )


if __name__ == "__main__":
    run(choose)

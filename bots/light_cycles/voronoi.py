"""A bot for light-cycles.

Its territory is the cells that it can reach before any rival: its part of a Voronoi diagram. It
avoids dead ends and cells that a rival could enter at the same time. Among the other moves it takes
the one that leaves it the most territory, and then the one that keeps closest to the walls.
"""

from collections.abc import Iterable

from arena.games.light_cycles import Race
from arena.sdk import Turn, run

Cell = tuple[int, int]


def next_cells(race: Race, cells: Iterable[Cell]) -> set[Cell]:
    """Return the free cells that are one move from any of `cells`."""
    return {neighbour for cell in cells for neighbour in race.exits(cell).values()}


def territory_lead(race: Race, start: Cell, rival_starts: set[Cell]) -> int:
    """Return how many more cells this bot reaches first than its rivals do, at the same pace."""
    frontier = {start}
    rival_frontier = rival_starts - {start}
    seen = frontier | rival_frontier
    lead = 0
    while frontier or rival_frontier:
        lead += len(frontier - rival_frontier) - len(rival_frontier - frontier)
        frontier = next_cells(race, frontier) - seen
        rival_frontier = next_cells(race, rival_frontier) - seen
        seen |= frontier | rival_frontier
    return lead


def choose(turn: Turn) -> str:
    """Return the safe move that gives this rider the greatest lead in territory."""
    race = turn.state
    assert isinstance(race, Race)
    exits = race.exits(race.heads[turn.seat])
    rival_heads = [head for seat, head in race.heads.items() if seat != turn.seat]
    rival_exits = next_cells(race, rival_heads)

    def merit(move: str) -> tuple[bool, int, int]:
        """Rank a move by its safety, then by territory, then by how few exits its cell has."""
        cell = exits[move]
        is_safe = cell not in rival_exits and bool(race.exits(cell))
        return is_safe, territory_lead(race, cell, rival_exits), -len(race.exits(cell))

    moves = turn.rng.sample(list(exits), len(exits))  # Shuffling breaks ties at random.
    return max(moves, key=merit, default="n")  # With no exit, every move crashes.


if __name__ == "__main__":
    run(choose)

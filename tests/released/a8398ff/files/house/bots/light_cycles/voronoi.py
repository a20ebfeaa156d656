"""A bot for light-cycles. Claims the most cells that it can reach before any other."""

from arena.games.light_cycles import Race
from arena.sdk import Turn, run

Cell = tuple[int, int]


def territory(race: Race, start: Cell, rivals: set[Cell]) -> int:
    """Its cells less the rivals', when all spread at one pace. `rivals` are their next cells."""
    own, theirs = {start}, rivals - {start}
    seen, lead = own | theirs, 0
    while own or theirs:
        lead += len(own - theirs) - len(theirs - own)
        own, theirs = (
            {one for cell in edge for one in race.exits(cell).values()} - seen
            for edge in (own, theirs)
        )
        seen |= own | theirs
    return lead


def choose(turn: Turn) -> str:
    race = turn.state
    assert isinstance(race, Race)
    exits = race.exits(race.heads[turn.seat])
    others = [head for seat, head in race.heads.items() if seat != turn.seat]
    rivals = {cell for head in others for cell in race.exits(head).values()}

    def promise(move: str) -> tuple[bool, int, int]:
        cell = exits[move]
        is_safe = cell not in rivals and bool(race.exits(cell))
        return is_safe, territory(race, cell, rivals), -len(race.exits(cell))

    return max(turn.rng.sample(list(exits), len(exits)), key=promise, default="n")


if __name__ == "__main__":
    run(choose)

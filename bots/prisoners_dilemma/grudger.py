"""A bot for prisoners-dilemma.

It cooperates (c) until the opponent first defects (d), and then defects for the rest of the game.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "d" if "d" in turn.view["theirs"] else "c"


if __name__ == "__main__":
    run(choose)

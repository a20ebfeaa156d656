"""A bot for prisoners-dilemma.

Cooperates until the other has once defected.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "d" if "d" in turn.view["theirs"] else "c"


if __name__ == "__main__":
    run(choose)

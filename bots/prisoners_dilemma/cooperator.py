"""A bot for prisoners-dilemma.

It always cooperates (c).
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "c"


if __name__ == "__main__":
    run(choose)

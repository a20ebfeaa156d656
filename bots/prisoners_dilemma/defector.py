"""A bot for prisoners-dilemma.

It always defects (d).
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "d"


if __name__ == "__main__":
    run(choose)

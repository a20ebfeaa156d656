"""A bot for prisoners-dilemma.

Keeps its move when the other cooperates, and changes it when the other defects.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "c" if turn.view["mine"][-1:] == turn.view["theirs"][-1:] else "d"


if __name__ == "__main__":
    run(choose)

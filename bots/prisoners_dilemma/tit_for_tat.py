"""A bot for prisoners-dilemma.

Cooperates, and then copies the other's last move.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return turn.view["theirs"][-1:] or "c"


if __name__ == "__main__":
    run(choose)

"""A bot for prisoners-dilemma.

Tit for tat, but forgives one defection in three.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "d" if turn.view["theirs"][-1:] == "d" and turn.rng.random() > 1 / 3 else "c"


if __name__ == "__main__":
    run(choose)

"""A bot for prisoners-dilemma.

Cooperates and defects in turn.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return "cd"[len(turn.view["mine"]) % 2]


if __name__ == "__main__":
    run(choose)

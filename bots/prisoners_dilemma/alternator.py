"""A bot for prisoners-dilemma.

It cooperates (c) and defects (d) in turn, whatever the opponent does.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    moves_made = len(turn.view["mine"])
    return "c" if moves_made % 2 == 0 else "d"


if __name__ == "__main__":
    run(choose)

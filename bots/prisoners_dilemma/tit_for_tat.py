"""A bot for prisoners-dilemma.

It cooperates (c) on the first move, and from then on copies the opponent's last move.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    their_moves = turn.view["theirs"]
    return their_moves[-1] if their_moves else "c"


if __name__ == "__main__":
    run(choose)

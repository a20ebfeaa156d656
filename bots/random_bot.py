"""This bot plays any game by choosing a legal move at random."""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    return turn.random_move()


if __name__ == "__main__":
    run(choose)

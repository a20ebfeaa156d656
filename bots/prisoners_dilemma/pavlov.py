"""A bot for prisoners-dilemma.

It plays "win-stay, lose-shift". It starts by cooperating (c). It repeats its move if the opponent
cooperated, and changes it if the opponent defected (d). That comes to cooperating whenever the two
last moves were the same.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Cooperate at first and whenever both made the same last move. Otherwise defect."""
    return "c" if turn.view["mine"][-1:] == turn.view["theirs"][-1:] else "d"


if __name__ == "__main__":
    run(choose)

"""A bot for prisoners-dilemma.

It plays tit for tat: it cooperates (c), unless the opponent has just defected (d). But it forgives
one defection in three, so that two such bots do not punish each other for ever.
"""

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Copy the opponent's last move, but forgive one defection in three."""
    if turn.view["theirs"].endswith("d") and turn.rng.random() > 1 / 3:
        return "d"
    return "c"


if __name__ == "__main__":
    run(choose)

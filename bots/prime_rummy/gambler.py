"""This bot never looks at the pile: it always draws, and hopes.

It goes out when it can, and otherwise throws away its highest card.
"""

from arena.games.prime_rummy import value
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Never take from the pile. Go out if possible, or else discard the highest value."""
    if turn.view["phase"] != "discard":
        return "draw" if "draw" in turn.legal else "pass"
    # Each move ends with a card, as in discard:7H or out:7H.
    return max(turn.legal, key=lambda move: (move.startswith("out:"), value(move[-2:])))


if __name__ == "__main__":
    run(choose)

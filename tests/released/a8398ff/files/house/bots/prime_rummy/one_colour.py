"""Collects one colour, because a hand of one colour needs only one prime."""

from arena.games.prime_rummy import is_red, value
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    hand = turn.view["hand"].split(",")
    wants_red = 2 * sum(map(is_red, hand)) > len(hand)
    if turn.view["phase"] != "discard":
        top = turn.view["pile"].split(",")[-1]
        if "take" in turn.legal and is_red(top) == wants_red:
            return "take"
        return "draw" if "draw" in turn.legal else "pass"
    if outs := [move for move in turn.legal if move.startswith("out:")]:
        return outs[0]
    # The other colour goes first, and its face cards before all: left alone, they block.
    return min(turn.legal, key=lambda move: (is_red(move[-2:]) == wants_red, value(move[-2:])))


if __name__ == "__main__":
    run(choose)

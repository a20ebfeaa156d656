"""This bot collects one colour, because a hand of one colour needs only one prime total.

It goes for the colour of which it holds more. It takes that colour from the pile, throws the other
away, and goes out whenever it can.
"""

from arena.games.prime_rummy import is_red, value
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Collect the colour that most of the hand has, and go out as soon as possible."""
    hand = turn.view["hand"].split(",")
    wants_red = 2 * sum(map(is_red, hand)) > len(hand)
    if turn.view["phase"] != "discard":
        top = turn.view["pile"].split(",")[-1]
        if "take" in turn.legal and is_red(top) == wants_red:
            return "take"
        return "draw" if "draw" in turn.legal else "pass"
    if outs := [move for move in turn.legal if move.startswith("out:")]:
        return outs[0]
    # The other colour goes first, starting with its face cards. Left alone they would total 0,
    # which is not prime. Each move ends with a card, as in discard:7H.
    return min(turn.legal, key=lambda move: (is_red(move[-2:]) == wants_red, value(move[-2:])))


if __name__ == "__main__":
    run(choose)

"""This bot goes out whenever it can, but makes no plans.

It takes the top of the pile only when that card wins at once. Otherwise it draws, and discards at
random.
"""

from arena.games.prime_rummy import PrimeRummy
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Take from the pile only to go out. Go out if possible, or else discard at random."""
    game = turn.game
    assert isinstance(game, PrimeRummy)
    if turn.view["phase"] == "discard":
        outs = [move for move in turn.legal if move.startswith("out:")]
        return turn.rng.choice(outs or turn.legal)
    hand = turn.view["hand"].split(",")
    top = turn.view["pile"].split(",")[-1]
    if "take" in turn.legal and game.goes_out_with(hand, top):
        return "take"
    return "draw" if "draw" in turn.legal else "pass"


if __name__ == "__main__":
    run(choose)

"""Goes out whenever it can, takes the discard only when that wins, and discards at random."""

from arena.games.prime_rummy import PrimeRummy
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    game = turn.game
    assert isinstance(game, PrimeRummy)
    if turn.view["phase"] == "discard":
        outs = [move for move in turn.legal if move.startswith("out:")]
        return turn.rng.choice(outs or turn.legal)
    hand, top = turn.view["hand"].split(","), turn.view["pile"].split(",")[-1]
    if "take" in turn.legal and game.goes_out_with(hand, top):
        return "take"
    return "draw" if "draw" in turn.legal else "pass"


if __name__ == "__main__":
    run(choose)

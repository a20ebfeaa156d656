"""Never looks at the pile: always draws, throws its highest card, and hopes."""

from arena.games.prime_rummy import value
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    if turn.view["phase"] != "discard":
        return "draw" if "draw" in turn.legal else "pass"
    return max(turn.legal, key=lambda move: (move.startswith("out:"), value(move[-2:])))


if __name__ == "__main__":
    run(choose)

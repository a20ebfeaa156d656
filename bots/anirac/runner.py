"""This bot races to finish its own chain, and pays the opponent no attention.

It tries each move, and plays the one after which it needs the fewest discs.
"""

from arena.games.anirac import AniracState
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Return the move that leaves this bot needing the fewest discs for a chain."""
    state = turn.state
    assert isinstance(state, AniracState)

    def discs_still_needed(move: str) -> int:
        after = state.copy()
        after.play(move)
        return after.distance(turn.seat)

    moves = turn.rng.sample(turn.legal, len(turn.legal))  # Shuffling breaks ties at random.
    return min(moves, key=discs_still_needed)


if __name__ == "__main__":
    run(choose)

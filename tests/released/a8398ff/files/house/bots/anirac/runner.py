"""Races for its own chain, and pays the opponent no attention."""

from arena.games.anirac import AniracState
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    state = turn.state
    assert isinstance(state, AniracState)

    def discs_still_needed(move: str) -> int:
        after = state.copy()
        after.play(move)
        return after.distance(turn.seat)

    moves = turn.rng.sample(turn.legal, len(turn.legal))  # Shuffled, so that ties vary.
    return min(moves, key=discs_still_needed)


if __name__ == "__main__":
    run(choose)

"""This bot gets in the opponent's way, and only then minds its own chain.

It tries each move, and looks no further. It wins if it can. Otherwise it leaves the opponent
needing as many discs as possible, and among such moves it needs as few as possible itself.
"""

from arena.games.anirac import AniracState
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    """Return a winning move, or else the one that leaves the opponent furthest from a chain."""
    state = turn.state
    assert isinstance(state, AniracState)

    def merit(move: str) -> tuple[float, int, int]:
        """Rank a move by its result, then by the opponent's distance, then by this bot's."""
        after = state.copy()
        after.play(move)
        score = after.outcome.scores[turn.seat] if after.outcome else 0.5
        return score, after.distance(1 - turn.seat), -after.distance(turn.seat)

    moves = turn.rng.sample(turn.legal, len(turn.legal))  # Shuffling breaks ties at random.
    return max(moves, key=merit)


if __name__ == "__main__":
    run(choose)

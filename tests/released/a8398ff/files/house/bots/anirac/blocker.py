"""Gets in the way: makes the opponent's chain as long as it can, and only then minds its own."""

from arena.games.anirac import AniracState
from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    state = turn.state
    assert isinstance(state, AniracState)

    def merit(move: str) -> tuple[float, int, int]:
        after = state.copy()
        after.play(move)
        score = after.outcome.scores[turn.seat] if after.outcome else 0.5
        return score, after.distance(1 - turn.seat), -after.distance(turn.seat)

    moves = turn.rng.sample(turn.legal, len(turn.legal))  # Shuffled, so that ties vary.
    return max(moves, key=merit)


if __name__ == "__main__":
    run(choose)

"""The yardstick for Anirac bots: a full two-ply search on the difference of shortest paths."""

from arena.games.anirac import AniracState
from arena.sdk import Turn, run


def value(state: AniracState, seat: int, depth: int, floor: float) -> float:
    """For `seat`, whose opponent moves next. It stops early once it is no better than `floor`."""
    if state.outcome:
        return 2000 * state.outcome.scores[seat] - 1000
    if not depth:
        return state.distance(1 - seat) - state.distance(seat)
    worst = float("inf")
    for reply in state.legal_moves():
        after = state.copy()
        after.play(reply)
        if (worst := min(worst, value(after, seat, 0, floor))) <= floor:
            break
    return worst


def choose(turn: Turn) -> str:
    assert isinstance(turn.state, AniracState)
    best, floor = "", float("-inf")
    for move in turn.rng.sample(turn.legal, len(turn.legal)):
        after = turn.state.copy()
        after.play(move)
        if (worth := value(after, turn.seat, 1, floor)) > floor:
            best, floor = move, worth
    return best


if __name__ == "__main__":
    run(choose)

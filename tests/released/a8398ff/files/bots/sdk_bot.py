"""A bot that uses every name that the SDK has for the kinds of game, and says what it finds."""

from arena.games import SimultaneousState
from arena.sdk import Result, Turn, run


def at_light_cycles(turn):
    state = turn.state
    head = state.heads[turn.seat]
    assert len(turn.view["grid"].split("/")) == state.size and state.walls
    assert len(turn.view["heads"].split(";")) == len(turn.view["points"].split(",")) == turn.players
    assert not state.is_free(head)
    return f"head {head} exits {state.exits(head)}"


def at_the_dilemma(turn):
    return " ".join(f"{key} {turn.view[key]}" for key in ("mine", "theirs", "points"))


def first_move(state, seat, turn):
    if not turn.game.lists_moves:
        return state.random_move(seat, turn.rng)
    is_simultaneous = isinstance(state, SimultaneousState)
    return (state.legal_moves(seat) if is_simultaneous else state.legal_moves())[0]


def play_out(turn):
    """Each seat makes its first legal move until the game is over."""
    state = turn.sample().copy()
    while not state.outcome:
        if isinstance(state, SimultaneousState):
            state.play({seat: first_move(state, seat, turn) for seat in state.movers()})
        else:
            state.play(first_move(state, state.seat, turn))
    scores, ending = state.outcome
    assert (scores, ending) == (state.outcome.scores, state.outcome.ending)
    return f"{ending} {state.outcome.points} worth {turn.worth(state.outcome)}"


def choose(turn: Turn) -> str:
    turn.memory["turns"] = turn.memory.get("turns", 0) + 1
    found = [f"chances {','.join(turn.chances)}", f"increment {turn.increment}"]
    found.append(f"{turn.game.rank_by} {turn.game.plays_on}")
    if turn.game.name == "light-cycles":
        found.append(at_light_cycles(turn))
    elif turn.game.name == "prisoners-dilemma":
        found.append(at_the_dilemma(turn))
    if turn.can_search:
        found.append(play_out(turn))
    else:
        try:
            found.append(str(turn.state))
        except NotImplementedError:
            found.append("no search")
    turn.info("; ".join(found))
    return turn.random_move()


def finished(result: Result) -> None:
    print("learnt", result.seat, result.scores, result.points, result.history, result.memory)


run(choose, finished)

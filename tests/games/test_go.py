from random import Random

import pytest

from arena.games import IllegalMove
from arena.games.spec import GameChoice, load_game

boards = pytest.importorskip("sgfmill.boards", reason="needs sgfmill")
common = pytest.importorskip("sgfmill.common", reason="needs sgfmill")


def after(moves, size=5):
    """Return the position after `moves`, which blanks separate."""
    state = load_game(GameChoice("go").specify(None, {"size": str(size)})).start("")
    for move in moves.split():
        state.play(move)
    return state


@pytest.mark.parametrize(
    ("moves", "move", "size"),
    [
        ("a2 e5 b1", "a1", 5),  # Suicide.
        ("a2 b2 b1 c1 e5 a1", "b1", 5),  # Retaking a ko.
        ("a1 b2 a2 b1 a1 a2", "a1", 2),  # The position after the first move.
        ("", "i1", 19),
        ("", "f1", 5),
    ],
)
def test_what_is_no_move(moves, move, size):
    state = after(moves, size)
    assert move not in state.legal_moves()
    with pytest.raises(IllegalMove):
        state.play(move)


@pytest.mark.parametrize("size", [2, 3, 5, 9])
@pytest.mark.parametrize("seed", range(4))
def test_random_games_repeat_no_position_and_are_scored_as_sgfmill_does(size, seed):
    state = after("", size)
    board = boards.Board(size)
    rng = Random(seed)
    seen = {()}
    while not state.outcome:
        colour = "bw"[state.seat]
        move = state.play(rng.choice(state.legal_moves()))
        if point := common.move_from_vertex(move, size):
            board.play(*point, colour)
            assert board.get(*point) == colour
            position = tuple(board.list_occupied_points())
            assert position not in seen
            seen.add(position)
    assert state.lead() == board.area_score() - 7.5

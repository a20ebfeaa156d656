from random import Random

import pytest

from arena.games import IllegalMove
from arena.games.spec import GameChoice, load_game

chess = pytest.importorskip("chess", reason="needs the chess extra")


def after(setup, moves, **rules):
    """Return the position after `moves`, and those moves as the game spells them."""
    state = load_game(GameChoice("chess").specify(None, rules)).start(setup)
    return state, [state.play(move) for move in moves.split()]


@pytest.mark.parametrize(
    ("setup", "moves", "ending", "scores"),
    [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", "checkmate", (1, 0)),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2", "fifty-moves", (0.5, 0.5)),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "stalemate", (0.5, 0.5)),
        ("7k/8/8/8/8/8/r7/KB6 w - - 0 1", "a1a2", "insufficient-material", (0.5, 0.5)),
        ("", "e2e4" + " g8f6 g1f3 f6g8 f3g1" * 2, "repetition", (0.5, 0.5)),
    ],
)
def test_endings(setup, moves, ending, scores):
    outcome = after(setup, moves)[0].outcome
    assert (outcome.ending, tuple(outcome.scores)) == (ending, scores)


def test_a_capture_en_passant_that_was_possible_makes_another_position():
    moves = "e2e4 a7a6 e4e5 d7d5" + " g1f3 g8f6 f3g1 f6g8" * 2
    assert after("", moves)[0].outcome is None


def test_castling():
    setup = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
    assert after(setup, "e1g1 e8a8")[1] == ["e1g1", "e8c8"]
    state, played = after("1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 0 1", "g1b1", chess960="true")
    assert (played, state.view(0)["fen"].split()[0][-5:]) == (["g1b1"], "2KR3R")


@pytest.mark.parametrize("move", ["0000", "e2e5", "e4", "", "Q@e4"])
def test_what_is_no_move(move):
    with pytest.raises(IllegalMove):
        after("", "")[0].play(move)


@pytest.mark.parametrize("seed", range(10))
def test_random_games_end_when_the_library_says(seed):
    state, _ = after("", "")
    board = chess.Board()
    rng = Random(seed)
    while not state.outcome:
        board.push_uci(state.play(rng.choice(state.legal_moves())))
        is_over = board.is_game_over() or board.is_repetition() or board.is_fifty_moves()
        assert bool(state.outcome) == is_over

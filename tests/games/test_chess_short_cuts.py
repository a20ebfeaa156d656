"""Each short cut must agree with the `chess` package, all through random games."""

from functools import cache
from random import Random

import pytest

chess = pytest.importorskip("chess", reason="needs the chess extra")

from arena.games.chess import short_cuts  # noqa: E402

SETUPS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",  # Pins forbid captures en passant.
    "1n2k1n1/PP4PP/8/1Q3Q2/2q3q1/8/pp4pp/1N2K1N1 w - - 0 1",
    "1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBhb - 0 1",  # This is Chess960.
    "k7/p1K5/8/8/8/8/8/1R4B1 w - - 0 1",  # Black's one pawn is easily pinned or blocked.
]


@cache
def games_from(setup):
    """Return a board, and games from it whose players like the rarer kinds of move."""
    first, rng, games = chess.Board(setup, chess960="H" in setup), Random(1), []
    for _ in range(6):
        board = first.copy()
        while (legal := list(board.legal_moves)) and board.ply() < 60:
            rare = [move for move in legal if board.is_castling(move) or board.is_en_passant(move)]
            board.push(rng.choice(legal + rare * 20))
        games.append(board.move_stack)
    return first, games


@pytest.mark.parametrize("setup", SETUPS)
def test_notation(setup):
    first, games = games_from(setup)
    for moves in games:
        spelt = short_cuts.in_standard_notation(first, list(map(str, moves)))
        assert spelt == list(map(first.copy().san_and_push, moves))
    assert short_cuts.in_standard_notation(first, []) == []


@pytest.mark.parametrize("setup", SETUPS)
def test_legality(setup):
    first, games = games_from(setup)
    rng = Random(2)
    for moves in games:
        board = first.copy()
        for played in moves:
            board.push(played)
            assert short_cuts.has_legal_move(board) == any(board.legal_moves)
            tries = list(board.pseudo_legal_moves)
            for source in chess.SquareSet(board.occupied):
                target = (source + rng.choice([1, 7, 8, 9, 16, 17]) * rng.choice([1, -1])) % 64
                tries.append(chess.Move(source, target, rng.choice([None] * 5 + [chess.QUEEN])))
            for move in tries:
                assert short_cuts.is_legal(board, move) == board.is_legal(move)


@pytest.mark.parametrize(
    "setup",
    [
        "k7/1pK5/1N6/8/8/7p/8/R7 b - - 0 1",  # A pawn is free, but the king is mated.
        "k7/1pK5/8/2B5/8/8/8/7B b - - 0 1",  # The pawn is pinned.
    ],
)
def test_a_pawn_does_not_hide_a_mate_or_a_stalemate(setup):
    for board in (chess.Board(setup), chess.Board(setup).mirror()):
        assert not any(board.legal_moves) and not short_cuts.has_legal_move(board)

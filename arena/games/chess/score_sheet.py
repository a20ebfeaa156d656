"""This module goes quickly through a finished game, whose moves are known to be legal."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import chess

from arena.games.chess import display
from arena.games.chess.short_cuts import in_standard_notation, parse_uci
from arena.games.drawing import Drawing

_EMPTY_SQUARES = re.compile("1{2,}")


class ScoreSheet(NamedTuple):
    """A score sheet has a game's moves as players write them."""

    numbers: list[str]  # Each move's number, such as `12.` for White and `12...` for Black.
    moves: list[str]


def first_board(setup: str, is_chess960: bool) -> chess.Board:
    """Return the board on which a stored game started."""
    return chess.Board(setup or chess.STARTING_FEN, chess960=is_chess960)


def _numbers(board: chess.Board, count: int) -> list[str]:
    """Return the numbers of the next `count` moves."""
    plies = range(board.ply(), board.ply() + count)
    return [f"{ply // 2 + 1}{'...' if ply % 2 else '.'}" for ply in plies]


def score_sheet(board: chess.Board, moves: Sequence[str], notation: str = "san") -> ScoreSheet:
    """Return the UCI `moves` that follow `board` in the notation `san`, `lan` or `uci`."""
    numbers = _numbers(board, len(moves))
    if notation == "uci":
        return ScoreSheet(numbers, list(moves))
    if notation == "lan":
        return ScoreSheet(numbers, [_long_and_push(board, parse_uci(move)) for move in moves])
    return ScoreSheet(numbers, in_standard_notation(board, moves))


def _long_and_push(board: chess.Board, move: chess.Move) -> str:
    """Play a move, and return it in long notation. Engines' tools write that without a dash."""
    text = board.lan(move)
    board.push(move)
    return text if text.startswith("O") else text.replace("-", "")


def _play(board: chess.Board, move: str) -> tuple[str, Iterator[int]]:
    """Play a move, and return its standard notation and the squares that may have changed."""
    parsed, before = parse_uci(move), board.occupied
    san = board.san_and_push(parsed)
    # In Chess960, a king and a rook can castle by changing places.
    touched = chess.BB_SQUARES[parsed.from_square] | chess.BB_SQUARES[parsed.to_square]
    return san, chess.scan_forward(before ^ board.occupied | touched)


def illustrated(board: chess.Board, moves: Sequence[str]) -> tuple[ScoreSheet, list[Drawing]]:
    """Play `moves` on `board`. Return their score sheet, and a picture of every position."""
    sheet = ScoreSheet(_numbers(board, len(moves)), [])
    pieces = [display.piece_on(board, square) for square in chess.SQUARES]
    pictures = [display.draw(board)]
    for move in moves:
        san, changed = _play(board, move)
        for square in changed:
            pieces[square] = display.piece_on(board, square)
        sheet.moves.append(san)
        pictures.append(display.picture_of(board, pieces, is_check=san[-1] in "+#"))
    return sheet, pictures


def _letter_on(board: chess.Board, square: int) -> str:
    """Return FEN's letter for the piece on a square, or `1` for an empty one."""
    piece = board.piece_at(square)
    return piece.symbol() if piece else "1"


@lru_cache(maxsize=4096)
def _rank(letters: str) -> str:
    """Return one rank of a FEN, given a letter for each of its squares."""
    return _EMPTY_SQUARES.sub(lambda run: str(len(run[0])), letters)


def epd_positions(board: chess.Board, moves: Sequence[str]) -> Iterator[str]:
    """Yield the position before each move as EPD, with the two counters and that move.

    `Board.epd` looks at every square each time, and so takes several times as long.
    """
    letters = [_letter_on(board, square) for square in chess.SQUARES]
    castling = board.castling_shredder_fen if board.chess960 else board.castling_xfen
    for move in moves:
        squares = "".join(letters)
        ranks = "/".join([_rank(squares[first : first + 8]) for first in range(56, -8, -8)])
        passed = board.ep_square
        target = chess.SQUARE_NAMES[passed] if passed and board.has_legal_en_passant() else "-"
        position = (
            f"{ranks} {'w' if board.turn else 'b'} {castling()} {target}"
            f" hmvc {board.halfmove_clock}; fmvn {board.fullmove_number};"
        )
        san, changed = _play(board, move)
        for square in changed:
            letters[square] = _letter_on(board, square)
        yield f"{position} sm {san};"

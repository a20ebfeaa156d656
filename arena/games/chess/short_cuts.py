"""These functions answer the usual case quickly, and leave every other to the `chess` package.

They read the board's bitboards: whole numbers with one bit for each square.
"""

from collections.abc import Sequence
from functools import cache

import chess

parse_uci = cache(chess.Move.from_uci)  # Text that is no move raises, so the cache stays small.

# For each square, these are the squares on its rank, its file and its diagonals.
_LINES = [
    chess.BB_RANK_ATTACKS[square][0]
    | chess.BB_FILE_ATTACKS[square][0]
    | chess.BB_DIAG_ATTACKS[square][0]
    for square in chess.SQUARES
]
# For each type of piece, these are its letter and the name of the board's attribute for it.
_LETTERS = " PNBRQK"
_BITBOARDS = ("", "pawns", "knights", "bishops", "rooks", "queens", "kings")


def has_legal_move(board: chess.Board) -> bool:
    """Tell whether the side to move, which must have a king, has any move."""
    own = board.occupied_co[board.turn]
    king = (board.kings & own).bit_length() - 1
    pawns = board.pawns & own & ~_LINES[king]  # None of these can be pinned.
    can_advance = (pawns << 8 if board.turn else pawns >> 8) & ~board.occupied
    if can_advance and not board.attackers_mask(not board.turn, king):
        return True
    return next(board.generate_legal_moves(), None) is not None


def is_legal(board: chess.Board, move: chess.Move) -> bool:
    """Tell whether the side to move, which must have a king, may make `move`."""
    return _is_plainly_legal(board, move) or board.is_legal(move)


def _is_plainly_legal(board: chess.Board, move: chess.Move) -> bool:
    """Tell whether a move is an ordinary one that no check or pin can forbid."""
    source, target, colour = move.from_square, move.to_square, board.turn
    own, enemies = board.occupied_co[colour], board.occupied_co[not colour]
    if move.promotion or move.drop or not own >> source & 1:
        return False
    if board.pawns >> source & 1:
        ahead = (1 << source << 8 if colour else 1 << source >> 8) & ~board.occupied
        reach = (ahead | chess.BB_PAWN_ATTACKS[colour][source] & enemies) & ~chess.BB_BACKRANKS
    else:
        reach = board.attacks_mask(source) & ~own
    king = (board.kings & own).bit_length() - 1
    if not reach >> target & 1 or board.attackers_mask(not colour, king):
        return False
    if source == king:
        return not board.attackers_mask(not colour, target)
    # Only a piece on the line through this one and its king could pin it.
    return not chess.ray(king, source) & enemies & (board.bishops | board.rooks | board.queens)


def in_standard_notation(board: chess.Board, moves: Sequence[str]) -> list[str]:
    """Return the legal UCI `moves` that follow `board`, in standard algebraic notation."""
    board = board.copy(stack=False)
    parsed = list(map(parse_uci, moves))
    spelt = [_play_plain(board, move) or board.san_and_push(move) for move in parsed[:-1]]
    return spelt + [board.san(move) for move in parsed[-1:]]  # Only the last move can mate.


def _play_plain(board: chess.Board, move: chess.Move) -> str:
    """Play a legal move that does not mate, and return its notation, or do nothing and return "".

    Castling, promotions, captures en passant and moves that may be ambiguous are not played. The
    board's history, counters and castling rights are neglected, since no notation depends on them.
    """
    source, target, colour = move.from_square, move.to_square, board.turn
    source_bit, target_bit = 1 << source, 1 << target
    piece, captured = board.piece_type_at(source), board.piece_type_at(target)
    assert piece
    pieces: int = getattr(board, _BITBOARDS[piece])
    if piece == chess.PAWN:
        if move.promotion or target == board.ep_square:
            return ""
        text = chess.FILE_NAMES[source % 8] if captured else ""
    elif piece == chess.KING:
        if board.is_castling(move):
            return ""
        text = _LETTERS[piece]
    else:
        others = pieces & board.occupied_co[colour] & ~source_bit
        if others and others & board.attackers_mask(colour, target):
            return ""
        text = _LETTERS[piece]

    if captured:
        text += "x"
        setattr(board, _BITBOARDS[captured], getattr(board, _BITBOARDS[captured]) ^ target_bit)
        board.occupied_co[not colour] ^= target_bit
    setattr(board, _BITBOARDS[piece], pieces & ~source_bit | target_bit)
    board.occupied_co[colour] ^= source_bit | target_bit
    board.occupied = board.occupied & ~source_bit | target_bit
    board.promoted = chess.BB_EMPTY  # A stale mark could hide a king that steps on its square.
    is_double_step = piece == chess.PAWN and abs(target - source) == 16
    board.ep_square = (source + target) // 2 if is_double_step else None
    board.turn = not colour
    king = (board.kings & board.occupied_co[not colour]).bit_length() - 1
    return f"{text}{chess.SQUARE_NAMES[target]}{'+' if board.attackers_mask(colour, king) else ''}"

"""This module draws a chess position, from White's side."""

from functools import cache

import chess

from arena.games.drawing import Drawing

_SQUARE, _EDGE = 44, 18
_SIZE = 8 * _SQUARE + 2 * _EDGE
_GLYPHS = " ♟♞♝♜♛♚"  # The index is the `chess` package's type of piece.
_AS_TEXT = "\N{VARIATION SELECTOR-15}"  # This stops a phone from showing the pawn as an emoji.


def _corner(square: int) -> tuple[int, int]:
    """Return the x and y of a square's top left corner in the picture."""
    column = chess.square_file(square)
    row = 7 - chess.square_rank(square)
    return _EDGE + column * _SQUARE, _EDGE + row * _SQUARE


@cache
def _empty_board() -> str:
    """Return the SVG of the squares and their labels."""
    picture = Drawing(0, 0)
    picture.rect(0, 0, _SIZE, _SIZE, rx=8, fill="#4a3826")
    picture.rect(_EDGE, _EDGE, 8 * _SQUARE, 8 * _SQUARE, fill="#efdab7")
    for square in chess.SquareSet(chess.BB_DARK_SQUARES):
        picture.rect(*_corner(square), _SQUARE, _SQUARE, fill="#b48963")
    for line in range(8):
        middle = _EDGE + (line + 0.5) * _SQUARE
        picture.text(
            middle, _SIZE - _EDGE / 2, chess.FILE_NAMES[line], fill="#efdab7", font_size=12
        )
        picture.text(_EDGE / 2, middle, str(8 - line), fill="#efdab7", font_size=12)
    return "".join(picture.shapes)


@cache
def _piece(square: int, piece_type: int, is_white: bool) -> str:
    """Return the SVG of one piece on its square."""
    picture = Drawing(0, 0)
    x, y = _corner(square)
    colours = {"fill": "#fff", "stroke": "#1b1b1b"} if is_white else {"fill": "#1b1b1b"}
    glyph = _GLYPHS[piece_type] + _AS_TEXT
    picture.text(
        x + _SQUARE / 2,
        y + _SQUARE / 2,
        glyph,
        font_size=40,
        paint_order="stroke",
        stroke_width=2,
        **colours,
    )
    return picture.shapes[0]


def piece_on(board: chess.Board, square: int) -> str:
    """Return the SVG of the piece on a square, or "" if the square is empty."""
    if not (piece_type := board.piece_type_at(square)):
        return ""
    return _piece(square, piece_type, bool(board.occupied_co[chess.WHITE] >> square & 1))


@cache
def _mark(square: int, *, is_check: bool) -> str:
    """Return the SVG that marks a king in check, or else a square of the last move."""
    picture = Drawing(0, 0)
    if is_check:
        picture.rect(*_corner(square), _SQUARE, _SQUARE, rx=22, fill="#e5322d", opacity=0.6)
    else:
        picture.rect(*_corner(square), _SQUARE, _SQUARE, fill="#f5e342", opacity=0.5)
    return picture.shapes[0]


def picture_of(board: chess.Board, pieces: list[str], *, is_check: bool) -> Drawing:
    """Draw a position, given what `piece_on` returns for each of its squares."""
    picture = Drawing(_SIZE, _SIZE)
    shapes = picture.shapes = [_empty_board()]
    if board.move_stack:
        move = board.peek()
        shapes += _mark(move.from_square, is_check=False), _mark(move.to_square, is_check=False)
    if is_check and (king := board.king(board.turn)) is not None:
        shapes.append(_mark(king, is_check=True))
    shapes += filter(None, reversed(pieces))
    return picture


def draw(board: chess.Board) -> Drawing:
    """Draw a position, with the last move and any king in check marked."""
    pieces = [piece_on(board, square) for square in chess.SQUARES]
    return picture_of(board, pieces, is_check=board.is_check())

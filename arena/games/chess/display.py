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


def draw(board: chess.Board) -> Drawing:
    """Draw a position, with the last move and any king in check marked."""
    picture = Drawing(_SIZE, _SIZE)
    picture.shapes.append(_empty_board())
    if board.move_stack:
        move = board.peek()
        for square in (move.from_square, move.to_square):
            picture.rect(*_corner(square), _SQUARE, _SQUARE, fill="#f5e342", opacity=0.5)
    if board.is_check() and (king := board.king(board.turn)) is not None:
        picture.rect(*_corner(king), _SQUARE, _SQUARE, rx=22, fill="#e5322d", opacity=0.6)
    picture.shapes += [
        _piece(square, piece.piece_type, piece.color) for square, piece in board.piece_map().items()
    ]
    return picture

"""A chess position as a picture, from White's side."""

from functools import cache

import chess

from arena.games.drawing import Drawing

_SQUARE, _EDGE = 44, 18
_SIZE = 8 * _SQUARE + 2 * _EDGE
_GLYPHS = " ♟♞♝♜♛♚"
_AS_TEXT = "\N{VARIATION SELECTOR-15}"  # Or a phone would show the pawn as an emoji.


def _corner(square: int) -> tuple[int, int]:
    return _EDGE + chess.square_file(square) * _SQUARE, _EDGE + (
        7 - chess.square_rank(square)
    ) * _SQUARE


@cache
def _board() -> tuple[str, ...]:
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
    return ("".join(picture.shapes),)


@cache
def _piece(square: int, kind: int, is_white: bool) -> str:
    picture, (x, y) = Drawing(0, 0), _corner(square)
    colours = {"fill": "#fff", "stroke": "#1b1b1b"} if is_white else {"fill": "#1b1b1b"}
    glyph = _GLYPHS[kind] + _AS_TEXT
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
    picture = Drawing(_SIZE, _SIZE)
    picture.shapes += _board()
    for move in board.move_stack[-1:]:
        for square in (move.from_square, move.to_square):
            picture.rect(*_corner(square), _SQUARE, _SQUARE, fill="#f5e342", opacity=0.5)
    if board.is_check() and (king := board.king(board.turn)) is not None:
        picture.rect(*_corner(king), _SQUARE, _SQUARE, rx=22, fill="#e5322d", opacity=0.6)
    picture.shapes += [
        _piece(square, one.piece_type, one.color) for square, one in board.piece_map().items()
    ]
    return picture

"""This module draws a Go position."""

from functools import cache

from arena.games.drawing import Drawing
from arena.games.go.board import COLUMNS, GoBoard

_STEP, _EDGE, _CAPTION = 26, 36, 16
_COLOURS = ("#161616", "#fbfbf7")
_INK = "#3a2b12"


def _centre(board: GoBoard, point: int) -> tuple[int, int]:
    """Return the x and y of a point in the picture."""
    column, row = board.places[point]
    return _EDGE + column * _STEP, _EDGE + (board.size - 1 - row) * _STEP


def _star_points(size: int) -> set[tuple[int, int]]:
    """Return the column and the row of each point that is marked with a dot."""
    middle = [size // 2] if size % 2 else []
    inset = 3 if size > 11 else 2
    lines = [inset, size - 1 - inset] if size > 6 else []
    if size > 13:
        lines += middle
    return {(x, y) for x in lines for y in lines} | {(x, x) for x in middle}


@cache
def _grid(board: GoBoard) -> str:
    """Return the SVG of the empty board, with its labels and star points."""
    picture = Drawing(0, 0)
    size = board.size
    end = _EDGE + (size - 1) * _STEP
    picture.rect(0, 0, end + _EDGE, end + _EDGE + _CAPTION, rx=8, fill="#dfb56b")
    for line in range(size):
        at = _EDGE + line * _STEP
        picture.line([(_EDGE, at), (end, at)], stroke=_INK)
        picture.line([(at, _EDGE), (at, end)], stroke=_INK)
        picture.text(at, 12, COLUMNS[line], fill=_INK, font_size=12)
        picture.text(12, at, str(size - line), fill=_INK, font_size=12)
    for x, y in _star_points(size):
        picture.circle(_EDGE + x * _STEP, _EDGE + y * _STEP, 3, fill=_INK)
    return "".join(picture.shapes)


@cache
def _stone(board: GoBoard, point: int, seat: int) -> str:
    """Return the SVG of one stone."""
    picture = Drawing(0, 0)
    picture.circle(*_centre(board, point), 12.3, fill=_COLOURS[seat], stroke="#222")
    return picture.shapes[0]


def draw(
    board: GoBoard, stones: tuple[int, int], last: int | None, areas: tuple[int, int], caption: str
) -> Drawing:
    """Draw each seat's stones, with a ring on the `last` move and a caption below.

    A square marks each point of a seat's area that holds no stone of its own.
    """
    width = 2 * _EDGE + (board.size - 1) * _STEP
    picture = Drawing(width, width + _CAPTION)
    picture.shapes.append(_grid(board))
    for seat in (0, 1):
        picture.shapes += [
            _stone(board, point, seat) for point in board.places if point & stones[seat]
        ]
    for seat in (0, 1):
        gained = areas[seat] & ~stones[seat]
        for point in board.places:
            if point & gained:
                x, y = _centre(board, point)
                picture.rect(x - 5, y - 5, 10, 10, fill=_COLOURS[seat])
    if last:
        picture.circle(*_centre(board, last), 5, fill="none", stroke="#e5322d", stroke_width=2.5)
    picture.text(width / 2, width - 2, caption, fill=_INK, font_size=13)
    return picture

"""This module draws a race of light cycles."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from arena.games.drawing import Drawing

Cell = tuple[int, int]  # The x from the left, and the y from the top.
_CELL, _EDGE = 20, 10
_COLOURS = {"0": "#3b9cff", "1": "#ff9a2e", "2": "#3ecf7a", "3": "#f56cc0", "#": "#77808e"}


def _centre(x: float, y: float) -> tuple[float, float]:
    """Return where the centre of the cell at `x`, `y` is in the picture."""
    return _EDGE + (x + 0.5) * _CELL, _EDGE + (y + 0.5) * _CELL


def draw(
    size: int,
    walls: Mapping[Cell, str],
    heads: Mapping[int, Cell],
    crashes: Iterable[tuple[int, Cell, Cell]],
) -> Drawing:
    """Draw the walls, a dot on each moving cycle, and a cross for each crash.

    A crash has its seat, the cell that it left, and the cell that it aimed for.
    """
    picture = Drawing(size * _CELL + 2 * _EDGE, size * _CELL + 2 * _EDGE)
    picture.rect(0, 0, picture.width, picture.height, rx=8, fill=_COLOURS["#"])
    picture.rect(_EDGE, _EDGE, size * _CELL, size * _CELL, fill="#11161f")
    picture.shapes += [_wall(cell, mark) for cell, mark in walls.items()]
    for head in heads.values():
        picture.circle(*_centre(*head), 5, fill="white")
    for seat, (x, y), (aim_x, aim_y) in crashes:
        across, down = _centre((x + aim_x) / 2, (y + aim_y) / 2)
        picture.circle(across, down, 8, fill="white", stroke=_COLOURS[str(seat)], stroke_width=2)
        for slope in (-4, 4):
            picture.line(
                [(across - 4, down - slope), (across + 4, down + slope)],
                stroke="#c4161c",
                stroke_width=2,
            )
    return picture


@lru_cache(maxsize=8192)
def _wall(cell: Cell, mark: str) -> str:
    """Return the SVG of one cell of wall, whose `mark` is `#` or the seat that left it."""
    picture = Drawing(0, 0)
    x, y = _centre(*cell)
    picture.rect(x - 9, y - 9, 18, 18, rx=1 if mark == "#" else 4, fill=_COLOURS[mark])
    return picture.shapes[0]

"""This module draws a game of the prisoner's dilemma, as a pair of squares for each turn."""

from collections.abc import Container, Sequence
from functools import lru_cache
from math import ceil

from arena.games.drawing import Drawing

_ACROSS, _MOST_ROWS = 25, 8
_STEP, _ROW, _TOP = 16, 40, 76
_WIDTH = _ACROSS * _STEP + 22
_COLOURS = {"c": "#3b8fe0", "d": "#f08a2c"}


def draw(
    moves: Sequence[str], points: Sequence[int], noise: Container[tuple[int, int]], turns: int
) -> Drawing:
    """Draw each seat's `moves` and `points`, in a picture that is sized for `turns` turns.

    Each `(turn, seat)` in `noise` is outlined. A long game shows only its latest page of turns.
    """
    rows = min(_MOST_ROWS, ceil(turns / _ACROSS))
    picture = Drawing(_WIDTH, _TOP + rows * _ROW + 4)
    picture.rect(0, 0, _WIDTH, picture.height, rx=10, fill="#1d2430")
    ink = {"font_size": 14, "text_anchor": "start", "fill": "#f4f7f2"}
    for seat, row in enumerate(("upper row", "lower row")):
        picture.text(12, 18 + 20 * seat, f"Seat {seat}, {row}", **ink)
        picture.text(
            _WIDTH - 12, 18 + 20 * seat, f"{points[seat]} points", **ink | {"text_anchor": "end"}
        )
    for x, word, colour in ((12, "cooperates", _COLOURS["c"]), (112, "defects", _COLOURS["d"])):
        picture.text(x, 60, word, **ink | {"fill": colour})
    if noise:
        picture.text(190, 60, "outlined: turned by noise", **ink)
    played = len(moves[0])
    turns_on_page = rows * _ACROSS
    first = max(0, played - 1) // turns_on_page * turns_on_page
    picture.shapes += [
        _square(turn - first, seat, moves[seat][turn], (turn, seat) in noise)
        for turn in range(first, played)
        for seat in (0, 1)
    ]
    return picture


@lru_cache(maxsize=2048)
def _square(turn_on_page: int, seat: int, move: str, is_noise: bool) -> str:
    """Return the SVG of one move: round for cooperating, and square for defecting."""
    picture = Drawing(0, 0)
    row, column = divmod(turn_on_page, _ACROSS)
    outline = {"stroke": "white", "stroke_width": 2} if is_noise else {}
    x, y = 12 + column * _STEP, _TOP + row * _ROW + seat * _STEP
    picture.rect(x, y, 14, 14, rx=7 if move == "c" else 1, fill=_COLOURS[move], **outline)
    return picture.shapes[0]

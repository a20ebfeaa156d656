"""This module shows an Anirac position as a picture and as text."""

from functools import cache

from arena.games.anirac.board import BLACK, WHITE, Board
from arena.games.drawing import Drawing

_CELL = 40
_MARGIN = 36
_DISCS = ("#16181d", "#f7f7f2")  # The fill of each colour's discs.
_MARK = "#ffb020"  # The colour that marks the last move.


def draw(board: Board, discs: tuple[int, int], changed: int, winner: int | None) -> Drawing:
    """Draw each colour's discs, with the `changed` squares marked, and any winner's chain."""
    side = board.size * _CELL + 2 * _MARGIN
    picture = Drawing(side, side)
    picture.shapes.append(_empty_board(board))
    for colour, squares in enumerate(discs):
        picture.shapes += [_disc(board, square, colour) for square in board.squares(squares)]
    picture.shapes.append(_last_move(board, changed))
    if winner is not None:
        chain = [_centre(board, square) for square in _chain(board, winner, discs[winner])]
        picture.line(
            chain, stroke="#e5484d", stroke_width=6, stroke_linecap="round", stroke_linejoin="round"
        )
    return picture


def _centre(board: Board, square: int) -> tuple[int, int]:
    """Return the x and y of a square's centre in the picture."""
    rank, file = divmod(square, board.size)
    middle = _MARGIN + _CELL // 2
    return middle + file * _CELL, middle + (board.size - 1 - rank) * _CELL


@cache
def _disc(board: Board, square: int, colour: int) -> str:
    """Return the SVG of one disc."""
    picture = Drawing(0, 0)
    picture.circle(*_centre(board, square), 16, fill=_DISCS[colour], stroke="#0b2e1f")
    return picture.shapes[0]


@cache
def _last_move(board: Board, changed: int) -> str:
    """Return the SVG that rings the `changed` squares, and joins the two of a flip."""
    picture = Drawing(0, 0)
    marked = [_centre(board, square) for square in board.squares(changed)]
    for x, y in marked:
        picture.circle(x, y, 17, fill="none", stroke=_MARK, stroke_width=3.5)
    if len(marked) == 2:
        picture.line(marked, stroke=_MARK, stroke_width=4, stroke_dasharray="5 3")
    return "".join(picture.shapes)


@cache
def _empty_board(board: Board) -> str:
    """Return the SVG of the board, with its coloured edges, its grid and its labels."""
    span = board.size * _CELL
    near = _MARGIN
    far = _MARGIN + span
    picture = Drawing(0, 0)
    picture.rect(0, 0, far + near, far + near, rx=10, fill="#b9a47e")
    picture.rect(near, near, span, span, fill="#2f8560")
    for edge in (near - 10, far):
        picture.rect(near, edge, span, 10, fill=_DISCS[BLACK])
        picture.rect(edge, near, 10, span, fill=_DISCS[WHITE])
    for number in range(board.size):
        at = near + number * _CELL
        if number:
            picture.line([(at, near), (at, far)], stroke="#1f5f43")
            picture.line([(near, at), (far, at)], stroke="#1f5f43")
        picture.text(at + 20, far + 22, chr(97 + number), font_size=14, fill="#241c0c")
        picture.text(near - 23, at + 20, str(board.size - number), font_size=14, fill="#241c0c")
    return "".join(picture.shapes)


def _chain(board: Board, colour: int, discs: int) -> list[int]:
    """Return the squares of a shortest chain that joins a colour's edges, in order."""
    start, goal = board.edges[colour]
    layers = [discs & start]
    while not layers[-1] & goal:
        layers.append(board.spread(layers[-1]) & discs)
    chain = []
    for layer in reversed(layers):
        chain.append(next(board.squares(layer & goal)))
        goal = board.spread(1 << chain[-1])
    return chain


def describe(board: Board, discs: tuple[int, int], changed: int) -> str:
    """Return the board as text, with the `changed` squares in brackets."""

    def cell(square: int) -> str:
        """Return the three characters for a square, with brackets if it has just changed."""
        if discs[BLACK] >> square & 1:
            mark = "B"
        elif discs[WHITE] >> square & 1:
            mark = "W"
        else:
            mark = "."
        return f"({mark})" if changed >> square & 1 else f" {mark} "

    size = board.size
    files = "    " + "  ".join(chr(97 + file) for file in range(size))
    ranks = [
        f"{rank + 1:2} " + "".join(cell(rank * size + file) for file in range(size)).rstrip()
        for rank in reversed(range(size))
    ]
    return "\n".join([files, *ranks, files, "B joins top and bottom; W joins left and right."])

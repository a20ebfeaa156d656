"""This module prints text in aligned columns."""

from collections.abc import Sequence

from rich.cells import cell_len

from arena.cli.output import show
from arena.common.text import one_line


def show_table(rows: Sequence[Sequence[str]], names: Sequence[int]) -> None:
    """Print rows of cells in columns that are as wide as they need, so that nothing is cut.

    `names` holds the numbers of the columns that align to the left. The rest align to the right.
    """
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padding = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [
            cell + blanks if column in names else blanks + cell
            for column, (cell, blanks) in enumerate(zip(row, padding, strict=True))
        ]
        show("  " + "  ".join(cells).rstrip())

"""This matrix algebra saves memory when there are thousands of bots, and each has met few."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.stats.rounds import Floats, Ints, add_up

_ROWS_AT_ONCE = 128
_PIVOTS_AT_ONCE = 512


class Sparse(NamedTuple):
    """A sparse matrix in coordinate form. Entries at the same row and column add up."""

    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def join(cls, *parts: "Sparse") -> "Sparse":
        """Return the sum of the matrices `parts`."""
        return cls(
            rows=np.concatenate([part.rows for part in parts]),
            columns=np.concatenate([part.columns for part in parts]),
            values=np.concatenate([part.values for part in parts]),
        )

    @classmethod
    def laplacian(cls, first: Ints, second: Ints, weights: Floats) -> "Sparse":
        """Return the Laplacian of the graph whose edge `n` joins `first[n]` and `second[n]`.

        An edge adds its weight to the diagonal at both ends, and subtracts it between them.
        """
        return cls(
            rows=np.concatenate([first, second, first, second]),
            columns=np.concatenate([first, second, second, first]),
            values=np.concatenate([weights, weights, -weights, -weights]),
        )

    def diagonal(self, size: int) -> Floats:
        """Return the diagonal, given that the matrix is `size` by `size`."""
        return add_up(self.rows, self.values * (self.rows == self.columns), size)

    def dense(self, size: int) -> Floats:
        """Return the matrix as an ordinary array of `size` by `size`."""
        return add_up(self.rows * size + self.columns, self.values, size**2).reshape(size, size)

    def times(self, matrix: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Yield the product `self @ matrix` in blocks, each as its row numbers and its rows.

        Rows in which this matrix has no entry are left out.
        """
        by_row = np.argsort(self.rows, kind="stable")
        row_numbers, row_starts = np.unique(self.rows[by_row], return_index=True)
        blocks = np.split(by_row, row_starts[_ROWS_AT_ONCE::_ROWS_AT_ONCE])
        for number, entries in enumerate(blocks):
            rows = row_numbers[number * _ROWS_AT_ONCE : (number + 1) * _ROWS_AT_ONCE]
            used_columns, columns = np.unique(self.columns[entries], return_inverse=True)
            if 4 * len(used_columns) < len(matrix):  # It pays to copy just the rows that matter.
                right = matrix[used_columns]
            else:
                right = matrix
                columns = self.columns[entries]
            cells = np.searchsorted(rows, self.rows[entries]) * len(right) + columns
            left = np.bincount(cells, self.values[entries], len(rows) * len(right))
            yield rows, left.reshape(len(rows), len(right)) @ right


def invert_in_place(matrix: Floats) -> None:
    """Replace a symmetric positive definite matrix with its inverse.

    This is the sweep operator, applied a block at a time. `np.linalg.inv` would need three copies
    of the matrix.
    """
    starts = range(0, len(matrix), _PIVOTS_AT_ONCE)
    blocks = [slice(start, start + _PIVOTS_AT_ONCE) for start in starts]
    for pivot in blocks:  # Only the lower triangle is kept up to date.
        column = np.concatenate([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
        inverse = np.linalg.inv(column[pivot])
        scaled = column @ inverse
        for rows in blocks:
            if rows != pivot:
                matrix[rows, : rows.stop] -= scaled[rows] @ column[: rows.stop].T
        scaled[pivot] = -inverse
        matrix[pivot, : pivot.start] = scaled[: pivot.start].T
        matrix[pivot.start :, pivot] = scaled[pivot.start :]
    for rows in blocks:
        matrix[: rows.start, rows] = matrix[rows, : rows.start].T
    matrix *= -1  # Sweeping every pivot leaves minus the inverse.

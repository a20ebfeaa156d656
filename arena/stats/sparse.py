"""Bot-by-bot matrices for thousands of bots, each of which has met few others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.stats.rounds import Floats, Ints, add_up

_ROWS_AT_ONCE = 128
_PIVOTS_AT_ONCE = 512


class Sparse(NamedTuple):
    """Entries at the same row and column add up."""

    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def join(cls, *parts: "Sparse") -> "Sparse":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def laplacian(cls, one: Ints, other: Ints, weights: Floats) -> "Sparse":
        rows, columns = np.concatenate([one, other] * 2), np.concatenate([one, other, other, one])
        return cls(rows, columns, np.concatenate([weights, weights, -weights, -weights]))

    def diagonal(self, size: int) -> Floats:
        return add_up(self.rows, self.values * (self.rows == self.columns), size)

    def dense(self, size: int) -> Floats:
        return add_up(self.rows * size + self.columns, self.values, size**2).reshape(size, size)

    def times(self, matrix: Floats) -> Iterator[tuple[Ints, Floats]]:
        """The rows of `self @ matrix` that have entries, a few at a time, with their numbers."""
        order = np.argsort(self.rows, kind="stable")
        numbers, starts = np.unique(self.rows[order], return_index=True)
        for first, entries in enumerate(np.split(order, starts[_ROWS_AT_ONCE::_ROWS_AT_ONCE])):
            rows = numbers[first * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE]
            used, columns = np.unique(self.columns[entries], return_inverse=True)
            few = 4 * len(used) < len(matrix)  # Then it pays to copy just the rows that matter.
            columns, part = (columns, matrix[used]) if few else (self.columns[entries], matrix)
            cells = np.searchsorted(rows, self.rows[entries]) * len(part) + columns
            block = np.bincount(cells, self.values[entries], len(rows) * len(part))
            yield rows, block.reshape(len(rows), len(part)) @ part


def invert_in_place(matrix: Floats) -> None:
    """Of a positive definite matrix, by sweeping blocks. numpy's own would need three copies."""
    blocks = [slice(at, at + _PIVOTS_AT_ONCE) for at in range(0, len(matrix), _PIVOTS_AT_ONCE)]
    for pivot in blocks:  # Only the lower triangle is kept up to date.
        column = np.concatenate([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
        inverse = np.linalg.inv(column[pivot])
        scaled = column @ inverse
        for rows in blocks:
            if rows != pivot:
                matrix[rows, : rows.stop] -= scaled[rows] @ column[: rows.stop].T
        scaled[pivot] = -inverse
        matrix[pivot, : pivot.start], matrix[pivot.start :, pivot] = (
            scaled[: pivot.start].T,
            scaled[pivot.start :],
        )
    for rows in blocks:
        matrix[: rows.start, rows] = matrix[rows, : rows.start].T
    matrix *= -1

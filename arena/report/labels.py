"""This module places the labels of a plot's points, so that they cover as little as they can.

All lengths are in points, from the lower left corner of the axes.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

FONT_SIZE = 10
_LETTER_WIDTH = 6.0  # The browser chooses the font, so this is only a generous guess.
_LINE_HEIGHT = 13
_BESIDE = 7
_SHIFTS = sorted(range(-8, 9), key=abs)  # How many lines a label may move up or down.


class Point(NamedTuple):
    """A point has a label, and a vertical bar from `low` to `high`."""

    label: str
    x: float
    y: float
    low: float
    high: float


class _Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def meets(self, other: "_Box") -> bool:
        is_level = self.bottom < other.top and other.bottom < self.top
        return is_level and self.left < other.right and other.left < self.right


def label_offsets(points: Sequence[Point], width: float, height: float) -> list[tuple[int, int]]:
    """Return the step from each point to the near end of its label, in axes of this size."""
    bars = [_Box(point.x - 2, point.x + 2, point.low, point.high) for point in points]
    taken = [_Box(point.x - 4, point.x + 4, point.y - 4, point.y + 4) for point in points]
    steps = [(side * _BESIDE, lines * _LINE_HEIGHT) for lines in _SHIFTS for side in (1, -1)]

    def cost(box: _Box, step: tuple[int, int]) -> float:
        is_outside = box.left < 0 or box.right > width or box.bottom < 0 or box.top > height
        clashes = is_outside + sum(map(box.meets, taken))
        return 100 * clashes + 1.5 * sum(map(box.meets, bars)) + abs(step[1]) / _LINE_HEIGHT

    offsets = []
    for point in points:
        boxes = {step: _box_of(point, *step) for step in steps}
        offsets.append(min(steps, key=lambda step: cost(boxes[step], step)))
        taken.append(boxes[offsets[-1]])
    return offsets


def _box_of(point: Point, right: int, up: int) -> _Box:
    """Return the room that a point's label takes if it starts so far to the right and up."""
    length, middle = _LETTER_WIDTH * cell_len(point.label), point.y + up
    left = point.x + right - (length if right < 0 else 0)
    return _Box(left, left + length, middle - _LINE_HEIGHT / 2, middle + _LINE_HEIGHT / 2)

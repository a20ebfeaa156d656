"""A league that is given as a Python mapping becomes the tree of text that its file would give."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from datetime import datetime
from numbers import Number

from arena.common.document import MAX_DEPTH, MAX_VALUES, Node
from arena.common.errors import ArenaError
from arena.common.fields import GatheredMistakes

_Place = tuple[str | int, ...]  # The keys and indices that lead to a value.


def plain(value: object) -> object:
    """Return a tuple, an array, a set or an iterator as a list, and any other value as it is."""
    if getattr(value, "ndim", None) == 0:  # An array of one number claims to be iterable.
        return value
    if isinstance(value, Set):
        return sorted(value, key=str)  # A set's own order changes from one process to the next.
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return value


def as_text(value: object) -> str:
    """Return a single Python value as a user would type it. Raise ValueError if nobody could."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if getattr(value, "ndim", None) == 0:  # This is a numpy scalar, whose `item()` adds digits.
        return str(value).lower() if str(getattr(value, "dtype", "")) == "bool" else str(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | Number | datetime):
        return str(value)
    if callable(value):
        name = getattr(value, "__name__", type(value).__name__)
        raise ValueError(
            f"`{name}` exists only in this Python process, and bots and games run in others;"
            " save its code in a file, as `%%writefile` does in a notebook, and give the path"
        )
    raise ValueError(
        f"expected text, a number or a path, not a value of type {type(value).__name__}"
    )


class MappingMistakes(GatheredMistakes):
    """This gathers a mapping's mistakes, and names each one's place as in `divisions[0].time`.

    A mapping has no lines, so the `line` of each of its nodes is the number of its place.
    """

    def __init__(self, mapping: Mapping[str, object]) -> None:
        super().__init__()
        self._mapping = mapping
        self._places: list[_Place] = []

    def read_tree(self) -> Node:
        """Return the mapping's tree. Raise ArenaError if a value cannot be written as text."""
        root = self._node(self._mapping, ())
        self.raise_if_any()  # A reader would report each refused value again, as a missing one.
        return root

    def _node(self, value: object, place: _Place) -> Node:
        """Return the node of the value at `place`, with the nodes of all that it holds."""
        line = len(self._places)
        self._places.append(place)
        if len(place) > MAX_DEPTH:
            raise ArenaError(f"{place[0]}: it is nested more than {MAX_DEPTH} levels deep")
        if line >= MAX_VALUES:
            raise ArenaError(f"the league is over the limit of {MAX_VALUES:,} values")
        value = plain(value)
        if isinstance(value, Mapping):
            nodes = {str(key): self._node(item, (*place, str(key))) for key, item in value.items()}
            key_lines = {key: node.line for key, node in nodes.items()}
            return Node(line=line, value=nodes, key_lines=key_lines)
        if isinstance(value, list):
            items = [self._node(item, (*place, index)) for index, item in enumerate(value)]
            return Node(line=line, value=items)
        try:
            return Node(line=line, value="" if value is None else as_text(value), quoted=True)
        except ValueError as error:
            self.add(line, str(error))
            return Node(line=line, value="")

    def _describe(self, line: int, cause: str) -> str:
        """Put a mistake's place before its cause, and reword what is true only of a file."""
        for key in self._places[line]:
            cause = cause.removeprefix(f"{key}: ")
        cause = re.sub(
            r"\(see line (\d+)\)", lambda see: f"(see {self._spell(int(see[1]))})", cause
        )
        cause = cause.replace("relative to the league file", "relative to the current folder")
        return f"{self._spell(line)}: {cause}" if self._places[line] else cause

    def _spell(self, line: int) -> str:
        """Return the place with this number, as in `divisions[0].time`."""
        steps = (
            f"[{step}]" if isinstance(step, int) else f".{step}" for step in self._places[line]
        )
        return "".join(steps).removeprefix(".")

"""Reading typed values from a document's mappings, and gathering every mistake on the way."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.common.text import counted, nearest, shorten, unknown
from arena.config.document import Node, Unreadable, read_document

T = TypeVar("T")
D = TypeVar("D")

_MAX_SHOWN = 50
_MAX_NAME = 100


class Mistakes:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._found: dict[tuple[int, str], None] = {}

    def read(self) -> Node:
        try:
            root, mistakes = read_document(self.path)
        except Unreadable as error:
            place = f"{self.path}:{error.line}" if error.line else self.path
            raise ArenaError(f"{place}: {error.cause}") from None
        for line, cause in mistakes:
            self.add(line, cause)
        return root

    def add(self, line: int, cause: str) -> None:
        self._found[line, cause] = None
        if len(self._found) >= _MAX_SHOWN:
            self.raise_if_any(f"\nstopped after {counted(_MAX_SHOWN, 'mistake')}")

    def raise_if_any(self, ending: str = "") -> None:
        if self._found:
            lines = [f"{self.path}:{line}: {cause}" for line, cause in sorted(self._found)]
            raise ArenaError("\n".join(lines) + ending)


class Fields:
    """One mapping. A key that is absent, empty or wrong reads as its default."""

    def __init__(
        self,
        node: Node,
        what: str,
        keys: Collection[str] | None,
        mistakes: Mistakes,
        inherited: dict[str, Node] | None = None,
    ) -> None:
        self.line = node.line
        self.mistakes = mistakes
        self.key_lines = node.key_lines
        self.is_mapping = isinstance(node.value, dict)
        self.given = node.value if isinstance(node.value, dict) else {}
        self.misspelt: set[str | None] = set()  # Keys that an unknown key probably meant.
        if not self.is_mapping:
            mistakes.add(node.line, f"{what} must be `key: value` pairs, not {describe(node)}")
        for key, value in self.given.items():
            if keys is not None and key not in keys:
                # A key may exist only to hold an anchor, unless it looks much like a real one.
                holder = value.anchored and not nearest(key, keys, likeness=0.8)
                if not holder and not key.startswith("x-"):
                    self.misspelt.add(nearest(key, keys))
                    mistakes.add(node.key_lines[key], unknown("key", key, keys))
        self.nodes = (inherited or {}) | {
            key: value
            for key, value in self.given.items()
            if not value.is_empty or (key in ("name", "label") and value.value)
        }

    def require(self, key: str, advice: str) -> None:
        if key not in self.nodes and key not in self.misspelt and self.is_mapping:
            self.mistakes.add(self.line, f"`{key}` is missing: {advice}")

    def complain(self, key: str, cause: str) -> None:
        line = self.nodes[key].line if key in self.nodes else self.line
        self.mistakes.add(line, f"{key}: {cause}")

    def get(self, key: str, parse: Callable[[str], T], default: D) -> T | D:
        if key not in self.nodes:
            return default
        try:
            return parse(text_of(self.nodes[key]))
        except (ValueError, ArenaError) as error:
            self.complain(key, str(error))
            return default

    def items(self, key: str) -> list[Node]:
        """A list; a single item needs no brackets."""
        node = self.nodes.get(key)
        return [] if node is None else node.value if isinstance(node.value, list) else [node]

    def texts(self, key: str) -> tuple[str, ...]:
        try:
            return tuple(map(text_of, self.items(key)))
        except ValueError as error:
            self.complain(key, str(error))
            return ()

    def mapping(self, key: str) -> "Fields":
        return Fields(self.nodes.get(key, Node(self.line, {})), f"`{key}`", None, self.mistakes)


def describe(node: Node) -> str:
    if isinstance(node.value, str):
        return repr(shorten(node.value, 40))
    return "a list" if isinstance(node.value, list) else "a mapping"


def text_of(node: Node) -> str:
    if not isinstance(node.value, str):
        raise ValueError(f"expected a single value, not {describe(node)}")
    if "\0" in node.value:
        raise ValueError("it holds a NUL character")
    return node.value


def parse_name(text: str) -> str:
    # macOS spells accents in file names differently from a keyboard.
    name = normalize("NFC", text.encode(errors="replace").decode()).strip()
    if not 0 < len(name) <= _MAX_NAME:
        raise ValueError(f"a name needs 1 to {_MAX_NAME} characters")
    return name

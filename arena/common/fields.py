"""Settings are read through `Fields`, which parses their text and records each mistake.

The readers of settings take `Fields`, and do not know whether a file, a Python mapping or
flags filled them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from arena.common.document import Node, Unreadable, read_document
from arena.common.errors import ArenaError
from arena.common.text import counted, nearest, shorten, unknown

Parsed = TypeVar("Parsed")
Default = TypeVar("Default")

_MAX_MISTAKES_SHOWN = 50
_MAX_NAME_LENGTH = 100
_NAMING_KEYS = ("name", "label")  # A bot or a division may really be called "null".


class Mistakes(ABC):
    """This receives the mistakes that are found in one source of settings."""

    file: Path | None = None  # The file that holds the settings, if there is one.

    @abstractmethod
    def add(self, line: int, cause: str) -> None:
        """Record a mistake. This may raise ArenaError to stop the reading."""


class GatheredMistakes(Mistakes):
    """This gathers a document's mistakes, so that the user sees all of them at once."""

    def __init__(self) -> None:
        self._mistakes: set[tuple[int, str]] = set()

    def add(self, line: int, cause: str) -> None:
        """Record a mistake, and stop the reading with ArenaError once there are too many."""
        self._mistakes.add((line, cause))
        if len(self._mistakes) >= _MAX_MISTAKES_SHOWN:
            self.raise_if_any(f"\nstopped after {counted(_MAX_MISTAKES_SHOWN, 'mistake')}")

    def raise_if_any(self, ending: str = "") -> None:
        """Raise an ArenaError that lists the mistakes in order, and closes with `ending`."""
        if self._mistakes:
            lines = [self._describe(line, cause) for line, cause in sorted(self._mistakes)]
            raise ArenaError("\n".join(lines) + ending)

    @abstractmethod
    def _describe(self, line: int, cause: str) -> str:
        """Return the message for one mistake, which says where it is."""


class FileMistakes(GatheredMistakes):
    """This gathers a YAML file's mistakes, and names each one's line."""

    file: Path

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file = file

    def read_file(self) -> Node:
        """Return the file's tree and record its mistakes. Raise ArenaError if it is unreadable."""
        try:
            root, mistakes = read_document(self.file)
        except Unreadable as error:
            place = f"{self.file}:{error.line}" if error.line else self.file
            raise ArenaError(f"{place}: {error.cause}") from None
        for line, cause in mistakes:
            self.add(line, cause)
        return root

    def _describe(self, line: int, cause: str) -> str:
        return f"{self.file}:{line}: {cause}"


class Fields:
    """This is one mapping of settings. A key that is absent, empty or wrong reads as its default.

    `given` holds the keys as this mapping has them, even empty ones. `nodes` holds those that
    have a value, whether here or by inheritance. `misspelt` holds the keys that unknown ones
    probably meant, which are then not reported as missing too.
    """

    def __init__(
        self, node: Node, mistakes: Mistakes, inherited: dict[str, Node] | None = None
    ) -> None:
        self.line = node.line
        self.mistakes = mistakes
        self.key_lines = node.key_lines
        self.is_mapping = isinstance(node.value, dict)
        self.given = node.value if isinstance(node.value, dict) else {}
        self.misspelt: set[str | None] = set()
        self.nodes = (inherited or {}) | {
            key: value for key, value in self.given.items() if self._has_value(key, value)
        }

    def _has_value(self, key: str, node: Node) -> bool:
        """Tell whether a key sets anything, or leaves its setting at the default."""
        return not node.is_empty or (key in _NAMING_KEYS and node.value != "")

    def sets(self, key: str) -> bool:
        """Tell whether a setting is meant for this mapping, and is no default for several.

        The only division of a file without `divisions` has no keys of its own, and inherits all.
        """
        return key in self.nodes and (key in self.given or not self.given)

    def spell(self, key: str) -> str:
        """Return the name by which a message refers to a setting."""
        return f"`{key}`"

    def complain(self, key: str, cause: str, item: Node | None = None) -> None:
        """Record a mistake in a setting, or in one `item` of a setting that has several."""
        node = item or self.nodes.get(key)
        self.mistakes.add(node.line if node else self.line, f"{key}: {cause}")

    def complain_of_clash(self, key: str, replaced: str) -> None:
        """Record that `key` is given together with the setting whose place it takes."""
        self.complain(key, f"it takes the place of {self.spell(replaced)}; keep one of the two")

    def require(self, key: str, advice: str) -> None:
        """Record a mistake if `key` is missing. `advice` says what its value should be."""
        if key not in self.nodes and key not in self.misspelt and self.is_mapping:
            self.mistakes.add(self.line, f"{self.spell(key)} is missing: {advice}")

    def get(self, key: str, parse: Callable[[str], Parsed], default: Default) -> Parsed | Default:
        """Return a setting's parsed value. If `parse` refuses it, record the mistake."""
        if key not in self.nodes:
            return default
        try:
            return parse(text_of(self.nodes[key]))
        except (ValueError, ArenaError) as error:
            self.complain(key, str(error))
            return default

    def items(self, key: str) -> list[Node]:
        """Return the items of a setting that is a list. A single item needs no brackets."""
        if key not in self.nodes:
            return []
        node = self.nodes[key]
        return node.value if isinstance(node.value, list) else [node]

    def texts(self, key: str) -> tuple[str, ...]:
        """Return the text of each item of a setting that is a list."""
        try:
            return tuple(map(text_of, self.items(key)))
        except ValueError as error:
            self.complain(key, str(error))
            return ()

    def pairs(self, key: str, parse: Callable[[str, str], Parsed]) -> tuple[Parsed, ...]:
        """Return `parse(name, text)` for each entry of a setting that maps names to values."""
        pairs = []
        for name, node in self.section(key).given.items():
            try:
                pairs.append(parse(name, text_of(node)))
            except ValueError as error:
                self.complain(key, f"{name}: {error}", node)
        return tuple(pairs)

    def section(self, key: str, keys: Collection[str] | None = None) -> "Fields":
        """Return the mapping under `key`, which may have only `keys`. It is empty if absent."""
        node = self.nodes.get(key, Node(line=self.line, value={}))
        return checked_fields(node, self.spell(key), keys, self.mistakes)


def checked_fields(
    node: Node,
    what: str,
    keys: Collection[str] | None,
    mistakes: Mistakes,
    inherited: dict[str, Node] | None = None,
) -> Fields:
    """Return `node` as fields, and record a mistake if it is no mapping or has an unknown key.

    `what` names the mapping in a message. If `keys` is None, any key is allowed.
    """
    fields = Fields(node, mistakes, inherited)
    if not fields.is_mapping:
        mistakes.add(node.line, f"{what} must be `key: value` pairs, not {_describe(node)}")
    if keys is None:
        return fields
    for key, value in fields.given.items():
        if key in keys or key.startswith("x-"):
            continue
        # A key may exist only to hold an anchor, unless it looks much like a real one.
        if value.anchored and not nearest(key, keys, likeness=0.8):
            continue
        fields.misspelt.add(nearest(key, keys))
        mistakes.add(node.key_lines[key], unknown("key", key, keys))
    return fields


def _describe(node: Node) -> str:
    """Say briefly what a node holds, for a message that expected something else."""
    if isinstance(node.value, str):
        return repr(shorten(node.value, 40))
    return "a list" if isinstance(node.value, list) else "a mapping"


def text_of(node: Node) -> str:
    """Return a node's text. Raise ValueError if it is a list or a mapping, or holds a NUL."""
    if not isinstance(node.value, str):
        raise ValueError(f"expected a single value, not {_describe(node)}")
    if "\0" in node.value:
        raise ValueError("it holds a NUL character")
    return node.value


def parse_name(text: str) -> str:
    """Return the name of a bot, division or league. Raise ValueError if it is empty or long."""
    # macOS spells accents in file names differently from a keyboard.
    name = normalize("NFC", text.encode(errors="replace").decode()).strip()
    if not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise ValueError(f"a name needs 1 to {_MAX_NAME_LENGTH} characters")
    return name

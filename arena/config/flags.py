"""A command's flags are presented as `Fields`, so that the league file's readers check them.

This module knows only how flags are written, and how a mistake in one is worded. A flag has the
name of its key, and needs no mention here unless it is written in a way of its own.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from arena.common.document import Node
from arena.common.errors import ArenaError
from arena.common.fields import Fields, Mistakes, Parsed

_NO_LINE = 0
# A flag that is repeated for each item has a singular name.
_PLURALS = ("rules", "options", "mounts", "secrets", "teams")
# A mistake in one of these starts with this text, in place of the flag and a colon. Most of
# them name their subject themselves, and a game is not always given by a flag.
_MESSAGE_STARTS = {"game": "", "rules": "", "book": "", "adjudicate": "", "protocol": "--protocol "}
# These flags write a mapping of whole numbers with colons. Each has an example for messages.
_COLON_EXAMPLES = {"resign": "600:3", "draw": "10:8:40"}
_AS = "adjudicate_as"  # This flag gives the key `as`, which alone would say nothing.


class FlagError(ArenaError):
    """A reader has refused a flag. `key` is the setting at fault, if that is known."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


class _FirstMistake(Mistakes):
    """A command stops at the first mistake in its flags, or in the entries of the flag `key`."""

    def __init__(self, key: str | None) -> None:
        self._key = key

    def add(self, line: int, cause: str) -> NoReturn:
        """Raise the mistake at once as a FlagError, instead of gathering it."""
        raise FlagError(cause, self._key)


class Flags(Fields):
    """These are a command's flags, by the league file's keys. A mistake raises ArenaError.

    A value is text, a number, a switch, a path or a sequence of them. None means not given.
    With a `parent_key`, the values are the entries of that one flag.
    """

    def __init__(self, values: Mapping[str, object], parent_key: str | None = None) -> None:
        nodes = {key: _as_node(value) for key, value in values.items() if value is not None}
        if _AS in nodes and not parent_key:
            nodes["as"] = nodes.pop(_AS)
        root = Node(line=_NO_LINE, value=nodes, key_lines=dict.fromkeys(nodes, _NO_LINE))
        super().__init__(root, _FirstMistake(parent_key))

    def _has_value(self, key: str, node: Node) -> bool:
        """Take every value as typed: `~` and `null` mean nothing special outside YAML."""
        return True

    def spell(self, key: str) -> str:
        """Return the flag that stands for a league file's key, as a message names it."""
        key = _AS if key == "as" else key
        return "--" + (key.removesuffix("s") if key in _PLURALS else key).replace("_", "-")

    def complain(self, key: str, cause: str, item: Node | None = None) -> NoReturn:
        """Raise a FlagError that says what is wrong with the flag for `key`."""
        raise FlagError(_MESSAGE_STARTS.get(key, f"{self.spell(key)}: ") + cause, key)

    def complain_of_clash(self, key: str, replaced: str) -> NoReturn:
        """Raise an ArenaError because a flag was given together with the one that it replaces."""
        raise ArenaError(
            f"{self.spell(key)} takes the place of {self.spell(replaced)}; keep one of the two"
        )

    def pairs(self, key: str, parse: Callable[[str, str], Parsed]) -> tuple[Parsed, ...]:
        """Return the parsed entries of a repeated flag whose values are `NAME=VALUE`."""
        return parse_pairs(self.spell(key), self.texts(key), parse)

    def section(self, key: str, keys: Collection[str] | None = None) -> Fields:
        """Return the settings that a league file would nest under `key`, as flags give them."""
        if key == "adjudicate":  # Each of its keys is a flag in its own right.
            return self
        if key in _COLON_EXAMPLES:
            return self._split_at_colons(key, keys or ())
        return self._split_at_equals(key)

    def _split_at_colons(self, key: str, keys: Collection[str]) -> Fields:
        """Return the numbers of a flag such as `--resign 600:3`, named in order by `keys`.

        `twosided` is no number, and has a flag of its own.
        """
        numbered = [name for name in keys if name != "twosided"]
        flag = self.spell(key)
        text = self.get(key, str, "")
        if not re.fullmatch(":".join(r"\d{1,9}" for _ in numbered), text):
            example = _COLON_EXAMPLES[key]
            raise ArenaError(f"{flag} takes whole numbers, as in {example}, not {text!r}")
        parts = dict(zip(numbered, text.split(":"), strict=True))
        return _PartsOfFlag(flag, {**parts, "twosided": self.get("twosided", str, None)})

    def _split_at_equals(self, key: str) -> Fields:
        """Return the entries of a repeated flag such as `--rule size=5`. The last one wins."""
        entries = {}
        for text in self.texts(key):
            name, equals, value = text.partition("=")
            if not equals:
                raise ArenaError(f"{self.spell(key)} takes KEY=VALUE, not {text!r}")
            entries[name.strip()] = value.strip()
        return Flags(entries, parent_key=key)


class _PartsOfFlag(Flags):
    """These are the numbers within one flag. A mistake names the part as `--help` does."""

    def __init__(self, flag: str, parts: Mapping[str, str | None]) -> None:
        super().__init__(parts)
        self._flag = flag

    def complain(self, key: str, cause: str, item: Node | None = None) -> NoReturn:
        """Raise an ArenaError that names the flag, and the part of its value that is wrong."""
        raise ArenaError(f"{self._flag}: {key.upper()} {cause}")


def parse_pairs(
    flag: str, texts: Sequence[str], parse: Callable[[str, str], Parsed]
) -> tuple[Parsed, ...]:
    """Return `parse(name, value)` for each NAME=VALUE given to `flag`. A name may repeat."""
    pairs = []
    for text in texts:
        name, _, value = text.partition("=")
        try:
            pairs.append(parse(name, value))
        except ValueError as error:
            raise ArenaError(f"{flag} takes NAME=VALUE: {error}") from None
    return tuple(pairs)


def _as_node(value: object) -> Node:
    """Return a flag's value as the text, or the list of texts, that a league file would hold."""
    if isinstance(value, tuple | list):
        return Node(line=_NO_LINE, value=[_as_node(item) for item in value])
    if isinstance(value, Path):
        value = value.absolute()  # A reader would take a file named `~` for the home folder.
    return Node(line=_NO_LINE, value=str(value))

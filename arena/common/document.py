"""A YAML file is read into a tree of text, in which every value remembers its line.

Nothing is converted by YAML's own guesses, so `no`, `007` and `1.10` stay as they were typed.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 50_000
_TOO_DEEP = f"is nested more than the limit of {MAX_DEPTH} levels deep"
_STANDARD_TAG = re.compile(r"tag:yaml.org,2002:(str|int|float|bool|null|seq|map|merge|timestamp)")
_NEEDS_QUOTES = 'a value that starts with {} needs quotes, as in "{}"'
_WITH_COMMAS = re.compile(r"[1-9]\d{0,2}(,\d{3}){1,6}(\.\d+)?")
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Unreadable(Exception):
    """A file cannot be read as YAML at all. `line` is None if no one line is to blame."""

    def __init__(self, line: int | None, cause: str) -> None:
        self.line = line
        self.cause = cause


@dataclass
class Node:
    """This is one value of a document: a text, a list or a mapping."""

    line: int
    value: "str | list[Node] | dict[str, Node]"
    quoted: bool = False
    anchored: bool = False  # The value has a &name, by which an alias can repeat it.
    size: int = 1  # How many values it holds, counting itself, with aliases expanded.
    key_lines: dict[str, int] = field(default_factory=dict)  # The line of each key of a mapping.

    @property
    def is_empty(self) -> bool:
        """Tell whether the value is blank, or one of YAML's unquoted words for nothing."""
        return self.value == "" or (not self.quoted and self.value in ("~", "null", "Null", "NULL"))


def read_document(path: Path) -> tuple[Node, list[tuple[int, str]]]:
    """Return a file's tree, and the line and cause of each mistake that did not stop the reading.

    Raise Unreadable for a mistake that does stop it.
    """
    try:
        with path.open("rb") as file:
            contents = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(None, f"cannot be read: {error.strerror}") from None
    if len(contents) > MAX_BYTES:
        raise Unreadable(None, "is over the size limit of 1 MB")
    builder = _TreeBuilder(yaml.parse(contents, _PARSER))
    try:
        return builder.document(), builder.mistakes
    except yaml.reader.ReaderError as error:
        line = contents[: error.position].count(b"\n") + 1
        raise Unreadable(line, f"is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except yaml.MarkedYAMLError as error:
        raise _explain(error, contents) from None


def _explain(error: yaml.MarkedYAMLError, contents: bytes) -> Unreadable:
    """Reword the parser's error, with the likely fix where the text shows one."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    lines = contents.replace(b"\0", b"").splitlines()
    text = lines[line - 1] if line <= len(lines) else b""
    indentation = text[: len(text) - len(text.lstrip(b" \t-"))]
    if b"\t" in indentation:
        return Unreadable(line, "a tab cannot indent a line in YAML; use spaces")
    if text.startswith(b"```"):
        return Unreadable(line, "``` is Markdown and not YAML; remove this line")
    # PyYAML has one class for all of these errors, so only their text tells them apart.
    if "nesting" in (error.problem or ""):  # The parser met its own limit while it read ahead.
        return Unreadable(line, _TOO_DEEP)
    if "alias" in (error.context or ""):
        return Unreadable(line, 'a value that starts with * needs quotes, as in "*.py"')
    if re.search("escape|hexa?decimal", error.problem or ""):
        cause = "within double quotes, YAML takes \\ for the start of an escape"
        return Unreadable(line, f"{cause}; write paths with /, or use single quotes")
    if "double-quoted" in (error.context or ""):
        return Unreadable(line, f"{error.problem}; write paths with /, and close each quote")
    cause = f"not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != line:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    nearby = b"\n".join(lines[max(0, line - 2) : line])
    if b"\xc2\xa0" in nearby:
        cause += "; there is a no-break space"
    elif squeezed := re.search(rb"(?m)^[ -]*(\w+:)[^\s/]", nearby):
        cause += f"; put a space after {squeezed[1].decode()}"
    elif "block" in (error.context or "") or "mapping values" in (error.problem or ""):
        cause += "; check the indentation, and quote any text that has a colon"
    return Unreadable(line, cause)


def _with_whole_numbers(pairs: Iterable[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    """Put together a number such as 2,000,000, which YAML cuts into keys within braces."""
    joined: list[tuple[Node, Node]] = []
    for key, value in pairs:
        if joined and value.value == "" and not (key.quoted or value.quoted):
            last_key, start = joined[-1]
            number = f"{start.value},{key.value}"
            if start.line == key.line and not start.quoted and _WITH_COMMAS.fullmatch(number):
                joined[-1] = last_key, Node(line=start.line, value=number)
                continue
        joined.append((key, value))
    return joined


class _TreeBuilder:
    """This builds nodes from the parser's events, within the limits on depth and size."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, Node] = {}
        self._value_count = 0
        self.mistakes: list[tuple[int, str]] = []

    def document(self) -> Node:
        """Return the root of the file's only document. An empty file gives an empty mapping."""
        roots = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [root for root in roots if not root.is_empty]
        if len(roots) > 1:
            raise Unreadable(roots[1].line, "a second document starts here; remove the ---")
        return roots[0] if roots else Node(line=1, value={})

    def _node(self, event: yaml.Event, depth: int) -> Node:
        """Build the value that starts with `event`, and consume the events of all that it holds."""
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        line = event.start_mark.line + 1
        count_before = self._value_count
        if depth > MAX_DEPTH:
            raise Unreadable(line, _TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                cause = f"no &{event.anchor} comes before *{event.anchor}; quote it if it is a glob"
                raise Unreadable(line, cause)
            self._count(self._anchors[event.anchor].size, line)
            return self._anchors[event.anchor]
        self._count(1, line)
        self._check_quoting(event, line)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(line=line, value=event.value, quoted=bool(event.style))
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(line=line, value=list(self._children(depth)))
        else:
            node = self._mapping(line, self._children(depth))
        node.size = self._value_count - count_before
        if event.anchor:
            node.anchored = True
            self._anchors[event.anchor] = node
        return node

    def _check_quoting(self, event: yaml.NodeEvent, line: int) -> None:
        """Record a mistake for text that YAML would swallow as a tag or as an anchor."""
        tag = getattr(event, "tag", None)
        is_blank = isinstance(event, yaml.ScalarEvent) and not (event.value or event.style)
        if tag and not _STANDARD_TAG.fullmatch(tag):
            self.mistakes.append((line, _NEEDS_QUOTES.format("!", "!fast")))
        elif event.anchor and is_blank:
            self.mistakes.append((line, _NEEDS_QUOTES.format("&", "&fast")))

    def _count(self, values: int, line: int) -> None:
        """Add to the number of values read so far, and raise Unreadable past the limit."""
        self._value_count += values
        if self._value_count > MAX_VALUES:
            raise Unreadable(line, f"is over the limit of {MAX_VALUES:,} values, aliases expanded")

    def _children(self, depth: int) -> Iterator[Node]:
        """Yield the items of the open list, or the keys and values of the open mapping in turn."""
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, line: int, children: Iterator[Node]) -> Node:
        """Pair up keys and values, and add the keys that `<<` merges in from other mappings."""
        items: dict[str, Node] = {}
        lines: dict[str, int] = {}
        merged = []
        for key, value in _with_whole_numbers(zip(children, children, strict=True)):
            if not isinstance(key.value, str):
                self.mistakes.append((key.line, "a key must be a word"))
            elif key.value == "<<":
                merged += value.value if isinstance(value.value, list) else [value]
            elif key.value in items:
                cause = f"the key {key.value!r} is repeated; it is also on line {lines[key.value]}"
                self.mistakes.append((key.line, cause))
            else:
                items[key.value] = value
                lines[key.value] = key.line
        for source in merged:
            if isinstance(source.value, dict):
                items = source.value | items
                lines = source.key_lines | lines
            else:
                self.mistakes.append((source.line, "<< can only merge a mapping"))
        return Node(line=line, value=items, key_lines=lines)

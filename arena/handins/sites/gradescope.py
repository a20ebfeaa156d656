"""Gradescope exports a folder `submission_NUMBER` for each person's or group's active submission.

`submission_metadata.yml` says whose each is, and when it came. Ruby writes that file, so its keys
start with a colon. It also holds earlier attempts and all of the autograder's output, which can be
far more than a league file may hold. So it is read as a stream, and little of it is kept.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import yaml

from arena.common.document import MAX_DEPTH, Node
from arena.config.roster import Roster, cell_of
from arena.handins.sites.hand_ins import (
    Author,
    HandIn,
    Part,
    Reading,
    bad_download,
    check_size,
    name_as_text,
)

METADATA = "submission_metadata.yml"
MAX_BYTES = 256 * 2**20
_FOLDER = re.compile(r"submission_\d+")
_UNUSED_KEYS = (":results", ":history")
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_TEXT = 200
_AGAIN = "export the submissions again"


def recognises(folder: Path, contents: list[Path], roster: Roster) -> bool:
    """Return whether this is an export whose folders still have Gradescope's names."""
    return folder / METADATA in contents and any(_FOLDER.fullmatch(path.name) for path in contents)


def read(folder: Path, contents: list[Path], roster: Roster) -> Reading:
    """Return the hand-ins of an export. Raise ArenaError unless its metadata and folders agree."""
    file = folder / METADATA
    root, last_line = _read_metadata(file)
    if not isinstance(root.value, dict):
        raise bad_download(file, f"it lists no submissions; {_AGAIN}", root.line)
    paths = {path.name: path for path in contents if path != file}
    late = _late_submissions(roster)
    hand_ins = []
    for key, record in root.value.items():
        line = root.key_lines[key]
        authors, time = _authors(file, line, record), _time(file, line, record)
        if key not in paths:
            raise bad_download(file, f"the download lacks the folder {key[:80]}; {_AGAIN}", line)
        path = paths.pop(key)
        names = (author.name or author.email or author.id for author in authors)
        hand_ins.append(
            HandIn(
                name=" & ".join(names) or key,
                # The submission's own number changes with each attempt.
                id=(authors[0].id or authors[0].email) if authors else "",
                site="Gradescope",
                parts=[Part(path=path, name="" if path.is_dir() else key, is_late=key in late)],
                authors=authors,
                time=time,
            )
        )
    if unlisted := next(filter(_FOLDER.fullmatch, paths), None):
        raise bad_download(file, f"it ends without saying whose {unlisted} is; {_AGAIN}", last_line)
    return Reading(hand_ins, list(paths.values()))


def _late_submissions(roster: Roster) -> set[str]:
    """Return the folders that are late, if the roster is the assignment's file of grades.

    The export itself does not say when the assignment was due.
    """
    return {
        f"submission_{cell_of(person, ['submissionid'])}"
        for person in roster.people
        if re.search("[1-9]", cell_of(person, ["latenesshms"]))
    }


def _field(node: Node, key: str) -> Node | None:
    return node.value.get(key) if isinstance(node.value, dict) else None


def _text(node: Node | None) -> str:
    """Return a value as text, which is empty if the value is missing or is not text."""
    if not node or node.is_empty or not isinstance(node.value, str):
        return ""
    return name_as_text(node.value[:_MAX_TEXT])


def _authors(file: Path, line: int, record: Node) -> list[Author]:
    """Return the submitters of the record that starts on `line`, in the order of their names."""
    submitters = _field(record, ":submitters")
    if not submitters or not isinstance(submitters.value, list):
        raise bad_download(file, f"this submission has no list of :submitters; {_AGAIN}", line)
    authors = set()
    for submitter in submitters.value:
        name, id, email = (_text(_field(submitter, key)) for key in (":name", ":sid", ":email"))
        if not (name or id or email):
            cause = f"this submitter has no :name, :sid or :email; {_AGAIN}"
            raise bad_download(file, cause, submitter.line)
        authors.add(Author(name=name, id=id, email=email))
    return sorted(authors)


def _time(file: Path, line: int, record: Node) -> float:
    """Return when a record was submitted. Ruby writes `2030-01-31 23:59:07.123456000 Z`."""
    created = _field(record, ":created_at")
    if created and (utc := _field(created, "utc")):  # Rails may write a time with its zone.
        created = utc
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", _text(created)))
    except ValueError:
        cause = f"this submission has no time in :created_at; {_AGAIN}"
        raise bad_download(file, cause, created.line if created else line) from None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _read_metadata(file: Path) -> tuple[Node, int]:
    """Return the metadata without results and history, and the number of its last line."""
    check_size(file, MAX_BYTES)
    with file.open("rb") as stream:
        lines = _Lines(stream)
        try:
            return _Builder(file, yaml.parse(lines, _PARSER)).root(), max(lines.count, 1)
        except yaml.reader.ReaderError as error:
            cause, line = f"this is not UTF-8 text ({error.reason})", lines.count
        except yaml.MarkedYAMLError as error:
            cause = f"not valid YAML: {error.problem}"
            line = error.problem_mark.line + 1 if error.problem_mark else lines.count
    raise bad_download(file, f"{cause}; {_AGAIN}", min(line, lines.count))


class _Lines:
    """This gives the parser a file line by line, and counts the lines.

    Gradescope may write `...` between two submissions, which would end the document.
    """

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.count = 0

    def read(self, size: int = -1, /) -> bytes:
        line = self._stream.readline()
        self.count += bool(line)
        return b"\n" if line.rstrip() in (b"...", b"---") else line


class _Builder:
    """This builds nodes from the parser's events, whatever Ruby's tags say their classes are."""

    def __init__(self, file: Path, events: Iterator[yaml.Event]) -> None:
        self._file = file
        self._events = events
        self._anchors: dict[str, Node] = {}

    def root(self) -> Node:
        """Return the root of the document. An empty file gives an empty mapping."""
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                return self._node(event, 0)
        return Node(line=1, value={})

    def _node(self, event: yaml.Event, depth: int) -> Node:
        """Build the value that starts with `event`, and consume the events of all that it holds."""
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        node = Node(line=event.start_mark.line + 1, value="")
        if depth > MAX_DEPTH:
            cause = f"this is nested more than the limit of {MAX_DEPTH} levels deep"
            raise bad_download(self._file, cause, node.line)
        if isinstance(event, yaml.AliasEvent):
            return self._anchors.get(event.anchor or "", node)
        if isinstance(event, yaml.ScalarEvent):
            node.value, node.quoted = event.value, bool(event.style)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = [self._node(item, depth + 1) for item in self._starts()]
        else:
            self._fill_mapping(node, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _starts(self) -> Iterator[yaml.Event]:
        """Yield the first event of each item of the open list, or each key of the open mapping."""
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _fill_mapping(self, node: Node, depth: int) -> None:
        items = node.value = {}
        for event in self._starts():
            key = self._node(event, depth + 1)
            name = _text(key)
            if name in items:
                cause = f"{name!r} is also on line {node.key_lines[name]}; {_AGAIN}"
                raise bad_download(self._file, cause, key.line)
            if name in _UNUSED_KEYS:
                self._skip_value()
            else:
                items[name] = self._node(next(self._events), depth + 1)
                node.key_lines[name] = key.line

    def _skip_value(self) -> None:
        depth = 0
        for event in self._events:
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if not depth:
                return

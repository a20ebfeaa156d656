"""Blackboard names each file `ASSIGNMENT_USERNAME_attempt_TIME_name`.

Each attempt has a receipt, `ASSIGNMENT_USERNAME_attempt_TIME.txt`. Its first line names the
student. Its last lines are indented, and give each file's own name and then its name here.
"""

import re
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from arena.config.roster import Roster
from arena.handins.sites.hand_ins import (
    Author,
    HandIn,
    Part,
    Reading,
    bad_download,
    check_size,
    name_as_text,
    name_of,
)

MAX_RECEIPT_BYTES = 10 * 2**20
_NAME = re.compile(
    r"(?P<attempt>(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:\.txt|_(?P<file_name>.+))"
)
_STUDENT = re.compile(r"(?P<name>.+) \((?P<login>[^()]+)\)")
_MAX_LINE = 500
_AGAIN = "download the assignment's files again"


class _Attempt(NamedTuple):
    receipt: Path
    time: float
    student: Author
    parts: list[Part]


def recognises(folder: Path, contents: list[Path], roster: Roster) -> bool:
    """Return whether most files have Blackboard's names, and some of those are receipts."""
    names = [name for path in contents if (name := _NAME.fullmatch(name_of(path)))]
    return 2 * len(names) > len(contents) and any(not name["file_name"] for name in names)


def read(folder: Path, contents: list[Path], roster: Roster) -> Reading:
    """Return each student's latest attempt. Raise ArenaError if a receipt or a file is missing."""
    receipts = {}
    files: dict[str, list[Part]] = {}
    others = {}
    for path in contents:
        if not (name := _NAME.fullmatch(name_of(path))):
            others[name_as_text(path.name)] = path
        elif name["file_name"]:
            files.setdefault(name["attempt"], []).append(Part(path=path, name=name["file_name"]))
        else:
            receipts[path] = name
    attempts: dict[str, list[_Attempt]] = {}
    for receipt, name in receipts.items():
        attempt = _read_attempt(receipt, name, files.pop(name["attempt"], []), others)
        attempts.setdefault(name["owner"], []).append(attempt)
    if files:
        stem, parts = next(iter(files.items()))
        raise bad_download(parts[0].path, f"the download lacks its receipt, {stem}.txt; {_AGAIN}")
    return Reading(list(map(_hand_in, attempts.values())), list(others.values()))


def _hand_in(attempts: list[_Attempt]) -> HandIn:
    """Make a hand-in of the latest of one student's attempts that has files."""
    used = max(attempts, key=lambda attempt: (bool(attempt.parts), attempt.time))
    student = used.student
    hand_in = HandIn(
        name=student.name,
        id=student.login,
        site="Blackboard",
        parts=used.parts,
        authors=[student] if student.login else [],
        time=used.time,
    )
    for attempt in attempts:
        if not attempt.parts:
            hand_in.leave_out(attempt.receipt, "online text")
        elif attempt is not used:
            hand_in.unused.append(f"{attempt.receipt.stem}: it is an earlier attempt")
    return hand_in


def _read_attempt(
    receipt: Path, name: re.Match[str], parts: list[Part], others: dict[str, Path]
) -> _Attempt:
    """Read a receipt, whose attempt has `parts`. Any of `others` that it lists is taken out."""
    try:
        # The time has no zone, but only the order of the attempts matters.
        time = datetime.strptime(name["time"], "%Y-%m-%d-%H-%M-%S").replace(tzinfo=UTC)
    except ValueError:
        raise bad_download(receipt, f"{name['time']} is not a time") from None
    check_size(receipt, MAX_RECEIPT_BYTES)
    lines = receipt.read_text("utf-8-sig", errors="replace").rstrip().split("\n")
    student = _student(receipt, lines[0], name["owner"])
    by_name = {name_as_text(part.path.name): part for part in parts}
    missing = []
    listed = _listed_files(lines)
    for line, own_name, name_here in listed:
        if name_here in by_name:
            by_name[name_here] = by_name[name_here]._replace(name=own_name)
        elif name_here in others:  # Blackboard makes up a whole new name for some files.
            by_name[name_here] = Part(path=others.pop(name_here), name=own_name)
        else:
            missing.append((line, name_here))
    # A file whose accents were damaged by unzipping is here, though not under the listed name.
    if missing and len(by_name) < len(listed):
        line, name_here = missing[0]
        raise bad_download(receipt, f"the download lacks {name_here}; {_AGAIN}", line)
    return _Attempt(receipt, time.timestamp(), student, list(by_name.values()))


def _value(line: str) -> str:
    """Return what follows a line's label, which is in the course's language."""
    return name_as_text(line[:_MAX_LINE].partition(":")[2])


def _student(receipt: Path, first_line: str, owner: str) -> Author:
    """Return whom a receipt names. What is in brackets is a username if the file has it too."""
    if not (text := _value(first_line)):
        raise bad_download(receipt, f"this line should give the student's name; {_AGAIN}", 1)
    student = _STUDENT.fullmatch(text)
    if student and name_as_text(owner).endswith(f"_{student['login']}"):
        return Author(name=student["name"], login=student["login"])
    return Author(name=text)


def _listed_files(lines: list[str]) -> list[tuple[int, str, str]]:
    """Return the line, the own name and the name here of each file that a receipt lists.

    The student's own text comes before the list's heading, so it cannot add to the list.
    """
    tail = takewhile(lambda line: not line[:1].strip(), reversed(lines))
    start = len(lines) - sum(1 for _ in tail)
    values = [(number, _value(line)) for number, line in enumerate(lines[start:], start + 1)]
    values = [(number, value) for number, value in values if value]
    pairs = zip(values[::2], values[1::2], strict=False)
    return [(line, own_name, name_here) for (_, own_name), (line, name_here) in pairs]

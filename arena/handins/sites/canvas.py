"""Canvas names a file `lastfirst[_LATE]_USER_FILE_name`, where a later file has a higher number.

For a group, the file starts with the group's name, and USER is the id of one of its members.
"""

import re
from pathlib import Path

from arena.config.roster import Roster
from arena.handins.sites.hand_ins import HandIn, Part

_AFTER_PERSON = (
    r"(?P<late>LATE_|late_)?(?P<id>\d+|anon_\w{5})_"
    r"(?:(?P<file_number>\d+)_(?P<file_name>.+)|(?:text|link)\.html)"
)
NAME = re.compile(rf"(?:(?P<person>.*?)_)??{_AFTER_PERSON}")
_MAX_DIGITS = 18  # Python refuses to convert a very long number.


def match(file_name: str, roster: Roster) -> re.Match[str] | None:
    """Match a file's name to `NAME`. Its first number is no id if it ends the name of a group."""
    name = NAME.fullmatch(file_name)
    if not name or roster.groups_called(name["person"] or ""):
        return name
    group = file_name[: name.end("id")]
    if not roster.groups_called(group):
        return name
    return re.fullmatch(f"(?P<person>{re.escape(group)})_{_AFTER_PERSON}", file_name) or name


def add(hand_in: HandIn, path: Path, name: re.Match[str]) -> None:
    """Add a file to a hand-in, given how its name matched `NAME`."""
    if not name["file_number"]:
        hand_in.leave_out(path, "a link" if path.stem.endswith("link") else "online text")
        return
    order = int(name["file_number"][-_MAX_DIGITS:])
    hand_in.parts.append(
        Part(path=path, name=name["file_name"], order=order, is_late=bool(name["late"]))
    )


def is_test_student(name: re.Match[str], roster: Roster) -> bool:
    """Return whether a teacher handed a file in from Canvas's Student View."""
    if name["id"] in roster.test_ids:
        return True
    return name["person"] == "studenttest" and not roster.called("studenttest")

"""Brightspace names a folder for each submission `USER-ASSIGNMENT - First Last - TIME`.

Some sites have no folders, and put ` - ` and the file's own name after that. The numbers are the
site's own, and are in no roster. `index.html` holds the students' comments.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from arena.config.roster import Roster
from arena.handins.sites.hand_ins import (
    Author,
    HandIn,
    Part,
    Reading,
    bad_download,
    name_as_text,
    name_of,
)

_COMMENTS = "index.html"
_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<person>.+?) - "
    r"(?P<time>(?P<day>(?:(?! - ).)*\d{4}(?:(?! - ).)*?)\s"
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?)"
    r"(?: - (?P<file_name>.+))?"
)
_DAY_FORMATS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y")

_Submitted = tuple[Path, re.Match[str]]


def recognises(folder: Path, contents: list[Path], roster: Roster) -> bool:
    """Return whether most files and folders have Brightspace's names."""
    names = [name_of(path) for path in contents if path.name != _COMMENTS]
    return 2 * sum(bool(_NAME.fullmatch(name)) for name in names) > len(names)


def read(folder: Path, contents: list[Path], roster: Roster) -> Reading:
    """Return each student's latest submission. Raise ArenaError if it is unclear which that is."""
    by_student: dict[tuple[str, str], list[_Submitted]] = {}
    others = []
    for path in contents:
        if name := _NAME.fullmatch(name_of(path)):
            student = name["id"], name["person"].partition(" - ")[0]
            by_student.setdefault(student, []).append((path, name))
        elif path.name != _COMMENTS:
            others.append(path)
    return Reading([_hand_in(submitted, roster) for submitted in by_student.values()], others)


def _hand_in(submitted: list[_Submitted], roster: Roster) -> HandIn:
    """Make a hand-in of the latest of one student's submissions."""
    times = {name["time"]: _time(name) for _, name in submitted}
    for path, name in submitted:
        if len(times) > 1 and times[name["time"]] is None:
            cause = "arena reads only English dates, so cannot tell which submission is the latest"
            raise bad_download(path, f"{cause}; delete each student's earlier ones")
    latest = max((name for _, name in submitted), key=lambda name: times[name["time"]] or 0)
    person = name_as_text(latest["person"])
    hand_in = HandIn(
        name=person,
        id=latest["id"],
        site="Brightspace",
        authors=_authors(person, roster),
        time=times[latest["time"]],
    )
    for path, name in submitted:
        if name["time"] == latest["time"]:
            hand_in.parts.append(Part(path=path, name=name["file_name"] or ""))
        else:
            hand_in.unused.append(f"{path.name}: it is from an earlier submission")
    return hand_in


def _time(name: re.Match[str]) -> float | None:
    """Return the time in a name, or None. It has no zone, but only the order of times matters."""
    hour = int(name["hour"])
    if name["half"]:
        hour = hour % 12 + (12 if name["half"] in "Pp" else 0)
    day = " ".join(re.findall(r"\w+", name["day"]))
    for day_format in _DAY_FORMATS:
        with suppress(ValueError):
            time = datetime.strptime(day, day_format).replace(tzinfo=UTC)
            return time.replace(hour=hour, minute=int(name["minute"])).timestamp()
    return None


def _authors(person: str, roster: Roster) -> list[Author]:
    """Return the student, if the roster shows that a username or a group precedes their name."""
    if roster.called(person):
        return []
    if " - " in person and roster.called(name := person.rpartition(" - ")[2]):
        return [Author(name=name)]
    login, _, name = person.partition(" ")
    cells = (cell for candidate in roster.called(name) for _, cell in candidate.columns)
    if any(cell.removeprefix("#") == login for cell in cells):
        return [Author(name=name, login=login)]
    return []

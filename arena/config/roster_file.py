"""Reading a roster as course sites and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.common.text import one_line, shorten, slug
from arena.config.roster import Roster
from arena.records.manifest import Person

MAX_BYTES = 5_000_000
MAX_PEOPLE = 10_000
_MAX_NAME = 100
_ROWS_ABOVE_HEADINGS = 20
# The headings that mean each thing, the surest first, without blanks or case.
_HEADINGS = {
    "name": "name fullname studentname student".split(),
    "first": "firstname givenname givennames first forename".split(),
    "last": "lastname surname familyname last".split(),
    "id": "id idnumber studentid studentnumber userid sisuserid identifier".split(),
    "alias": ["alias"],
}
Row = tuple[int, list[str]]  # With its line.


class _Mistake(Exception):
    pass


def _key(heading: str) -> str:
    return slug(heading).replace("-", "")


def _columns(headings: list[str]) -> dict[str, int]:
    """Empty unless they name people."""
    keys = list(map(_key, headings))
    found = {
        what: keys.index(word)
        for what, words in _HEADINGS.items()
        for word in reversed(words)
        if word in keys
    }
    if {"first", "last"} <= found.keys():
        return found
    if {"first", "name"} <= found.keys() and keys[found["name"]] == "name":  # The family name.
        found["last"] = found.pop("name")
        return found
    return (
        {what: found[what] for what in found.keys() - {"first", "last"}} if "name" in found else {}
    )


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader, line = (
        csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True),
        1,
    )
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise _Mistake(line, f"{error}; look for a quote that is not closed") from None


def _table(text: str) -> tuple[list[str], Iterator[Row]]:
    """The headings, which may have a title above them, and the rows below."""
    options = []
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        for _, cells in islice(rows, _ROWS_ABOVE_HEADINGS):
            if _columns(cells):
                options.append((cells, rows))
                break
    if not options:
        raise _Mistake(1, "no row of headings has `name`, or `first name` and `last name`")
    return max(options, key=lambda option: len(option[0]))


def _person(
    line: int, cells: list[str], headings: list[str], columns: dict[str, int]
) -> Person | None:
    if any(cells[len(headings) :]):
        raise _Mistake(
            line, "this row has more cells than the headings; put a name with a comma in quotes"
        )
    cells = [*cells, *[""] * len(headings)]
    given = {what: cells[column] for what, column in columns.items()}
    if any("\n" in text or "\r" in text for text in given.values()):
        raise _Mistake(
            line, "a name or an id runs over several lines; look for a quote that is not closed"
        )
    name = " ".join(
        (given.get("name") or f"{given.get('first', '')} {given.get('last', '')}").split()
    )
    id, alias = (
        re.sub(r"""^="(.*)"$|^'""", r"\1", given.get("id", "")),
        " ".join(given.get("alias", "").split()),
    )
    if not (name or id) or slug(name) == "points-possible" or cells[: len(headings)] == headings:
        return None  # Canvas puts rows about the assignments above the people.
    if name.startswith("```") or any(one_line(text) != text for text in (name, id, alias)):
        raise _Mistake(
            line, f"{shorten(name, 40)!r} has a code fence or a control character; remove it"
        )
    if not name:
        raise _Mistake(line, f"the row with the id {shorten(id, 40)!r} has no name")
    if max(map(len, (name, id, alias))) > _MAX_NAME:
        raise _Mistake(
            line, f"a name, an id or an alias is over the limit of {_MAX_NAME} characters"
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
        raise _Mistake(
            line, f"a spreadsheet has rounded the id to {id}; format that column as text"
        )
    others = tuple(
        (heading or f"column {column + 1}", cell)
        for column, (heading, cell) in enumerate(zip_longest(headings, cells[: len(headings)]))
        if column not in (columns.get("name"), columns.get("id"), columns.get("alias"))
        and (heading or cell)
    )
    # Moodle's grading worksheet has "Participant 12345".
    more_ids = [cell for heading, cell in others if _key(heading) in _HEADINGS["id"]]
    ids = {
        one for text in (id, *more_ids) for one in (text, *re.findall(r"^\D+ (\d+)$", text)) if one
    }
    return Person(name, id, alias, tuple(sorted(ids)), others)


def _people(text: str) -> list[Person]:
    headings, rows = _table(text)
    columns, people = _columns(headings), []
    lines: dict[tuple[str, str], int] = {}
    has_id: dict[str, bool] = {}
    for line, cells in rows:
        if not (person := _person(line, cells, headings, columns)):
            continue
        for what, value in (("id", person.id), ("alias", person.alias), ("name", person.name)):
            earlier = lines.setdefault((what, value.casefold()), line)
            if (
                value
                and earlier != line
                and not (what == "name" and person.id and has_id[value.casefold()])
            ):
                advice = "; give each an id" * (what == "name")
                raise _Mistake(line, f"the {what} {value!r} is also on line {earlier}{advice}")
        has_id[person.name.casefold()] = bool(person.id)
        people.append(person)
        if len(people) > MAX_PEOPLE:
            raise _Mistake(line, f"the roster is over the limit of {MAX_PEOPLE:,} people")
    return people


def read_roster(path: Path) -> Roster:
    try:
        with path.open("rb") as file:
            contents = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ArenaError(f"cannot read {path.name}: {error.strerror}") from None
    if len(contents) > MAX_BYTES:
        raise ArenaError(f"{path.name} is over the limit of 5 MB")
    try:
        return Roster(_people(normalize("NFC", contents.decode("utf-8-sig"))))
    except UnicodeDecodeError as error:
        line, cause = (
            contents[: error.start].count(b"\n") + 1,
            "this is not UTF-8 text; save the file as CSV UTF-8",
        )
    except _Mistake as mistake:
        line, cause = mistake.args
    raise ArenaError(f"{path.name}:{line}: {cause}")

"""This module reads a roster from a CSV file, as course sites and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.common.text import one_line, shorten, slug
from arena.config.roster import Roster, number_in
from arena.records.manifest import Person

MAX_BYTES = 5_000_000
MAX_PEOPLE = 10_000
MAX_CELLS = 5_000_000  # A short row counts as wide as the headings.
_MAX_NAME = 100
_ROWS_ABOVE_HEADINGS = 20
# These are the headings that a column of each role may have, the surest first.
_HEADINGS = {
    "name": "name fullname studentname student".split(),
    "first": "firstname givenname givennames first forename".split(),
    "last": "lastname surname familyname last".split(),
    "id": "id idnumber studentid studentnumber userid sisuserid identifier".split(),
    "alias": ["alias"],
}
_LOGIN = "sisloginid"  # Every gradebook of Canvas's has this column.
_TEST_STUDENT = ("Student, Test", "Test Student")  # Canvas adds this row for its Student View.
# Normalizing a run of accents takes time that grows with the square of its length.
_RUN_OF_ACCENTS = re.compile(r"(?<![^\w\x00-\u02ff])[^\w\x00-\u02ff]{300}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Mistake(Exception):
    """One line of the roster is wrong."""

    def __init__(self, line: int, cause: str) -> None:
        self.line = line
        self.cause = cause


def read_roster(path: Path) -> Roster:
    """Read a roster, or raise ArenaError with the line and cause of its first mistake."""
    try:
        with path.open("rb") as file:
            contents = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ArenaError(f"cannot read {path.name}: {error.strerror}") from None
    if len(contents) > MAX_BYTES:
        raise ArenaError(f"{path.name} is over the limit of 5 MB")
    try:
        return _read_table(_decode(contents))
    except _Mistake as mistake:
        raise ArenaError(f"{path.name}:{mistake.line}: {mistake.cause}") from None


def _decode(contents: bytes) -> str:
    """Return a roster's bytes as text, or raise a mistake at the first line that is not UTF-8."""
    try:
        text = contents.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = contents[: error.start].count(b"\n") + 1
        raise _Mistake(line, "this is not UTF-8 text; save the file as CSV UTF-8") from None
    if run := _RUN_OF_ACCENTS.search(text):
        line = text.count("\n", 0, run.start()) + 1
        raise _Mistake(line, "this has hundreds of accents or symbols in a row; remove them")
    return normalize("NFC", text)


def _read_table(text: str) -> Roster:
    """Return the roster that a CSV file's text holds."""
    headings, rows = _find_table(text)
    columns = _Columns(headings)
    people: dict[int, Person] = {}  # The people by line.
    with_made_up_login = []
    for count, row in enumerate(rows, 1):
        if count * len(headings) > MAX_CELLS:
            raise _Mistake(row.line, f"the roster is over the limit of {MAX_CELLS:,} cells")
        if person := columns.read_person(row):
            people[row.line] = person
            if columns.has_made_up_login(row):
                with_made_up_login.append(row.line)
        if len(people) > MAX_PEOPLE:
            raise _Mistake(row.line, f"the roster is over the limit of {MAX_PEOPLE:,} people")
    test_lines = set()
    if columns.are_canvas:
        test_lines = {line for line in people if people[line].name in _TEST_STUDENT}
        # Canvas translates that name, but always puts the row last and makes up its login.
        if len(people) > 1 and with_made_up_login == [max(people)]:
            test_lines.add(max(people))
    test_ids = [people.pop(line).id for line in test_lines]
    _check_repeats(people)
    return Roster(list(people.values()), is_from_canvas=columns.are_canvas, test_ids=test_ids)


def _check_repeats(people: dict[int, Person]) -> None:
    """Raise _Mistake at the line where an id or an alias repeats, or a name that lacks an id."""
    first_lines: dict[tuple[str, str], int] = {}
    for line, person in people.items():
        for role, value in (("id", person.id), ("alias", person.alias), ("name", person.name)):
            first_line = first_lines.setdefault((role, value.casefold()), line)
            if not value or first_line == line:
                continue
            cause = f"the {role} {value!r} is also on line {first_line}"
            if role != "name":
                raise _Mistake(line, cause)
            if not (person.id and people[first_line].id):
                raise _Mistake(line, f"{cause}; give each an id")


def _find_table(text: str) -> tuple[list[str], Iterator[_Row]]:
    """Return the headings, which may have a title above them, and the rows below them.

    The delimiter is the one that splits the headings into the most columns.
    """
    tables_by_width: dict[int, tuple[list[str], Iterator[_Row]]] = {}
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        for row in islice(rows, _ROWS_ABOVE_HEADINGS):
            if _columns_by_role(row.cells):
                tables_by_width.setdefault(len(row.cells), (row.cells, rows))
                break
    if not tables_by_width:
        raise _Mistake(1, "no row of headings has `name`, or `first name` and `last name`")
    return tables_by_width[max(tables_by_width)]


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """Yield each row that is not blank, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield _Row(line=line, cells=cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise _Mistake(line, f"{error}; look for a quote that is not closed") from None


def _plain_heading(heading: str) -> str:
    """Return a heading as `_HEADINGS` spells it, without case, blanks or punctuation."""
    return slug(heading).replace("-", "")


def _columns_by_role(headings: list[str]) -> dict[str, int]:
    """Return the column that holds each role of `_HEADINGS`, or none unless they name people."""
    plain_headings = list(map(_plain_heading, headings))
    columns = {}
    for role, spellings in _HEADINGS.items():
        if present := [spelling for spelling in spellings if spelling in plain_headings]:
            columns[role] = plain_headings.index(present[0])
    if "first" in columns and "last" in columns:
        return columns
    if "name" not in columns:
        return {}
    if "first" in columns and plain_headings[columns["name"]] == "name":
        columns["last"] = columns.pop("name")  # Beside a first name, "name" is the family name.
        return columns
    return {role: column for role, column in columns.items() if role not in ("first", "last")}


class _Columns:
    """This says what each of a roster's columns holds, and reads rows by that."""

    def __init__(self, headings: list[str]) -> None:
        self._headings = headings
        self._by_role = _columns_by_role(headings)
        plain_headings = list(map(_plain_heading, headings))
        self._of_ids = [
            column for column, heading in enumerate(plain_headings) if heading in _HEADINGS["id"]
        ]
        self._of_login = plain_headings.index(_LOGIN) if _LOGIN in plain_headings else None
        self.are_canvas = self._of_login is not None or headings[:2] == ["Student", "ID"]

    def read_person(self, row: _Row) -> Person | None:
        """Return the person that a row describes, or None if the row is about something else."""
        width = len(self._headings)
        if any(row.cells[width:]):
            cause = "this row has more cells than the headings; put a name with a comma in quotes"
            raise _Mistake(row.line, cause)
        cells = row.cells[:width] + [""] * (width - len(row.cells))
        texts = dict.fromkeys(_HEADINGS, "")
        texts |= {role: cells[column] for role, column in self._by_role.items()}
        if any("\n" in text or "\r" in text for text in texts.values()):
            cause = "a name or an id runs over several lines; look for a quote that is not closed"
            raise _Mistake(row.line, cause)
        name = " ".join((texts["name"] or f"{texts['first']} {texts['last']}").split())
        # A spreadsheet keeps a number as text by writing ="007" or '007.
        id = re.sub(r"""^="(.*)"$|^'""", r"\1", texts["id"])
        alias = " ".join(texts["alias"].split())
        if not (name or id) or slug(name) == "points-possible" or cells == self._headings:
            return None  # Canvas puts rows about the assignments above the people.
        _check_person(row.line, name, id, alias)
        named_columns = [self._by_role.get(role) for role in ("name", "id", "alias")]
        other_columns = tuple(
            (heading or f"column {column + 1}", cell)
            for column, (heading, cell) in enumerate(zip(self._headings, cells, strict=True))
            if column not in named_columns and (heading or cell)
        )
        ids = {id, *(cells[column] for column in self._of_ids if column not in named_columns)}
        return Person(name=name, id=id, alias=alias, ids=_all_ids(ids), columns=other_columns)

    def has_made_up_login(self, row: _Row) -> bool:
        """Return whether a row's login is a hash, as that of Canvas's Test Student is."""
        if self._of_login is None or self._of_login >= len(row.cells):
            return False
        return bool(re.fullmatch("[0-9a-f]{40}", row.cells[self._of_login]))


def _check_person(line: int, name: str, id: str, alias: str) -> None:
    """Raise _Mistake if a person's name is missing, or a text is damaged or too long."""
    if name.startswith("```") or any(one_line(text) != text for text in (name, id, alias)):
        cause = f"{shorten(name, 40)!r} has a code fence or a control character; remove it"
        raise _Mistake(line, cause)
    if not name:
        raise _Mistake(line, f"the row with the id {shorten(id, 40)!r} has no name")
    if max(map(len, (name, id, alias))) > _MAX_NAME:
        cause = f"a name, an id or an alias is over the limit of {_MAX_NAME} characters"
        raise _Mistake(line, cause)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
        cause = f"a spreadsheet has rounded the id to {id}; format that column as text"
        raise _Mistake(line, cause)


def _all_ids(cells: set[str]) -> tuple[str, ...]:
    """Return every id by which a course site may know a person, given their cells of ids."""
    return tuple(sorted({*cells, *map(number_in, cells)} - {""}))

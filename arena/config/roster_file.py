"""This module reads a roster from a CSV file, as course sites and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.common.small_files import read_small_file
from arena.common.text import one_line, shorten, slug, unknown
from arena.config.roster import Roster, number_in
from arena.config.roster_columns import Columns, NamedColumns, are_headings
from arena.config.roster_groups import group_in, mistakes_in_groups, with_one_spelling
from arena.records.manifest import Person, RosterFile

MAX_BYTES = 5_000_000
MAX_PEOPLE = 10_000
MAX_CELLS = 5_000_000  # A short row counts as wide as the headings.
_MAX_NAME = 100
_ROWS_ABOVE_HEADINGS = 20
_DELIMITERS = ",;\t|"
USUAL_COLUMNS = NamedColumns()
# Canvas puts a row about the assignments above the people, and a spreadsheet its sums below them.
_NO_PERSON = ("points-possible", "total", "grand-total")
_TEST_STUDENT = ("Student, Test", "Test Student")  # Canvas adds this row for its Student View.
# Normalizing a run of accents takes time that grows with the square of its length.
_RUN_OF_ACCENTS = re.compile(r"(?<![^\w\x00-\u02ff])[^\w\x00-\u02ff]{300}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Table(NamedTuple):
    delimiter: str
    headings: _Row
    rows: Iterator[_Row]  # The rows below the headings.


class _Mistake(Exception):
    """One line of the roster is wrong."""

    def __init__(self, line: int, cause: str) -> None:
        self.line = line
        self.cause = cause


def read_roster(path: Path, named: NamedColumns = USUAL_COLUMNS) -> Roster:
    """Read a roster, or raise ArenaError with the line and cause of its first mistake."""
    contents = read_small_file(path, path.name, MAX_BYTES)
    try:
        text = _decode(contents)
        as_saved = RosterFile(path.name, contents.decode(), delimiter="", heading_line=0, people=())
        return _read_table(text, named, as_saved)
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


def _read_table(text: str, named: NamedColumns, file: RosterFile) -> Roster:
    """Return the roster that a CSV file's text holds. `file` gains the places of its rows."""
    delimiter, heading_row, rows = _find_table(text, named)
    try:
        columns = Columns(heading_row.cells, named)
    except ValueError as error:
        raise _Mistake(heading_row.line, str(error)) from None
    if columns.are_classroom:
        rows = _named_by_identifier(rows, columns)
    people: dict[int, Person] = {}  # The people by line.
    with_made_up_login = []
    for count, row in enumerate(rows, 1):
        if count * len(columns.headings) > MAX_CELLS:
            raise _Mistake(row.line, f"the roster is over the limit of {MAX_CELLS:,} cells")
        if person := _read_person(row, columns):
            people[row.line] = person
            if _has_made_up_login(row, columns):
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
    people = with_one_spelling(people)
    _check_repeats(people)
    for line, cause in mistakes_in_groups(people):
        raise _Mistake(line, cause)
    places = tuple((line, person.name, person.id) for line, person in people.items())
    return Roster(
        list(people.values()),
        is_from_canvas=columns.are_canvas,
        test_ids=test_ids,
        file=file._replace(delimiter=delimiter, heading_line=heading_row.line, people=places),
    )


def _named_by_identifier(rows: Iterator[_Row], columns: Columns) -> Iterator[_Row]:
    """Have GitHub Classroom's identifiers serve as names, unless every row has a name.

    Its names are those of the students' profiles, which many leave empty.
    """
    all_rows = list(islice(rows, MAX_PEOPLE + 1))
    if not all(any(row.cells[column : column + 1]) for row in all_rows for column in columns.name):
        columns.name = [0]
    return chain(all_rows, rows)


def _check_repeats(people: dict[int, Person]) -> None:
    """Raise _Mistake at the line where an id or an alias repeats, or a name that lacks an id."""
    first_lines: dict[tuple[str, str], int] = {}
    for line, person in people.items():
        for role, value in (("id", person.id), ("name", person.name), ("alias", person.alias)):
            first_line = first_lines.setdefault((role, value.casefold()), line)
            if not value or first_line == line:
                continue
            first = people[first_line]
            if role == "name" and person.id and first.id:
                continue
            if role == "alias" and person.group and person.group == first.group:
                continue
            cause = f"the {role} {value!r} is also on line {first_line}"
            is_same_name = person.name.casefold() == first.name.casefold()
            if role != "alias" and is_same_name and "" != first.group != person.group != "":
                cause = (
                    f"{person.name} is in two groups: {person.group!r} here, and {first.group!r}"
                    f" on line {first_line}; keep one row, or if these are two people"
                )
                raise _Mistake(line, f"{cause}, give each an id of their own")
            raise _Mistake(line, f"{cause}; give each an id" if role == "name" else cause)


def _find_table(text: str, named: NamedColumns) -> _Table:
    """Return the table in a text, where the headings may have a title above them.

    The delimiter is the one that splits the headings into the most columns.
    """
    tables_by_width: dict[int, _Table] = {}
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        for row in islice(rows, _ROWS_ABOVE_HEADINGS):
            if are_headings(row.cells, named):
                tables_by_width.setdefault(len(row.cells), _Table(delimiter, row, rows))
                break
    if not tables_by_width:
        raise _missing_headings(text, named)
    return tables_by_width[max(tables_by_width)]


def _missing_headings(text: str, named: NamedColumns) -> _Mistake:
    """Return the mistake of a roster that has no column of names."""
    if not named.name:
        return _Mistake(
            1,
            "no row of headings has `name`, or `first name` and `last name`; for another heading,"
            " write `roster: {path: FILE, name: COLUMN}`",
        )
    top_rows = [
        row for mark in _DELIMITERS for row in islice(_rows(text, mark), _ROWS_ABOVE_HEADINGS)
    ]
    widest = max(top_rows, key=lambda row: len(row.cells), default=_Row(line=1, cells=[]))
    return _Mistake(widest.line, unknown("column", named.name[0], filter(None, widest.cells[:30])))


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


def _read_person(row: _Row, columns: Columns) -> Person | None:
    """Return the person that a row describes, or None if the row is about something else."""
    headings = columns.headings
    width = len(headings)
    if any(row.cells[width:]):
        cause = "this row has more cells than the headings; put a name with a comma in quotes"
        raise _Mistake(row.line, cause)
    cells = row.cells[:width] + [""] * (width - len(row.cells))

    def text_in(*numbers: int | None) -> str:
        text = " ".join(cells[number] for number in numbers if number is not None)
        if "\n" in text or "\r" in text:
            cause = "a name or an id runs over several lines; look for a quote that is not closed"
            raise _Mistake(row.line, cause)
        return text

    name = " ".join(text_in(*columns.name).split() or text_in(*columns.name_parts).split())
    # A spreadsheet keeps a number as text by writing ="007" or '007.
    id = re.sub(r"""^="(.*)"$|^'""", r"\1", text_in(columns.id))
    other_ids = [cells[column] for column in columns.other_ids]
    if columns.are_brightspace:
        id, *other_ids = (text.removeprefix("#") for text in (id, *other_ids))
    if not (name or id) or slug(name or id) in _NO_PERSON or cells == headings:
        return None
    person = Person(
        name=name,
        id=id,
        alias=" ".join(text_in(columns.alias).split()),
        ids=_all_ids({id, *other_ids}),
        columns=tuple(
            (headings[column] or f"column {column + 1}", cells[column])
            for column in columns.carried
            if headings[column] or cells[column]
        ),
        group=group_in(text_in(columns.group)),
    )
    _check_person(row.line, person)
    return person


def _has_made_up_login(row: _Row, columns: Columns) -> bool:
    """Return whether a row's login is a hash, as that of Canvas's Test Student is."""
    if columns.canvas_login is None or columns.canvas_login >= len(row.cells):
        return False
    return bool(re.fullmatch("[0-9a-f]{40}", row.cells[columns.canvas_login]))


def _check_person(line: int, person: Person) -> None:
    """Raise _Mistake if a person's name is missing, or a text is damaged or too long."""
    name, id = person.name, person.id
    texts = (name, id, person.alias, person.group)
    if name.startswith("```") or any(one_line(text) != text for text in texts):
        cause = f"{shorten(name, 40)!r} has a code fence or a control character; remove it"
        raise _Mistake(line, cause)
    if not name:
        raise _Mistake(line, f"the row with the id {shorten(id, 40)!r} has no name")
    if max(map(len, texts)) > _MAX_NAME:
        cause = f"a name, an id, an alias or a group is over the limit of {_MAX_NAME} characters"
        raise _Mistake(line, cause)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
        cause = f"a spreadsheet has rounded the id to {id}; format that column as text"
        raise _Mistake(line, cause)


def _all_ids(cells: set[str]) -> tuple[str, ...]:
    """Return every id by which a course site may know a person, given their cells of ids."""
    return tuple(sorted({*cells, *map(number_in, cells)} - {""}))

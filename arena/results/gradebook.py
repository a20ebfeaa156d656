"""This module puts marks into a roster's own file, for a course site to take back.

Only the marks' cells are replaced. A CSV writer would quote and space the others in its own way.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.common.text import listed, listed_briefly, unknown
from arena.records.manifest import RosterFile
from arena.results.marks import spell_mark

MOST_NAMED = 20
_MOODLE_GRADE = "Grade"
_MOODLE_MAXIMUM = "maximum grade"
_MOODLE_NEEDS = ("Identifier", "Last modified (grade)")  # Its importer refuses a file without.
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)")
_CANVAS_EXCUSED = "EX"
_CANVAS_MAXIMUM = "Points Possible"
_OUT_OF_RANGE = {
    "moodle": "Moodle skips a mark below 0 or above the maximum, so `mark` should end in"
    " .clip(0, MAXIMUM). It would skip these",
    "canvas": f"these marks are below 0 or above the column's {_CANVAS_MAXIMUM}",
}


class _Cell(NamedTuple):
    """This is one cell's text, and where it lies in the file with its quotes."""

    text: str
    start: int
    end: int


class Gradebook:
    """This is a roster's file, with the column chosen in which a `site` expects the marks.

    Making one raises ArenaError if there is no such column. `site` is "moodle" or "canvas".
    """

    def __init__(self, roster: RosterFile, site: str, column: str | None) -> None:
        self._roster, self._site = roster, site
        lines = io.StringIO(roster.text, newline="")
        self._line_starts = [0, *accumulate(map(len, lines))]
        self._line_starts[0] = int(roster.text.startswith("\N{BYTE ORDER MARK}"))
        plain = rf"[^{re.escape(roster.delimiter)}\r\n]*+"
        self._cell = re.compile(rf' *+(?:"((?:[^"]++|"")*+)"?)?({plain})')
        self._headings = [cell.text for cell in self._row(roster.heading_line)]
        self._rows = {(name, id): self._row(line) for line, name, id in roster.people}
        self._column = self._find_column(column)
        texts = {person: self._text_in(row) for person, row in self._rows.items()}
        if texts and all(text and text in person for person, text in texts.items()):
            raise ArenaError(f"--column: {column!r} says who each person is; name another")

    def _row(self, line: int) -> list[_Cell]:
        """Return the cells of the row that starts on a line."""
        text, position, cells = self._roster.text, self._line_starts[line - 1], []
        while match := self._cell.match(text, position):
            value = (match[1] or "").replace('""', '"') + match[2]
            cells.append(_Cell(normalize("NFC", value.strip()), *match.span()))
            if not text.startswith(self._roster.delimiter, match.end()):
                break
            position = match.end() + 1
        return cells

    def _text_in(self, row: list[_Cell], column: int | None = None) -> str:
        """Return a row's text in a column, which by default is that of the marks."""
        column = self._column if column is None else column
        return row[column].text if column < len(row) else ""

    def _find_column(self, name: str | None) -> int:
        """Return the number of the column for the marks. Canvas's id may be left out of `name`."""
        headings, roster = self._headings, self._roster
        place = f"{roster.name}:{roster.heading_line}"
        if name is None and (self._site == "canvas" or _MOODLE_GRADE not in headings):
            assignments = list(filter(_CANVAS_ASSIGNMENT.fullmatch, headings))
            choices = [repr(heading) for heading in assignments or headings if heading]
            raise ArenaError(
                f"{place}: name the column for the marks with --column; there are"
                f" {listed_briefly(choices, MOST_NAMED)}"
            )
        name = _MOODLE_GRADE if name is None else normalize("NFC", name.strip())
        fitting = [number for number, heading in enumerate(headings) if heading == name] or [
            number
            for number, heading in enumerate(headings)
            if name.casefold() in (heading.casefold(), _title_in(heading).casefold())
        ]
        if not fitting:
            raise ArenaError(f"{place}: {unknown('column', name, filter(None, headings))}")
        if len(fitting) > 1:
            choices = [repr(headings[number]) for number in fitting]
            raise ArenaError(f"{place}: {name!r} could be the column {listed(choices, 'or')}")
        return fitting[0]

    def _is_excused(self, row: list[_Cell]) -> bool:
        return self._site == "canvas" and self._text_in(row).upper() == _CANVAS_EXCUSED

    def with_marks(self, marks: Mapping[tuple[str, str], float]) -> str:
        """Return the file's text with the marks, which are given by each person's name and id."""
        text, pieces, done = self._roster.text, [], 0
        for person, row in self._rows.items():
            if person not in marks or self._is_excused(row):
                continue
            if self._column < len(row):
                cell = row[self._column]
                pieces.append(text[done : cell.start])
            else:  # A short row gains the cells that it lacks.
                cell = row[-1]
                missing = self._column + 1 - len(row)
                pieces.append(text[done : cell.end] + self._roster.delimiter * missing)
            pieces.append(spell_mark(marks[person]))
            done = cell.end
        return "".join([*pieces, text[done:]])

    def warnings(self, marks: Mapping[tuple[str, str], float]) -> Iterator[str]:
        """Yield what the teacher should know before they upload the file with these marks."""
        file, rows = self._roster.name, self._rows
        people_by_warning = {
            "these have no mark here, and their cells are left as they were": [
                person for person in rows if person not in marks
            ],
            f"these have a mark, but no row in {file}": [
                person for person in marks if person not in rows
            ],
            f"these are excused in {file}, and stay so": [
                person for person, row in rows.items() if self._is_excused(row)
            ],
            _OUT_OF_RANGE[self._site]: [
                person
                for person, row in rows.items()
                if not self._is_excused(row) and self._is_out_of_range(row, marks.get(person, 0))
            ],
        }
        name_counts = Counter(name for name, _ in {*rows, *marks})
        for warning, people in people_by_warning.items():
            names = [f"{name} ({id})" if name_counts[name] > 1 else name for name, id in people]
            if names:
                yield f"{warning}: {listed_briefly(names, MOST_NAMED)}"
        yield from self._warnings_of_headings()

    def _is_out_of_range(self, row: list[_Cell], mark: float) -> bool:
        maximum = self._maximum_for(row).replace(",", ".")
        is_known = re.fullmatch(r"\d+(\.\d\d?)?", maximum)
        return mark < 0 or bool(is_known and mark > float(maximum))

    def _maximum_for(self, row: list[_Cell]) -> str:
        """Return the text of the highest mark that the site expects in a row, if the file says."""
        if self._site == "canvas":
            return self._points_possible
        headings = [heading.casefold() for heading in self._headings]
        if _MOODLE_MAXIMUM not in headings:
            return ""
        return self._text_in(row, headings.index(_MOODLE_MAXIMUM))

    @cached_property
    def _points_possible(self) -> str:
        """Return the column's maximum from the row that Canvas puts above the people."""
        first_person = min(line for line, _, _ in self._roster.people)
        above = map(self._row, range(self._roster.heading_line + 1, first_person))
        return next((self._text_in(row) for row in above if row[0].text == _CANVAS_MAXIMUM), "")

    def _warnings_of_headings(self) -> Iterator[str]:
        """Yield a warning if the file is not the one that the site gives out and takes back."""
        headings, file = self._headings, self._roster.name
        if self._site == "canvas":
            starts_right = headings[:2] == ["Student", "ID"] or headings[0] == "LastName"
            if not (starts_right and "Section" in headings):
                yield f"Canvas takes only its own export of the gradebook, and {file} is not one"
        # In another language, Moodle's headings are all translated.
        elif _MOODLE_GRADE in headings and not set(_MOODLE_NEEDS) <= set(headings):
            yield (
                f"a Moodle assignment takes only its own grading worksheet, which has the columns"
                f" {listed(map(repr, _MOODLE_NEEDS))}, and {file} is not one"
            )


def _title_in(heading: str) -> str:
    """Return a heading without the id that Canvas puts after an assignment's title."""
    match = _CANVAS_ASSIGNMENT.fullmatch(heading)
    return match["title"] if match else heading

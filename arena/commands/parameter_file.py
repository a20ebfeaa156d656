"""This module reads the file of `arena tune --params`, which has a parameter on each line."""

import codecs
import csv
import re
from pathlib import Path

from arena.commands.parameters import MAX_PARAMETERS, NUMBER, check_range, parse_parameter
from arena.common.errors import ArenaError
from arena.common.small_files import read_small_file
from arena.common.text import counted, one_line, shorten, slug
from arena.config.engines import parse_option
from arena.records.tuning import Parameter

_MAX_BYTES = 2**20
_MOST_MISTAKES = 10
_FORM = "name, int or float, start, min, max, c_end, r_end"
_NUMBER_COLUMNS = ("start", "min", "max", "c_end", "r_end")
_COMMENT = re.compile(r"(^|\s)(#|//|```).*")
# A row of headings is passed over only if it has the columns in the order that is assumed.
_HEADINGS = re.compile(
    r"[^,]*,([^,]*type,|int[^,]*float,)?(start|value|default|init|curr)[^,]*,(min|low)[^,]*,"
    r"(max|high)[^,]*,(c|step)[^,]*,(r|l)[^,]*"
)


def read_parameter_file(path: Path) -> list[Parameter]:
    """Return the parameters in a file. Raise ArenaError with the lines that have mistakes."""
    parameters: list[Parameter] = []
    first_lines: dict[str, int] = {}  # The line of each name.
    mistakes = []
    for number, line in enumerate(re.split(r"\r*\n|\r", _read_text(path)), 1):
        try:
            if not (parameter := _parse_line(_COMMENT.sub("", line).strip())):
                continue
            if (first := first_lines.setdefault(parameter.name, number)) != number:
                raise ValueError(f"{parameter.name} is already on line {first}")
            parameters.append(parameter)
        except (ValueError, csv.Error) as error:
            mistakes.append(f"{path}:{number}: {one_line(str(error))}")
    if len(mistakes) > _MOST_MISTAKES:
        mistakes[_MOST_MISTAKES:] = [f"and {counted(len(mistakes) - _MOST_MISTAKES, 'more line')}"]
    if mistakes:
        raise ArenaError("\n".join(mistakes))
    if not parameters:
        raise ArenaError(f"{path} has no parameters; write one on each line, as {_FORM}")
    if len(parameters) > MAX_PARAMETERS:
        raise ArenaError(
            f"{path} has {len(parameters):,} parameters,"
            f" and at most {MAX_PARAMETERS} can be tuned at once"
        )
    return parameters


def _read_text(path: Path) -> str:
    """Return the text of a file in UTF-8, or in the UTF-16 that PowerShell's `>` writes."""
    contents = read_small_file(path, str(path), _MAX_BYTES)
    is_utf_16 = contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return contents.decode("utf-16" if is_utf_16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = contents[: error.start].count(b"\n") + 1
        raise ArenaError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None


def _parse_line(line: str) -> Parameter | None:
    """Return a line's parameter, or None if it is empty or has headings. Raises ValueError."""
    if re.fullmatch("sep=.?", line):  # This tells a spreadsheet what separates the cells.
        return None
    if re.search("=.*:", line):
        return parse_parameter(line.removeprefix("--param ").removesuffix("\\").strip())
    cells = _split(line)
    if not cells or _HEADINGS.fullmatch(",".join(map(slug, cells))):
        return None
    name, *numbers = cells
    if name.lower() in ("int", "float"):
        raise ValueError(f"expected {_FORM}; but the name is missing")
    is_typed = bool(numbers) and numbers[0][:1].isalpha()
    if len(numbers) != len(_NUMBER_COLUMNS) + is_typed:
        raise ValueError(
            f"expected {_FORM}; but {shorten(line, 60)!r} has {counted(len(cells), 'field')}"
        )
    name, _ = parse_option(name, "")
    try:
        return _from_cells(name, numbers.pop(0).lower() if is_typed else None, numbers)
    except ValueError as error:
        raise ValueError(f"{shorten(name, 60)}: {error}") from None


def _split(line: str) -> list[str]:
    """Return a line's cells, without the empty ones at either end."""
    # Numbers may have decimal commas, so any other delimiter that fills the line comes first.
    delimiter = next((mark for mark in ";\t" if len(re.findall(f"[^,]{mark}", line)) > 4), ",")
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    cells = [cell.strip() for cell in row]
    filled = [column for column, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1] if filled else []


def _from_cells(name: str, kind: str | None, cells: list[str]) -> Parameter:
    """Return the parameter with the numbers of `_NUMBER_COLUMNS`. fishtest gives no `kind`."""
    if kind not in ("int", "float", None):
        raise ValueError(f"expected {_FORM}; but the second field is {shorten(kind or '', 20)!r}")
    start, low, high, c_end, r_end = map(_parse_number, _NUMBER_COLUMNS, cells)
    is_whole = (
        kind == "int"
        if kind
        else all(cell.lstrip("+-\N{MINUS SIGN}").isdigit() for cell in cells[:3])
    )
    parameter = Parameter(name, start, low, high, is_whole, c_end=c_end, r_end=r_end)
    check_range(parameter, cells[:3], order="start, min, max", names=("min", "max"))
    if is_whole and not all(number.is_integer() for number in (start, low, high)):
        raise ValueError("an int needs whole numbers for its start, min and max")
    # OpenBench takes 0 for an int, whose c_end is never less than a half.
    if not 0 <= c_end <= high - low or not (c_end or is_whole):
        raise ValueError(f"c_end must be above 0 and at most max less min, not {cells[3]}")
    if not 0 < r_end <= 1:
        raise ValueError(f"r_end must be above 0 and at most 1, as in 0.002, not {cells[4]}")
    return parameter


def _parse_number(column: str, cell: str) -> float:
    """Read a number, which may have a decimal comma unless that could mark thousands."""
    text = cell.replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"its {column}, {cell}, can be read in two ways; write it without a comma")
    if not re.fullmatch(NUMBER, text := text.replace(",", "."), re.ASCII):
        raise ValueError(f"its {column} must be a number, not {shorten(cell, 20)!r}")
    return float(text)

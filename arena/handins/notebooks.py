"""This module turns a Jupyter notebook's code cells into a script."""

import ast
import json
import re
from pathlib import Path

MAX_BYTES = 50 * 2**20
_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+).*\n?")
_PYTHON_CELL_MAGICS = ("time", "capture", "writefile", "file")  # Python follows each of these.
# This matches a line such as `%pip install x`, `!ls` or `print?`.
_IPYTHON_LINE = re.compile(r"(?m)^(?P<indent>[ \t]*)(?P<line>(?:%|! *)[\w./%].*|[\w.]+\?+)$")


def _as_python(cell: str) -> str:
    """Return a cell as plain Python, in which whatever was meant for IPython does nothing."""
    if magic := _CELL_MAGIC.match(cell):
        cell = cell[magic.end() :] if magic["name"] in _PYTHON_CELL_MAGICS else ""
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _IPYTHON_LINE.sub(r"\g<indent>pass  # \g<line>", cell)
    return cell


def script_of(notebook: Path) -> str:
    """Return a notebook's code cells as one script.

    Raise ValueError if the notebook is too large, unreadable or without code. The message is the
    rest of a sentence that starts with the notebook's name.
    """
    if notebook.stat().st_size > MAX_BYTES:
        raise ValueError("is over the limit of 50 MB; clear its outputs")
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("is not a notebook that can be read") from None
    if not "".join(code).strip():
        raise ValueError("has no code")
    return "".join(
        f"# Code cell {number}\n{_as_python(cell)}\n\n" for number, cell in enumerate(code, 1)
    )

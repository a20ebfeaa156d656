"""This module turns a Jupyter notebook's code cells into a script.

The script is the cells as plain Python, if that does all that the bot needs. Otherwise it hands
the cells to IPython when the bot starts. Neither depends on what is installed here.
"""

import json
from pathlib import Path

from arena.common.cells import as_plain_python
from arena.handins.notebook_needs import needs_ipython
from arena.handins.notebook_starts import note_on_starts

MAX_BYTES = 50 * 2**20
_IPYTHON_SCRIPT = """\
# arena made this script of a notebook that needs IPython.
from arena.sdk.notebook import run_cells

CELLS = [
{cells}]

run_cells(CELLS)
"""


def script_of(notebook: Path) -> str:
    """Return a script that runs a notebook's code cells, in the notebook's folder.

    Raise ValueError if the notebook is too large, unreadable or without code. The message is the
    rest of a sentence that starts with the notebook's name.
    """
    cells = code_cells(notebook)
    plain_cells = list(map(as_plain_python, cells))
    if needs_ipython(cells, plain_cells, notebook.parent):
        return _IPYTHON_SCRIPT.format(cells="".join(map(_as_list_item, cells)))
    return "".join(
        f"# Code cell {number}\n{cell}\n\n" for number, cell in enumerate(plain_cells, 1)
    )


def note_on(notebook: Path) -> str:
    """Say which bot plays, if a notebook starts several. Otherwise, return ""."""
    try:
        cells = code_cells(notebook)
    except ValueError:  # `script_of` reports this.
        return ""
    with_ipython = needs_ipython(cells, list(map(as_plain_python, cells)), notebook.parent)
    note = note_on_starts(cells, with_ipython)
    return note and f"{notebook.name} {note}"


def code_cells(notebook: Path) -> list[str]:
    """Return the source of each code cell, or raise ValueError as `script_of` does."""
    if notebook.stat().st_size > MAX_BYTES:
        raise ValueError("is over the limit of 50 MB; clear its outputs")
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("is not a notebook that can be read") from None
    if not "".join(code).strip():
        raise ValueError("has no code")
    return code


def _as_list_item(cell: str) -> str:
    """Return a cell as a string in a Python list. Its lines stay lines, so its mark is found."""
    for text, escape in (("\\", "\\\\"), ("'''", "\\'\\'\\'"), ("\r", "\\r"), ("\0", "\\x00")):
        cell = cell.replace(text, escape)
    return f"'''\\\n{cell}\\\n''',\n"

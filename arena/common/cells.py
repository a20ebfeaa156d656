"""This module makes plain Python of a notebook's cell, without IPython.

Its result is part of the version of every notebook that needs no more, so it may not change.
"""

import ast
import re

# A Kaggle agent's script starts so if it was made of all of a notebook's cells.
WHOLE_NOTEBOOK = "# The notebook writes no script with %%writefile, so all of its cells run.\n"
CELL_MAGIC = re.compile(r"\s*+%%(?P<name>\w+)(?P<arguments>.*)\n?")
FILE_MAGICS = ("writefile", "file")
_PYTHON_CELL_MAGICS = ("time", "capture", *FILE_MAGICS)  # Python follows each of these.
# This matches a line such as `%pip install x`, `!ls` or `print?`.
IPYTHON_LINE = re.compile(r"(?m)^(?P<indent>[ \t]*)(?P<line>(?:%|! *)[\w./%].*|[\w.]+\?+)$")


def as_plain_python(cell: str) -> str:
    """Return a cell as plain Python, in which whatever was meant for IPython does nothing."""
    if magic := CELL_MAGIC.match(cell):
        cell = cell[magic.end() :] if magic["name"] in _PYTHON_CELL_MAGICS else ""
    if not IPYTHON_LINE.search(cell):
        return cell
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return IPYTHON_LINE.sub(r"\g<indent>pass  # \g<line>", cell)
    return cell


def file_written_by(cell: str) -> str:
    """Return the name of the file that a `%%writefile` cell writes, or "" for any other cell."""
    magic = CELL_MAGIC.match(cell)
    if not magic or magic["name"] not in FILE_MAGICS:
        return ""
    words = magic["arguments"].split()
    return words[-1].strip("'\"") if words else ""

"""A Jupyter notebook's code cells as a script."""

import ast
import json
import re
from pathlib import Path

MAX_BYTES = 50 * 2**20
_PYTHON_CELL_MAGICS = ("time", "capture", "writefile", "file")


def _as_python(cell: str) -> str:
    """Lines for the notebook itself, such as `%pip install`, do nothing."""
    if magic := re.match(r"\s*%%(\w+).*\n?", cell):
        cell = cell[magic.end() :] if magic[1] in _PYTHON_CELL_MAGICS else ""
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return re.sub(r"(?m)^([ \t]*)((?:%|! *)[\w./%].*|[\w.]+\?+)$", r"\1pass  # \2", cell)
    return cell


def script_of(notebook: Path) -> str:
    """Raises ValueError, whose message goes on from the notebook's name."""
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

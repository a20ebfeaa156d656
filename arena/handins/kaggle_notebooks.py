"""This module takes a Kaggle agent out of its notebook.

Such a notebook writes its agent to a file with `%%writefile`. Its other cells install libraries,
play trial games and draw them, and are no part of what its author submits.
"""

from pathlib import Path, PurePosixPath

from arena.common.cells import CELL_MAGIC, WHOLE_NOTEBOOK, as_plain_python, file_written_by
from arena.handins.notebooks import code_cells
from arena.handins.places import write_text
from arena.process.files import refusal

_USUAL_NAMES = ("main.py", "submission.py")
_KAGGLE_FOLDER = "/kaggle/working/"  # A notebook runs there on Kaggle.


def write_agent(notebook: Path) -> None:
    """Replace a notebook with the files that it writes, of which the agent becomes main.py.

    If it writes no Python file, its own code is the agent. Raise BotError if it cannot be read.
    """
    try:
        cells = code_cells(notebook)
    except ValueError as error:
        raise refusal("its notebook was refused", f"{notebook.name} {error}") from None
    files = _files_written_by(cells)
    scripts = [name for name in reversed(files) if name.endswith(".py")]
    if agents := [*filter(files.__contains__, _USUAL_NAMES), *scripts]:
        files["main.py"] = files[agents[0]]
    else:
        files["main.py"] = WHOLE_NOTEBOOK + "".join(
            f"{as_plain_python(cell)}\n\n" for cell in cells
        )
    notebook.unlink()  # A change in its outputs must not make a new version.
    for name, text in files.items():
        write_text(notebook.parent, name, text)


def _files_written_by(cells: list[str]) -> dict[str, str]:
    """Return the text of each file that the cells write in or under the notebook's folder."""
    files: dict[str, str] = {}
    for cell in cells:
        path = PurePosixPath(file_written_by(cell).removeprefix(_KAGGLE_FOLDER))
        magic = CELL_MAGIC.match(cell)
        if magic and path.name and not path.is_absolute() and ".." not in path.parts:
            appends = not {"-a", "--append"}.isdisjoint(magic["arguments"].split())
            earlier = files.get(str(path), "") if appends else ""
            files[str(path)] = earlier + cell[magic.end() :].removesuffix("\n") + "\n"
    return files

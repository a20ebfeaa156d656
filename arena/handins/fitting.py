"""This module fits an entry to a harness. Every command that takes an entry does so through `fit`.

A fitted entry holds only its author's files, each where it will lie in the bot's copy. Fitting it
again changes nothing, so it can be stored as it is.
"""

import tempfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.handins import notebooks
from arena.handins.expected_file import EntryFile, ExpectedFile, files_in, list_files_briefly
from arena.process.clashes import Clashes
from arena.process.files import has_same_text, reading, refusal
from arena.records.terms import HarnessCopy

# These are the different harnesses of one game's divisions. None stands for those that have none.
Harnesses = tuple[HarnessCopy | None, ...]


class Fitted(NamedTuple):
    """This is an entry that is ready to have its harness laid over it."""

    folder: Path  # The entry's own files, without the harness's.
    program: str  # The name under which its main file was handed in.
    notes: tuple[str, ...]  # Each choice that was made, which its author may not expect.


@reading()
def fit(folder: Path, harness: HarnessCopy) -> Fitted | None:
    """Fit the entry in `folder` to a harness. Return None if it may run as a whole program.

    `folder` must be arena's own copy, since its files are moved to a new folder beside it. Call
    this only under `read_hand_in`. Raise BotError if the entry lacks what the harness needs.
    """
    scratch = Path(tempfile.mkdtemp(dir=folder.parent))
    notes: list[str] = []
    if harness.hand_in:
        search = ExpectedFile(folder, harness, scratch)
        chosen = search.choose()
        files, program = _around(chosen, search, harness, notes), chosen.path.name
    else:
        files = _without_clashes(
            {file.shown: file.path for file in files_in(folder)}, harness, notes
        )
        program = list_files_briefly(list(files))
    target = scratch / "entry"
    for name, file in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        file.rename(target / name)
    return Fitted(folder=target, program=program, notes=tuple(notes))


def fit_for_storing(folder: Path, harnesses: Harnesses) -> Fitted | None:
    """Do as `fit` does for an entry that is stored once, and played in several divisions."""
    return fit(folder, harnesses[0]) if harnesses[0] else None


def _around(
    chosen: EntryFile, search: ExpectedFile, harness: HarnessCopy, notes: list[str]
) -> dict[str, Path]:
    """Return the hand-in and the files that lie around it, by their names in the bot's copy."""
    root = chosen.path.parent
    for name in reversed(PurePosixPath(harness.hand_in).parent.parts):
        if root.name != name or root == chosen.top:
            break
        root = root.parent
    others = {
        str(file.path.relative_to(root)): file.path
        for file in search.files
        if file != chosen and file.path.is_relative_to(root)
    }
    if chosen.path.name != PurePosixPath(harness.hand_in).name:
        notes.append(f"{chosen.path.name} is taken as {harness.hand_in}")
    if search.is_notebook(chosen):
        _make_script(chosen.path)
    others.pop(harness.hand_in, None)
    return {harness.hand_in: chosen.path, **_without_clashes(others, harness, notes)}


def _make_script(notebook: Path) -> None:
    """Replace a notebook's contents with its code."""
    try:
        notebook.write_text(notebooks.script_of(notebook), "utf-8", "replace")
    except ValueError as error:
        raise refusal("its notebook was refused", f"{notebook.name} {error}") from None


def _without_clashes(
    files: dict[str, Path], harness: HarnessCopy, notes: list[str]
) -> dict[str, Path]:
    """Leave out the files that the harness's win against, with a note unless they are equal."""
    clashes = Clashes({*harness.hashes, *filter(None, [harness.hand_in])})
    kept = {}
    for name, file in files.items():
        if not (reason := clashes.reason(name)):
            kept[name] = file
        elif name not in harness.hashes:
            notes.append(f"not used: {name}: {reason}")
        elif not has_same_text(file, harness.folder / name):
            notes.append(f"not used: {name}: it is a changed copy of the harness's own file")
    return kept

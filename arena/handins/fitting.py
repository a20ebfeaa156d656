"""This module fits an entry to a harness. Every command that takes an entry does so through `fit`.

A fitted entry holds only its author's files, each where it will lie in the bot's copy. Fitting it
again changes nothing, so it can be stored as it is. What is made here is part of a bot's version.
"""

import shutil
import tempfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.common import held_files
from arena.handins import notebooks
from arena.handins.expected_file import EntryFile, ExpectedFile, list_briefly
from arena.handins.mix_ups import refuse_kit
from arena.handins.places import copy_with_date, require_place, write_text
from arena.handins.sources import COMPILED_SUFFIXES, PROGRAM_SUFFIXES, suffix_of, without_txt
from arena.handins.whole_programs import is_whole_program
from arena.process.clashes import Clashes
from arena.process.files import has_same_text, reading, refusal
from arena.process.staging import is_report
from arena.records.bots import HarnessCopy
from arena.records.games import BotError

# These are the different harnesses of one game's divisions. None stands for those that have none.
Harnesses = tuple[HarnessCopy | None, ...]
_Files = dict[str, Path]  # An entry's files, by their names in the bot's copy.
_PACKED_FOLDER = "bot.zip"  # `arena submit` sends a folder to a ladder under this name.
_TORCH_MEMBER = "data.pkl"  # PyTorch's checkpoints are zips of one folder, which holds this.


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
    entry = ExpectedFile(folder, harness, scratch)
    for wheel in (file.path for file in entry.files if file.path.suffix == ".whl"):
        refuse_kit(wheel.parent)
    if harness.named.whole_programs and is_whole_program(entry, harness):
        return None
    notes: list[str] = []
    if harness.hand_in:
        chosen = entry.choose()
        files, program = _around(chosen, entry, harness, notes), chosen.path.name
    else:
        files = _any_files(entry, folder, harness, notes)
        program = list_briefly(list(files))
    for name in files:  # An entry's Main.py must not overwrite the harness's main.py.
        require_place(harness.folder, name)
    target = scratch / "entry"
    for name, file in files.items():
        require_place(target, name).parent.mkdir(parents=True, exist_ok=True)
        held_files.replace(file, target / name)
    return Fitted(folder=target, program=program, notes=tuple(notes))


@reading()
def fit_for_storing(folder: Path, harnesses: Harnesses) -> Fitted | None:
    """Do as `fit` does, for an entry that is stored once and played in all of a game's divisions.

    Different harnesses may need different files, so an entry that fits any is stored as it came.
    """
    if len(harnesses) == 1:
        return fit(folder, harnesses[0]) if harnesses[0] else None
    fits, refusals = [], []
    for harness in filter(None, harnesses):
        if None in harnesses:
            harness = harness._replace(named=harness.named._replace(whole_programs=True))
        copy = Path(tempfile.mkdtemp(dir=folder.parent)) / "files"
        shutil.copytree(folder, copy, copy_function=copy_with_date)
        try:
            fits.append(fit(copy, harness))
        except BotError as error:
            refusals.append(error)
    if not fits:
        raise refusals[0]
    if None in fits:
        return None
    notes = dict.fromkeys(note for fitted in fits if fitted for note in fitted.notes)
    programs = dict.fromkeys(fitted.program for fitted in fits if fitted)
    return Fitted(folder=folder, program=list_briefly(list(programs)), notes=tuple(notes))


def _around(
    chosen: EntryFile, entry: ExpectedFile, harness: HarnessCopy, notes: list[str]
) -> _Files:
    """Return the hand-in, and the files that lie beside and below it."""
    wanted, root = PurePosixPath(harness.hand_in), chosen.path.parent
    for name in reversed(wanted.parent.parts):
        if root.name != name or root == chosen.top:
            break
        root = root.parent
    if chosen.path.name != wanted.name:
        notes.append(f"{chosen.path.name} is taken as {wanted}")
    if work := [file.shown for file in entry.passed_over_for(chosen)]:
        notes.append(f"the untouched template runs, and not {list_briefly(work)}")
    rivals = [file for file in entry.by_name() if file != chosen]
    others, outside = {}, []
    for file in (file for file in entry.files if file != chosen):
        if file in rivals:
            if not has_same_text(file.path, chosen.path):
                notes.append(f"not used: {file.shown}: {chosen.shown} runs instead")
        elif file.path.is_relative_to(root):
            others[file.path.relative_to(root).as_posix()] = file.path
        elif _is_code(file) and not (file.is_test or entry.is_harness_file(file)):
            outside.append(file.shown)
    if outside:
        notes.append(f"not used: {list_briefly(outside)}: outside the folder of {chosen.shown}")
    if entry.is_notebook(chosen):
        _make_script(chosen.path)
    return {harness.hand_in: chosen.path, **_without_clashes(others, harness, notes)}


def _is_code(file: EntryFile) -> bool:
    return suffix_of(file.path) in (*PROGRAM_SUFFIXES, *COMPILED_SUFFIXES)


def _any_files(entry: ExpectedFile, folder: Path, harness: HarnessCopy, notes: list[str]) -> _Files:
    """Return the files of an entry for a harness that expects no particular name."""
    files = {file.shown: file.path for file in entry.files if file.top == folder}
    if len(files) == 1:
        files = _unpacked(entry, *files) or files
    if not files:
        raise refusal("it is empty")
    own = {name: file for name, file in files.items() if not _is_copy(name, file, harness)} or files
    if len(own) > 1 and not (own := _without_clashes(own, harness, notes)):
        raise refusal("it has only files whose names the harness needs", list_briefly(list(files)))
    # A lone .md file may be the entry itself, as a prompt is.
    if all(is_report(name) and suffix_of(Path(name)) != ".md" for name in own):
        raise refusal("it has only a report", list_briefly(list(own)))
    if len(own) > 1:
        return own
    # Staging finds a place for a lone file, even if the harness has one of its name.
    ((name, file),) = own.items()
    if suffix_of(Path(name)) == ".ipynb":
        _make_script(file)
        return {str(PurePosixPath(without_txt(name)).with_suffix(".py")): file}
    return {without_txt(name): file}


def _unpacked(entry: ExpectedFile, name: str) -> _Files:
    """Return the files in an entry's lone zip if that only wraps them, and is no checkpoint."""
    inside = [file for file in entry.files if file.shown != name]
    inside = [file for file in inside if file.top == inside[0].top]
    paths = [file.path.relative_to(file.top) for file in inside]
    wrappers = 0
    while paths and all(path.parent.name and path.parts[0] == paths[0].parts[0] for path in paths):
        paths, wrappers = [Path(*path.parts[1:]) for path in paths], wrappers + 1
    is_wrapper = wrappers or name == _PACKED_FOLDER or any(map(_is_code, inside))
    if not is_wrapper or Path(_TORCH_MEMBER) in paths:
        return {}
    return {path.as_posix(): file.path for path, file in zip(paths, inside, strict=True)}


def _make_script(notebook: Path) -> None:
    """Replace a notebook's contents with its code."""
    try:
        write_text(notebook.parent, notebook.name, notebooks.script_of(notebook))
    except ValueError as error:
        raise refusal("its notebook was refused", f"{notebook.name} {error}") from None


def _is_copy(name: str, file: Path, harness: HarnessCopy) -> bool:
    """Tell whether the harness has the same file under the same name."""
    return name in harness.hashes and has_same_text(file, harness.folder / name)


def _without_clashes(files: _Files, harness: HarnessCopy, notes: list[str]) -> _Files:
    """Leave out the files that the harness's win against, with a note unless they are equal."""
    clashes = Clashes({*harness.hashes, *filter(None, [harness.hand_in])})
    kept = {}
    for name, file in files.items():
        if not (reason := clashes.reason(name)):
            kept[name] = file
        elif name not in harness.hashes:
            notes.append(f"not used: {name}: {reason}")
        elif not _is_copy(name, file, harness):
            notes.append(f"not used: {name}: it is a changed copy of the harness's own file")
    return kept

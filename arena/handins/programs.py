"""This module makes an ordinary bot of an archive, a notebook, a project or a plain folder.

An ordinary bot is a single program, or a folder with a main.py or a bot.yaml. A hand-in that is
neither is called wrapped.
"""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.common.text import one_line
from arena.config.bot_paths import is_tarball
from arena.config.bots import BOT_FILE
from arena.handins import kaggle_notebooks, notebooks
from arena.handins.archives import Allowance
from arena.handins.limits import read_hand_in
from arena.handins.mix_ups import note_on_rivals
from arena.handins.projects import PROJECT_SUFFIXES, find_project, own_files
from arena.handins.recipes import make_runnable
from arena.handins.search import locate, unzip
from arena.handins.sources import first_bytes, has_file, suffix_of, visible_in, without_txt
from arena.process import system
from arena.process.files import copy_files, is_link, list_files, reading
from arena.records.bots import BotSource
from arena.records.games import BotError


class Found(NamedTuple):
    """This is the bot that was found in a hand-in."""

    folder: Path  # The bot, as an ordinary folder.
    program: str  # The name under which its program was handed in.
    unused: list[Path]  # The files and folders outside `folder`, which are no part of the bot.
    notes: tuple[str, ...] = ()  # Each choice that was made, which its author may not expect.


def find_bot(folder: Path, protocol: str = "arena") -> Found:
    """Find the one bot in or under a folder, and make its folder an ordinary bot.

    `folder` must be arena's own copy, because it is changed. Call this only under `read_hand_in`.
    Raise BotError if the folder holds no bot, or several.
    """
    program, unused = locate(folder)
    if protocol == "kaggle" and suffix_of(program) == ".ipynb":
        kaggle_notebooks.write_agent(program)
        return Found(folder=program.parent, program=program.name, unused=unused)
    choice = _note_on_project(program) or note_on_rivals(program)
    notes = tuple(filter(None, (choice, _note_on_notebook(program))))
    bot = make_runnable(program, folder)
    unused = [path for path in unused if not path.is_relative_to(bot)]
    return Found(folder=bot, program=program.name, unused=unused, notes=notes)


def _note_on_project(program: Path) -> str:
    """Say that a script runs in place of the project beside it, if it does."""
    suffix = suffix_of(program)
    is_script = suffix in (".sh", ".py", ".ipynb", ".js") or (
        not suffix and program.is_file() and first_bytes(program, 2) == b"#!"
    )
    if is_script and program.name not in ("bot.py", "main.py"):
        with suppress(BotError):  # An unclear project is no reason to refuse the script.
            if project := find_project(own_files(program.parent)):
                return (
                    f"{program.name} runs, so the project with {project.name} is not built;"
                    f" if {program.name} is not meant to start the bot, leave it out"
                )
    return ""


def _note_on_notebook(program: Path) -> str:
    return notebooks.note_on(program) if suffix_of(program) == ".ipynb" else ""


def _note_on_folder(source: BotSource) -> str:
    """Say which program runs, if a bot that needs no unwrapping has several."""
    if source.command or not source.is_exact:
        return ""
    return note_on_rivals(
        source.path / (BOT_FILE if (source.path / BOT_FILE).exists() else "main.py")
    )


def is_wrapped(source: BotSource) -> bool:
    """Return whether a bot must be unwrapped before it can run.

    Of a glob's matches and of submissions, only a .tar.gz is, or a file in Java, Rust or Go.
    """
    path = source.path
    if (is_tarball(path) or path.suffix in PROJECT_SUFFIXES) and path.is_file():
        is_refused = source.submitted and is_link(path)
        return not (source.command or is_refused or _runs_by_itself(path))
    if not source.is_exact or not (path.is_dir() or path.is_file()):
        return False
    if path.is_dir():
        return not (source.command or has_file(path, "main.py") or os.path.lexists(path / BOT_FILE))
    if path.suffix.lower() == ".zip":
        return not _runs_by_itself(path)
    if source.command:
        return False
    return suffix_of(path) == ".ipynb" or without_txt(path.name) != path.name


def _runs_by_itself(file: Path) -> bool:
    """Return whether a file is executable and names its interpreter, as a zip application does."""
    if not system.is_program(file):
        return False
    start = first_bytes(file, 3)
    return start.startswith(b"#!") and start != b"#!["  # The latter is an attribute in Rust.


def unwrap(
    source: BotSource, scratch: Path, note: Callable[[str], None] = lambda _: None
) -> BotSource:
    """Return a source as an ordinary bot, which is made under `scratch` if the source is wrapped.

    `note` is told of each choice that was made. Raise BotError if the source cannot be read within
    the limits, or does not hold exactly one bot.
    """
    with reading():
        if not is_wrapped(source):
            if text := _note_on_folder(source):
                note(one_line(f"{source.name}: {text}"))
            return source
        target = Path(tempfile.mkdtemp(dir=scratch)).absolute() / "bot"
        withheld = source.withheld.absolute() if source.withheld else None
        absolute = source._replace(path=source.path.absolute(), withheld=withheld)
        folder, notes = read_hand_in(_unwrap_in, absolute, target)
    for text in notes:
        note(one_line(f"{source.name}: {text}"))
    return source._replace(path=folder, withheld=None)


def _unwrap_in(source: BotSource, folder: Path) -> tuple[Path, tuple[str, ...]]:
    """Unwrap a bot in a new folder. Return the folder that is the ordinary bot, and any notes."""
    _copy_or_unzip(source, folder)
    if not source.command:
        found = find_bot(folder, source.engine.protocol)
        return found.folder, found.notes
    # The user's command needs no search. It runs below any folders that only wrap a zip.
    while len(children := visible_in(folder)) == 1 and children[0].is_dir():
        folder = children[0]
    return folder, ()


def _copy_or_unzip(source: BotSource, target: Path) -> None:
    """Put a wrapped bot's files in a new folder, without the file of the league's secrets."""
    if not source.path.is_dir() and (
        source.path.suffix.lower() == ".zip" or is_tarball(source.path)
    ):
        unzip(source.path, target, Allowance())
        return
    files = list_files(source.path, [])
    if source.withheld:
        files = {name: file for name, file in files.items() if not file.samefile(source.withheld)}
    copy_files(files, target)

"""This module looks through a hand-in's folders and zips for its one program."""

import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena.common.paths import in_order
from arena.config.bot_paths import is_tarball
from arena.config.bots import BOT_FILE
from arena.handins import projects
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.handins.build_scripts import only_builds
from arena.handins.mix_ups import refuse_kit
from arena.handins.sources import (
    COMPILED_SUFFIXES,
    MAKEFILES,
    PROGRAM_SUFFIXES,
    first_bytes,
    has_file,
    list_names,
    programs_in,
    suffix_of,
    visible_in,
    without_txt,
)
from arena.process import system
from arena.process.files import refusal
from arena.records.games import BotError

_OTHER_ARCHIVE_SUFFIXES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_MAX_NESTING = 8
_STARTERS = ("bot", "main", "run")
# A program that plays must read its input, use the SDK, or start another program.
_SIGN_OF_PLAY = re.compile(rb"arena|stdin|input\b|scanf|\bcin\b|\bread\b|exec|subprocess|system\(")


class Located(NamedTuple):
    """This says where a hand-in's program is, before anything is done to make it run."""

    program: Path
    unused: list[Path]  # The files and folders outside the program's folder.


def locate(folder: Path) -> Located:
    """Return where the one program in or under a folder is. Zips are unpacked there as needed.

    Raise BotError if there is no program, or there are several.
    """
    allowance = Allowance()
    try:
        located = _search(folder, allowance, depth=0)
    except BotError:
        if project := _locate_project(folder):
            return project
        raise
    if not located or _may_be_side_script(located.program):
        located = _locate_project(folder) or located
    located = located or _locate_in_tarball(folder, allowance) or _locate_by_suffix(folder)
    if not located:
        raise _no_program_refusal(folder)
    return located


def _locate_in_tarball(folder: Path, allowance: Allowance) -> Located | None:
    """Look in a folder's only .tar.gz. This comes last, since one beside a program is its data."""
    tarballs = [path for path in folder.rglob("[!.]*") if is_tarball(path) and path.is_file()]
    if len(tarballs) != 1:
        return None
    inner = Path(tempfile.mkdtemp(prefix=".", dir=folder)) / "tar"
    unzip(tarballs[0], inner, allowance)
    return _search(inner, allowance, depth=1)


def _locate_by_suffix(folder: Path) -> Located | None:
    """Look for an .exe or a .bat, if this system runs those.

    This comes after all else, so a hand-in with a source is the same bot on every system.
    """
    files = projects.own_files(folder)
    programs = [path for path in files if path.suffix.lower() in system.PROGRAM_SUFFIXES]
    programs = [path for path in programs if path.stem.lower() in _STARTERS] or programs
    if len(programs) > 1:
        cause = "it has several programs, and no way to choose"
        raise refusal(cause, list_names(programs), "Call the one to run bot.exe or bot.bat.")
    return _with_unused(programs[0], folder) if programs else None


def _may_be_side_script(program: Path) -> bool:
    """Return whether a program may merely lie beside a project, as a script for plots would."""
    if only_builds(program):
        return True
    return suffix_of(program) in (".py", ".ipynb") and program.name not in ("bot.py", "main.py")


def _may_play_instead(file: Path) -> bool:
    """Return whether a file is a program that could play, in another language than a project's."""
    if suffix_of(file) not in PROGRAM_SUFFIXES or suffix_of(file) == ".java":
        return False
    return bool(_SIGN_OF_PLAY.search(first_bytes(file))) and not only_builds(file)


def _locate_project(folder: Path) -> Located | None:
    """Look for a project in Rust, Go or Java, unless a program in another language could play."""
    files = projects.own_files(folder)
    if any(path.name == BOT_FILE or _may_play_instead(path) for path in files):
        return None
    program = projects.find_project(files)
    return _with_unused(program, folder) if program else None


def _with_unused(program: Path, folder: Path) -> Located:
    """Return a program's place, with all in `folder` that lies outside the program's own folder."""
    above = [parent for parent in program.parent.parents if parent.is_relative_to(folder)]
    unused = [
        path
        for parent in reversed(above)
        for path in visible_in(parent)
        if not program.is_relative_to(path) and suffix_of(path) != ".zip"
    ]
    return Located(program=program, unused=unused)


def _makefile_of(folder: Path) -> Path | None:
    """Return the makefile of a folder with compiled code, or `src` if the makefile is in there."""
    for name in MAKEFILES:
        if has_file(folder, name):
            makefile = folder / name
        elif has_file(folder, f"src/{name}"):
            makefile = folder / "src"
        else:
            continue
        has_compiled_code = any(path.suffix in COMPILED_SUFFIXES for path in folder.rglob("*"))
        return makefile if has_compiled_code else None
    return None


def _without_side_scripts(programs: list[Path], folder: Path) -> list[Path]:
    """Leave out Python scripts that merely lie beside a bot's folder, such as one for plots.

    If a subfolder holds a bot, a script stays only if it looks like a bot or names that subfolder.
    """
    bot_folders = [
        path.parent
        for name in ("bot.py", "main.py", BOT_FILE)
        for path in folder.glob(f"*/{name}")
        if system.exists_as_spelt(path.parent, name)
    ]
    if not bot_folders:
        return programs
    signs = [b"arena", b"stdin", b"input(", *(os.fsencode(path.name) for path in bot_folders)]

    def has_sign(script: Path) -> bool:
        code = first_bytes(script)
        return any(sign in code for sign in signs)

    return [path for path in programs if suffix_of(path) != ".py" or has_sign(path)]


def _program_of(folder: Path) -> Path | None:
    """Return the program that lies directly in a folder, if any. Raise BotError if several do.

    A bot.yaml, a makefile, or a `src` with a makefile, stands for the program that it describes.
    """
    files = {path.name: path for path in visible_in(folder) if path.is_file()}
    for usual_name in (BOT_FILE, "main.py", "bot.py"):
        if usual_name in files:
            return files[usual_name]
    programs = [
        path for name, path in files.items() if without_txt(name).lower() in ("main.py", "bot.py")
    ]
    if not programs:
        if makefile := _makefile_of(folder):
            return makefile
        programs = _without_side_scripts(programs_in(folder), folder)
    if len(programs) > 1:
        raise refusal(
            "it has several programs, and no way to choose",
            quote=list_names(programs),
            hint="Call the one to run bot.py.",
        )
    return programs[0] if programs else None


def _search(folder: Path, allowance: Allowance, depth: int) -> Located | None:
    """Look for the one program in a folder, and failing that in its subfolders and zips.

    Raise BotError if there are several, or if there is none and a subfolder or zip was refused.
    """
    refuse_kit(folder)
    if program := _program_of(folder):
        return Located(program=program, unused=[])
    if depth >= _MAX_NESTING:
        return None
    children = visible_in(folder)
    bots: dict[Path, Located] = {}  # The bot in each child that has one.
    refusals = []
    for child in children:
        try:
            inner = child
            if child.is_file() and suffix_of(child) == ".zip":
                inner = Path(tempfile.mkdtemp(prefix=".", dir=folder)) / "zip"
                unzip(child, inner, allowance)
            if inner.is_dir() and (located := _search(inner, allowance, depth + 1)):
                bots[child] = located
        except BotError as error:
            refusals.append(error)
    if len(bots) > 1:
        raise refusal(
            "it has several bots, and no way to choose",
            quote=list_names(list(bots)),
            hint="Hand in only one.",
        )
    if bots:
        chosen, located = bots.popitem()
        siblings = [child for child in children if child != chosen]
        return located._replace(unused=siblings + located.unused)
    if refusals:
        raise refusals[0]
    return None


def unzip(file: Path, target: Path, allowance: Allowance) -> None:
    """Unpack a zip or a .tar.gz that was handed in, and raise BotError if it is refused."""
    try:
        unpack(file, target, allowance)
    except BadArchive as error:
        kind = ".tar.gz" if is_tarball(file) else "zip"
        raise refusal(f"its {kind} was refused", quote=f"{file.name} {error}") from None


def _no_program_refusal(folder: Path) -> BotError:
    """Return the error for a hand-in without a program, which says what it holds instead."""
    files = [
        path for path in in_order(folder.rglob("*")) if path.is_file() and suffix_of(path) != ".zip"
    ]
    if any(suffix_of(path) in _OTHER_ARCHIVE_SUFFIXES for path in files):
        return refusal(
            "it holds an archive that is not a zip",
            quote=list_names(files),
            hint="Hand in a .zip.",
        )
    return refusal(
        "it holds no program",
        quote=f"only {list_names(files)}" if files else "it is empty",
        hint="Hand in the bot's code, such as bot.py.",
    )

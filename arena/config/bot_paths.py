"""These functions find bots on disk, and give them their default names."""

import os
from collections import Counter
from functools import partial
from glob import glob, has_magic
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from arena.common.file_names import meant_name
from arena.common.paths import in_order, with_slashes
from arena.common.text import listed, nearest, slug
from arena.config.typed_paths import in_quotes, why_miswritten
from arena.process import system
from arena.process.model_bots import HOUSE_FILE, is_model_bot
from arena.records.bots import BotSource

_DOCUMENTS = frozenset(
    ".md .txt .rst .pdf .doc .docx .odt .rtf .html .png .jpg .csv .json .yaml .yml .toml"
    " .ini .log .h .o .pyc .class .bak .orig .swp .db".split()
)
_DATA = frozenset(".txt .csv .json .yaml .yml .toml .ini .h .db".split())
_NOT_BOTS = frozenset(
    "__pycache__ __init__.py __macosx node_modules readme license licence makefile"
    " desktop.ini thumbs.db".split()
)


def could_be_bot(path: Path, *, in_harness: bool = False) -> bool:
    """Tell whether a path may be a bot. Hidden files, caches and documents cannot.

    In a harness, a file of data may be one.
    """
    refused_suffixes = _DOCUMENTS - _DATA if in_harness else _DOCUMENTS
    name = path.name.lower()
    return not (
        name.startswith((".", "#", "~$"))
        or name.endswith("~")
        or name in _NOT_BOTS
        or (in_harness and name.startswith("readme.") and path.suffix.lower() in _DOCUMENTS)
        or (path.suffix.lower() in refused_suffixes and not path.is_dir())
    )


def is_tarball(path: Path) -> bool:
    """Tell whether a path is named as a .tar.gz is."""
    return path.name.lower().endswith((".tar.gz", ".tgz"))


def default_name(path: Path, *, as_data: bool = False) -> str:
    """Return the name of a bot that is given none: its folder's name, or its file's stem.

    A .tar.gz loses both suffixes, unless a harness or a command takes it `as_data`. Stored games
    know such a bot by the longer name.
    """
    path = Path(os.path.abspath(path))
    name = meant_name(path.name)
    name = name if path.is_dir() else PurePosixPath(name).stem
    if is_tarball(path) and not (as_data or path.is_dir()) and name.lower().endswith(".tar"):
        name = Path(name).stem
    return normalize("NFC", name.encode(errors="replace").decode())


def named_as_data(bot: BotSource) -> BotSource:
    """Return a bot with the default name that it has when a harness or a command takes its file."""
    name = default_name(bot.path, as_data=True)
    return bot._replace(name=f"{name}@{bot.revision}" if bot.revision else name)


def locate(text: str, folder: Path) -> Path:
    """Return the path that `text` names from `folder`, however its accents are spelt on disk."""
    text = os.path.expanduser(text.strip())
    paths = [folder / spelt for spelt in (text, normalize("NFC", text), normalize("NFD", text))]
    return next((path for path in paths if os.path.exists(path)), paths[0])


def checked_path(text: str, folder: Path) -> Path:
    """Return what `locate` does. Raise ValueError if backslashes make it lead nowhere."""
    if not os.path.exists(path := locate(text, folder)) and (cause := why_miswritten(text)):
        raise ValueError(f"there is nothing at {in_quotes(text)}; {cause}")
    return path


def locate_bot(text: str, folder: Path) -> Path:
    """Return what `locate` does, or else the program whose suffix `text` leaves out."""
    if os.path.exists(path := locate(text, folder)):
        return path
    return Path(system.find_program(os.path.abspath(path)) or path)


def is_glob(text: str, folder: Path) -> bool:
    """Tell whether `text` is a pattern. The name of a file that exists is never one."""
    return has_magic(text) and not os.path.exists(locate(text, folder))


def expand(
    text: str, folder: Path, *, in_harness: bool = False, as_data: bool = False
) -> list[tuple[str, Path]]:
    """Return the name and path of each bot that a path or glob means. Raise ValueError for none.

    Matches that would share a name, as `*/bot.py` gives, are named after their folders.
    """
    name_of = partial(default_name, as_data=as_data)
    if not is_glob(text, folder):
        path = locate_bot(text, folder)
        if not os.path.exists(path):
            raise ValueError(explain_missing(text, path))
        return [(name_of(path), path)]

    def is_asked_for(match: str) -> bool:
        """Tell whether the pattern spells out the suffix of an entry, as `*.md` does."""
        suffix = Path(match).suffix
        return in_harness and bool(suffix) and text.strip().endswith(suffix)

    matches = glob(os.path.expanduser(text.strip()), root_dir=folder, recursive=True)
    paths = [
        folder / match
        for match in sorted(map(with_slashes, matches))
        if (could_be_bot(folder / match, in_harness=in_harness) or is_asked_for(match))
        and not _NOT_BOTS & set(match.lower().split("/"))
    ]
    # llm.py cannot play without options of its own, so `bots/*.py` means the other house bots.
    if not text.strip().endswith(HOUSE_FILE):
        paths = [path for path in paths if not (path.name == HOUSE_FILE and is_model_bot(path))]
    if not paths:
        cause = why_miswritten(text) or "paths are relative to the league file"
        raise ValueError(f"no bot matches {in_quotes(text)}; {cause}")
    name_counts = Counter(map(name_of, paths))
    return [
        (name_of(path.parent if name_counts[name_of(path)] > 1 else path), path) for path in paths
    ]


def explain_missing(text: str, path: Path, what: str = "bot") -> str:
    """Say that no bot is at `path`, which the user typed as `text`, and suggest the likely fix."""
    message = f"there is no {what} at {in_quotes(text)}"
    if cause := why_miswritten(text):
        return f"{message}; {cause}"
    if "," in text or text.startswith("-"):
        return f"{message}; write a list as [a.py, b.py], or one to a line after `- `"
    if os.path.isdir(path.parent) and (match := nearest(path.name, os.listdir(path.parent))):
        return f"{message}; did you mean {in_quotes(str(Path(text).with_name(match)))}?"
    return f"{message} (looked for {os.path.abspath(path)})"


def submission_folders(submissions: Path, game: str) -> list[Path]:
    """Return the subfolders that hold a game's entries, however its name is spelt."""
    folders = in_order(submissions.iterdir()) if submissions.is_dir() else []
    return [folder for folder in folders if slug(folder.name) == slug(game) and folder.is_dir()]


def submitted_paths(submissions: Path, game: str, *, in_harness: bool = False) -> list[Path]:
    """Return the file or folder of each entry for a game."""
    folders = submission_folders(submissions, game)
    paths = [path for folder in folders for path in in_order(folder.iterdir())]
    return [path for path in paths if could_be_bot(path, in_harness=in_harness)]


def stray_submissions(submissions: Path, games: set[str]) -> list[str]:
    """Return a warning for each entry that will not play because of where it lies."""
    if not submissions.is_dir():
        match = nearest(submissions.name, glob("*/", root_dir=submissions.parent))
        advice = f"; did you mean {match.rstrip(os.sep)!r}?" if match else ""
        if cause := why_miswritten(submissions.name):
            advice = f"; {cause}"
        return [f"the submissions folder {submissions.name!r} does not exist{advice}"]
    folders = {slug(game) for game in games}
    return [
        f"{submissions.name}/{path.name} is ignored: entries go in the subfolder "
        f"{listed(sorted(folders), 'or')}"
        for path in in_order(submissions.iterdir())
        if could_be_bot(path) and not (path.is_dir() and slug(path.name) in folders)
    ]

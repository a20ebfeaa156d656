"""This module finds the program in a zip, a notebook or a plain folder, and makes it a bot.

An ordinary bot is a single program, or a folder with a main.py or a bot.yaml. A hand-in that is
neither is called wrapped.
"""

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.common.text import listed, shorten
from arena.config.bots import BOT_FILE
from arena.handins import notebooks
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.process.files import copy_files, list_files, reading
from arena.process.forms import default_commands
from arena.records.games import BotError, Problem
from arena.records.terms import BotSource, Command

_PROGRAM_SUFFIXES = (".py", ".ipynb", ".js", ".mjs", ".cjs", ".sh", ".c", ".cpp", ".cc", ".java")
_SUFFIXES_THAT_NEED_MAIN = (".c", ".cpp", ".cc", ".java")
_COMPILED_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".rs", ".go")
_OTHER_ARCHIVE_SUFFIXES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
# This script builds with `make`, and copies the result to `.program`. Many engines' makefiles take
# EXE. Otherwise the program is the one executable that is made. The text is in the bot's version.
_MAKE_SCRIPT = (
    "touch .before && make -B EXE=engine &&"
    " mapfile -t made < <(find . -type f -perm -u+x -newer .before"
    " ! -name '*.o' ! -name '*.so' ! -name '*.d') && for one in \"${made[@]}\"; do"
    ' [[ ${#made[@]} == 1 || $one == */engine ]] && cp "$one" .program; done; [ -f .program ] || {'
    ' echo "no one program was built; name it as the command in a bot.yaml" >&2; exit 1; }'
)
_TEST_STEM = re.compile(r"(?i)tests?(_.*)?|.*[._]tests?|conftest")
# This matches an import in Python, JavaScript, Java or a shell script, or in a notebook's JSON.
_IMPORT = re.compile(
    r"""(?m)(?:^|["';:])\s*(?:from|import|source)\s[^\n#]{,300}|require\(.{,100}"""
)
_MAX_NESTING = 8
_MAX_NAMED = 6
_SOURCE_BYTES_READ = 1_000_000


class Found(NamedTuple):
    """This is the bot that was found in a hand-in."""

    folder: Path  # The bot, as an ordinary folder.
    program: str  # The name under which its program was handed in.
    unused: list[Path]  # The files and folders outside `folder`, which are no part of the bot.


class _Located(NamedTuple):
    """This says where a hand-in's program is, before anything is done to make it run."""

    program: Path
    unused: list[Path]  # The files and folders outside the program's folder.


def _refusal(cause: str, quote: str = "", hint: str = "") -> BotError:
    """Return the error for a hand-in that cannot be made into a bot."""
    return BotError(Problem(kind="start", cause=cause, quote=quote, hint=hint))


def _list_names(paths: list[Path]) -> str:
    """List the names of the first few paths, for a message."""
    names = [shorten(path.name, 60) for path in paths[:_MAX_NAMED]]
    if len(paths) > _MAX_NAMED:
        names.append("more")
    return listed(names)


def without_txt(name: str) -> str:
    """Return a file's name without the `.txt` that an editor or a site may add to a program's."""
    lower = name.lower()
    if lower.endswith(".txt") and lower.removesuffix(".txt").endswith(_PROGRAM_SUFFIXES):
        return name[: -len(".txt")]
    return name


def _suffix(path: Path) -> str:
    """Return a file's suffix in lower case, ignoring an added `.txt`."""
    return Path(without_txt(path.name)).suffix.lower()


def _stem(path: Path) -> str:
    """Return a file's name without its suffix, ignoring an added `.txt`."""
    return Path(without_txt(path.name)).stem


def _visible_in(folder: Path) -> list[Path]:
    """Return a folder's files and subfolders in order, without the hidden ones."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _first_bytes(file: Path, size: int = _SOURCE_BYTES_READ) -> bytes:
    with file.open("rb") as contents:
        return contents.read(size)


def _imported_words(code: str) -> Iterator[str]:
    """Yield the words of a program's import statements, which may be names of other files."""
    for statement in _IMPORT.findall(code):
        # In `from x import y`, only x can name a file.
        modules = re.sub(r"(from\s+\w\S*)\s+import\s.*", r"\1", statement)
        yield from re.findall(r"[\w-]+", modules)


def _could_start(path: Path, code: str) -> bool:
    """Return whether a source file could be the one with which a program starts."""
    if _suffix(path) in _SUFFIXES_THAT_NEED_MAIN:
        return bool(re.search(r"\bmain\s*\(", code))
    return path.name != "__init__.py"


def programs_in(folder: Path) -> list[Path]:
    """Return the files directly in a folder that could be a bot's program.

    Tests, files that another one imports, and executables count only if there is nothing better.
    """
    files = [path for path in _visible_in(folder) if path.is_file()]
    sources = [path for path in files if _suffix(path) in _PROGRAM_SUFFIXES]
    sources = [path for path in sources if not _TEST_STEM.fullmatch(_stem(path))] or sources
    code = {path: _first_bytes(path).decode(errors="replace") for path in sources}
    imported = {
        word for path in sources for word in _imported_words(code[path]) if word != _stem(path)
    }
    runnable = [path for path in sources if _could_start(path, code[path])]
    executables = [
        path
        for path in files
        if not path.suffix and _first_bytes(path, 4).startswith((b"#!", b"\x7fELF"))
    ]
    return [path for path in runnable if _stem(path) not in imported] or runnable or executables


def _makefile_of(folder: Path) -> Path | None:
    """Return the makefile of a folder with compiled code, or `src` if the makefile is in there."""
    for name in _MAKEFILES:
        if (folder / name).is_file():
            makefile = folder / name
        elif (folder / "src" / name).is_file():
            makefile = folder / "src"
        else:
            continue
        has_compiled_code = any(path.suffix in _COMPILED_SUFFIXES for path in folder.rglob("*"))
        return makefile if has_compiled_code else None
    return None


def _without_side_scripts(programs: list[Path], folder: Path) -> list[Path]:
    """Leave out Python scripts that merely lie beside a bot's folder, such as one for plots.

    If a subfolder holds a bot, a script stays only if it looks like a bot or names that subfolder.
    """
    bot_folders = [
        path.parent for name in ("bot.py", "main.py", BOT_FILE) for path in folder.glob(f"*/{name}")
    ]
    if not bot_folders:
        return programs
    signs = [b"arena", b"stdin", b"input(", *(os.fsencode(path.name) for path in bot_folders)]
    return [
        path
        for path in programs
        if _suffix(path) != ".py" or any(sign in _first_bytes(path) for sign in signs)
    ]


def _program_of(folder: Path) -> Path | None:
    """Return the program that lies directly in a folder, if any. Raise BotError if several do.

    A bot.yaml, a makefile, or a `src` with a makefile, stands for the program that it describes.
    """
    files = {path.name: path for path in _visible_in(folder) if path.is_file()}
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
        raise _refusal(
            "it has several programs, and no way to choose",
            quote=_list_names(programs),
            hint="Call the one to run bot.py.",
        )
    return programs[0] if programs else None


def _locate(folder: Path, allowance: Allowance, depth: int) -> _Located | None:
    """Look for the one program in a folder, and failing that in its subfolders and zips.

    Raise BotError if there are several, or if there is none and a subfolder or zip was refused.
    """
    if program := _program_of(folder):
        return _Located(program=program, unused=[])
    if depth >= _MAX_NESTING:
        return None
    children = _visible_in(folder)
    bots: dict[Path, _Located] = {}  # The bot in each child that has one.
    refusals = []
    for child in children:
        try:
            inner = child
            if child.is_file() and _suffix(child) == ".zip":
                inner = Path(tempfile.mkdtemp(prefix=".", dir=folder)) / "zip"
                _unzip(child, inner, allowance)
            if inner.is_dir() and (located := _locate(inner, allowance, depth + 1)):
                bots[child] = located
        except BotError as error:
            refusals.append(error)
    if len(bots) > 1:
        raise _refusal(
            "it has several bots, and no way to choose",
            quote=_list_names(list(bots)),
            hint="Hand in only one.",
        )
    if bots:
        chosen, located = bots.popitem()
        siblings = [child for child in children if child != chosen]
        return located._replace(unused=siblings + located.unused)
    if refusals:
        raise refusals[0]
    return None


def _unzip(file: Path, target: Path, allowance: Allowance) -> None:
    """Unpack a zip that was handed in, and raise BotError if it is refused."""
    try:
        unpack(file, target, allowance)
    except BadArchive as error:
        raise _refusal("its zip was refused", quote=f"{file.name} {error}") from None


def _no_program_refusal(folder: Path) -> BotError:
    """Return the error for a hand-in without a program, which says what it holds instead."""
    files = [
        path for path in sorted(folder.rglob("*")) if path.is_file() and _suffix(path) != ".zip"
    ]
    if any(_suffix(path) in _OTHER_ARCHIVE_SUFFIXES for path in files):
        return _refusal(
            "it holds an archive that is not a zip",
            quote=_list_names(files),
            hint="Hand in a .zip.",
        )
    return _refusal(
        "it holds no program",
        quote=f"only {_list_names(files)}" if files else "it is empty",
        hint="Hand in the bot's code, such as bot.py.",
    )


def find_bot(folder: Path) -> Found:
    """Find the one bot in or under a folder, and make its folder an ordinary bot.

    `folder` must be arena's own copy, because it is changed. Raise BotError if it holds no bot, or
    several.
    """
    located = _locate(folder, Allowance(), depth=0)
    if not located:
        raise _no_program_refusal(folder)
    program = located.program
    if program.name in (*_MAKEFILES, "src"):
        _write_bot_file_for_make(program)
    elif program.name not in (BOT_FILE, "main.py"):
        _make_runnable(program)
    return Found(folder=program.parent, program=program.name, unused=located.unused)


def _write_bot_file_for_make(makefile: Path) -> None:
    """Write a bot.yaml that builds with `make`, beside a makefile or the `src` that holds one."""
    build = _MAKE_SCRIPT
    if makefile.is_dir():
        build = build.replace("make", "make -C src", 1)
    keys = {"build": build, "command": ["./.program"]}
    (makefile.parent / BOT_FILE).write_text(json.dumps(keys) + "\n")


def _make_runnable(program: Path) -> None:
    """Make a program's folder an ordinary bot, by giving it a main.py or a bot.yaml."""
    folder = program.parent
    for helper in _visible_in(folder):
        restored = folder / without_txt(helper.name)
        if helper != program and not restored.exists():
            helper.rename(restored)
    stem, suffix = _stem(program), _suffix(program)
    if suffix == ".ipynb":
        _replace_notebook(program, folder / "main.py")
    elif suffix == ".py" and stem.lower() in sys.stdlib_module_names:
        program.rename(folder / "main.py")  # A random.py would hide Python's own.
    else:
        renamed = program.rename(folder / f"{stem}{suffix}")
        if renamed.name != "main.py":
            renamed.chmod(0o755)
            _write_bot_file(renamed, suffix)


def _replace_notebook(notebook: Path, script: Path) -> None:
    """Write a notebook's code to `script`, and delete the notebook."""
    try:
        script.write_text(notebooks.script_of(notebook), "utf-8", "replace")
    except ValueError as error:
        raise _refusal("its notebook was refused", quote=f"{notebook.name} {error}") from None
    notebook.unlink()  # A change in its outputs must not make a new version.


def _write_bot_file(program: Path, suffix: str) -> None:
    """Write a bot.yaml that runs a program. A build includes its neighbours with that suffix."""
    folder = program.parent
    other_sources = [
        f"./{path.name}"
        for path in _visible_in(folder)
        if path.suffix == suffix and path != program
    ]
    keys: dict[str, Command] = {}
    if suffix == ".java":
        keys["command"] = ("java", program.stem)
        keys["build"] = ("javac", f"./{program.name}", *other_sources)
    else:
        keys["command"], build = default_commands(program)
        if build:
            # The last word names a library, which must come after the files that use it.
            keys["build"] = (*build[:-1], *other_sources, build[-1])
    (folder / BOT_FILE).write_text(json.dumps(keys, ensure_ascii=False) + "\n", "utf-8", "replace")


def is_wrapped(source: BotSource) -> bool:
    """Return whether a bot must be unwrapped before it can run. A glob's matches never are."""
    path = source.path
    if not source.is_exact or not (path.is_dir() or path.is_file()):
        return False
    if path.is_dir():
        return not (
            source.command or (path / "main.py").is_file() or os.path.lexists(path / BOT_FILE)
        )
    if path.suffix.lower() == ".zip":
        is_zip_application = os.access(path, os.X_OK) and _first_bytes(path, 2) == b"#!"
        return not is_zip_application
    if source.command:
        return False
    return _suffix(path) == ".ipynb" or without_txt(path.name) != path.name


def unwrap(source: BotSource, scratch: Path) -> BotSource:
    """Return a source as an ordinary bot, which is made under `scratch` if the source is wrapped.

    Raise BotError if the source cannot be read, or does not hold exactly one bot.
    """
    with reading():
        if not is_wrapped(source):
            return source
        folder = Path(tempfile.mkdtemp(dir=scratch)) / "bot"
        _copy_or_unzip(source, folder)
        if source.command:
            # The user's command needs no search. It runs below any folders that only wrap a zip.
            while len(children := _visible_in(folder)) == 1 and children[0].is_dir():
                folder = children[0]
        else:
            folder = find_bot(folder).folder
        return source._replace(path=folder, withheld=None)


def _copy_or_unzip(source: BotSource, target: Path) -> None:
    """Put a wrapped bot's files in a new folder, without the file of the league's secrets."""
    if not source.path.is_dir() and source.path.suffix.lower() == ".zip":
        _unzip(source.path, target, Allowance())
        return
    files = list_files(source.path, [])
    if source.withheld:
        files = {name: file for name, file in files.items() if not file.samefile(source.withheld)}
    copy_files(files, target)

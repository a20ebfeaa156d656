"""Making an ordinary folder bot of a zip, a notebook or a plain folder."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena.common.text import listed, shorten
from arena.config.bots import BOT_FILE
from arena.handins import notebooks
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.process.files import copy_files, list_files, reading
from arena.process.forms import default_commands
from arena.records.games import BotError, Problem
from arena.records.terms import BotSource

SUFFIXES = (".py", ".ipynb", ".js", ".mjs", ".cjs", ".sh", ".c", ".cpp", ".cc", ".java")
_NEED_MAIN = (".c", ".cpp", ".cc", ".java")
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
_COMPILED = (".c", ".cpp", ".cc", ".cxx", ".rs", ".go")
# Many engines' makefiles take EXE. Otherwise the program is the one executable that is made.
_MAKE = (
    "touch .before && make -B EXE=engine &&"
    " mapfile -t made < <(find . -type f -perm -u+x -newer .before"
    " ! -name '*.o' ! -name '*.so' ! -name '*.d') && for one in \"${made[@]}\"; do"
    ' [[ ${#made[@]} == 1 || $one == */engine ]] && cp "$one" .program; done; [ -f .program ] || {'
    ' echo "no one program was built; name it as the command in a bot.yaml" >&2; exit 1; }'
)
_TEST = re.compile(r"(?i)tests?(_.*)?|.*[._]tests?|conftest")
_MAX_NESTING = 8
_MAX_NAMED = 6
_SOURCE_READ = 1_000_000


class Found(NamedTuple):
    folder: Path
    program: str  # What it was called when it was handed in.
    unused: list[Path]  # What lies outside the folder, and is no part of the bot.


def _refusal(cause: str, quote: str = "", hint: str = "") -> BotError:
    return BotError(Problem("start", cause, quote, hint))


def named(paths: list[Path]) -> str:
    names = [shorten(path.name, 60) for path in paths[:_MAX_NAMED]]
    return listed([*names, *["more"] * (len(paths) > _MAX_NAMED)])


def true_name(name: str) -> str:
    """Without the `.txt` that an editor or a site may add to a program."""
    return (
        name[:-4]
        if name.lower().removesuffix(".txt").endswith(SUFFIXES) and name.lower().endswith(".txt")
        else name
    )


def _suffix(path: Path) -> str:
    return Path(true_name(path.name)).suffix.lower()


def _stem(path: Path) -> str:
    return Path(true_name(path.name)).stem


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _head(file: Path, size: int = _SOURCE_READ) -> bytes:
    with file.open("rb") as contents:
        return contents.read(size)


def programs_in(folder: Path) -> list[Path]:
    """The files that could be run, but for those that another one imports."""
    files = [path for path in _visible(folder) if path.is_file()]
    code = {
        path: _head(path).decode(errors="replace") for path in files if _suffix(path) in SUFFIXES
    }
    code = {path: text for path, text in code.items() if not _TEST.fullmatch(_stem(path))} or code
    imported = {
        word
        for path, text in code.items()
        for line in re.findall(
            r"""(?m)(?:^|["';:])\s*(?:from|import|source)\s[^\n#]{,300}|require\(.{,100}""", text
        )
        for word in re.findall(r"[\w-]+", re.sub(r"(from\s+\w\S*)\s+import\s.*", r"\1", line))
        if word != _stem(path)
    }
    runnable = [
        path
        for path, text in code.items()
        if path.name != "__init__.py"
        and (_suffix(path) not in _NEED_MAIN or re.search(r"\bmain\s*\(", text))
    ]
    executables = [
        path for path in files if not path.suffix and _head(path, 4).startswith((b"#!", b"\x7fELF"))
    ]
    return [path for path in runnable if _stem(path) not in imported] or runnable or executables


def _program_of(folder: Path) -> Path | None:
    files = {path.name: path for path in _visible(folder) if path.is_file()}
    if usual := files.get(BOT_FILE) or files.get("main.py") or files.get("bot.py"):
        return usual
    by_name = [
        path for path in files.values() if true_name(path.name).lower() in ("main.py", "bot.py")
    ]
    makefiles = [
        path
        for name in _MAKEFILES
        for path in (folder / name, folder / "src" / name)
        if path.is_file()
    ]
    if not by_name and makefiles and any(path.suffix in _COMPILED for path in folder.rglob("*")):
        return folder / makefiles[0].relative_to(folder).parts[0]
    programs = by_name or programs_in(folder)
    inner = [path for name in ("bot.py", "main.py", BOT_FILE) for path in folder.glob(f"*/{name}")]
    if inner and not by_name:  # Then a script beside that folder must look like a bot, or use it.
        signs = [b"arena", b"stdin", b"input(", *(os.fsencode(one.parent.name) for one in inner)]
        programs = [
            path
            for path in programs
            if _suffix(path) != ".py" or any(sign in _head(path) for sign in signs)
        ]
    if len(programs) > 1:
        raise _refusal(
            "it has several programs, and no way to choose",
            named(programs),
            "Call the one to run bot.py.",
        )
    return programs[0] if programs else None


def _search(folder: Path, allowance: Allowance, depth: int) -> tuple[Path, list[Path]] | None:
    """The file that starts the one bot in or under `folder`, and what lies outside that bot."""
    if program := _program_of(folder):
        return program, []
    found, refusals, entries = {}, [], _visible(folder)
    for entry in entries if depth < _MAX_NESTING else ():
        try:
            inner = (
                _unzipped(entry, allowance)
                if entry.is_file() and _suffix(entry) == ".zip"
                else entry
            )
            if inner.is_dir() and (within := _search(inner, allowance, depth + 1)):
                found[entry] = within
        except BotError as error:
            refusals.append(error)
    if len(found) > 1:
        raise _refusal(
            "it has several bots, and no way to choose", named(list(found)), "Hand in only one."
        )
    for chosen, (program, unused) in found.items():
        return program, [*(entry for entry in entries if entry != chosen), *unused]
    if refusals:
        raise refusals[0]
    return None


def _unzipped(file: Path, allowance: Allowance, target: Path | None = None) -> Path:
    target = target or Path(tempfile.mkdtemp(prefix=".", dir=file.parent)) / "zip"
    try:
        unpack(file, target, allowance)
    except BadArchive as error:
        raise _refusal("its zip was refused", f"{file.name} {error}") from None
    return target


def find_bot(folder: Path) -> Found:
    """`folder` is arena's own copy, and is changed. Raises BotError if it holds no one bot."""
    if not (found := _search(folder, Allowance(), 0)):
        files = [
            path for path in sorted(folder.rglob("*")) if path.is_file() and _suffix(path) != ".zip"
        ]
        if any(_suffix(path) in _OTHER_ARCHIVES for path in files):
            raise _refusal("it holds an archive that is not a zip", named(files), "Hand in a .zip.")
        quote = f"only {named(files)}" if files else "it is empty"
        raise _refusal("it holds no program", quote, "Hand in the bot's code, such as bot.py.")
    program, unused = found
    if program.name in (*_MAKEFILES, "src"):
        build = _MAKE.replace("make", "make -C src", program.is_dir())
        (program.parent / BOT_FILE).write_text(
            json.dumps({"build": build, "command": ["./.program"]}) + "\n"
        )
    elif program.name not in (BOT_FILE, "main.py"):
        _make_runnable(program)
    return Found(program.parent, program.name, unused)


def _make_runnable(program: Path) -> None:
    folder, suffix, stem = program.parent, _suffix(program), _stem(program)
    for file in _visible(folder):
        if file != program and not (true := folder / true_name(file.name)).exists():
            file.rename(true)
    runs = folder / f"{stem}{suffix}"
    if suffix == ".ipynb" or (suffix == ".py" and stem.lower() in sys.stdlib_module_names):
        runs = folder / "main.py"  # A random.py would hide Python's own.
    if suffix == ".ipynb":
        try:
            runs.write_text(notebooks.script_of(program), "utf-8", "replace")
        except ValueError as error:
            raise _refusal("its notebook was refused", f"{program.name} {error}") from None
        program.unlink()  # Its outputs must not make a new version.
    else:
        program.rename(runs)
    if runs.name == "main.py":
        return
    runs.chmod(0o755)
    parts = [
        f"./{path.name}" for path in _visible(folder) if path.suffix == suffix and path != runs
    ]
    if suffix == ".java":
        command, build = ("java", stem), ("javac", f"./{runs.name}", *parts)
    else:
        command, build = default_commands(runs)  # type: ignore[assignment]
        build = build and (*build[:-1], *parts, build[-1])
    keys = {"command": command} | ({"build": build} if build else {})
    (folder / BOT_FILE).write_text(json.dumps(keys, ensure_ascii=False) + "\n", "utf-8", "replace")


def is_wrapped(source: BotSource) -> bool:
    """Whether it must be unwrapped before it can run."""
    path = source.path
    if not source.is_exact or not (path.is_dir() or path.is_file()):
        return False
    if path.is_dir():
        return not (
            source.command or (path / "main.py").is_file() or os.path.lexists(path / BOT_FILE)
        )
    if path.suffix.lower() == ".zip":
        return not os.access(path, os.X_OK) or _head(path, 2) != b"#!"  # Python can run such a zip.
    return not source.command and (_suffix(path) == ".ipynb" or true_name(path.name) != path.name)


def unwrap(source: BotSource, scratch: Path) -> BotSource:
    """An ordinary bot, made under `scratch` if need be. Raises BotError."""
    with reading():
        if not is_wrapped(source):
            return source
        path, copy = source.path, Path(tempfile.mkdtemp(dir=scratch)) / "bot"
        if path.is_dir() or path.suffix.lower() != ".zip":
            secret, files = source.withheld, list_files(path, [])
            copy_files(
                {
                    name: file
                    for name, file in files.items()
                    if not (secret and file.samefile(secret))
                },
                copy,
            )
        else:
            _unzipped(path, Allowance(), copy)
        while source.command and len(inside := _visible(copy)) == 1 and inside[0].is_dir():
            copy = inside[0]
        return source._replace(
            path=copy if source.command else find_bot(copy).folder, withheld=None
        )

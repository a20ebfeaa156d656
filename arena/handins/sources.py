"""This module tells which of a folder's files could be a bot's program, by name and by text."""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.common.paths import in_order
from arena.common.text import listed, shorten
from arena.process import system

PROGRAM_SUFFIXES = (".py", ".ipynb", ".js", ".mjs", ".cjs", ".sh", ".c", ".cpp", ".cc", ".java")
COMPILED_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".rs", ".go")
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
_SUFFIXES_THAT_NEED_MAIN = (".c", ".cpp", ".cc", ".java", ".rs", ".go")
_TEST_STEM = re.compile(r"(?i)tests?(_.*)?|.*[._]tests?|conftest")
# This matches an import in Python, JavaScript, Java or a shell script, or in a notebook's JSON.
# The blanks before it stop at a line break, or each blank line would start a scan of all the rest.
_IMPORT = re.compile(
    r"""(?m)(?:^|["';:])[^\S\n]*+(?:from|import|source|%run)\s[^\n#]{,300}|require\(.{,100}"""
)
_MAX_NAMED = 6
_SOURCE_BYTES_READ = 1_000_000


def list_names(paths: list[Path]) -> str:
    """List the names of the first few paths, for a message."""
    names = [shorten(path.name, 60) for path in paths[:_MAX_NAMED]]
    if len(paths) > _MAX_NAMED:
        names.append("more")
    return listed(names)


def without_txt(name: str) -> str:
    """Return a file's name without the `.txt` that an editor or a site may add to a program's."""
    lower = name.lower()
    if lower.endswith(".txt") and lower.removesuffix(".txt").endswith(PROGRAM_SUFFIXES):
        return name[: -len(".txt")]
    return name


def suffix_of(path: Path) -> str:
    """Return a file's suffix in lower case, ignoring an added `.txt`."""
    return Path(without_txt(path.name)).suffix.lower()


def stem_of(path: Path) -> str:
    """Return a file's name without its suffix, ignoring an added `.txt`."""
    return Path(without_txt(path.name)).stem


def has_file(folder: Path, name: str) -> bool:
    """Return whether a folder has a file of this name. A Main.py is no main.py."""
    return (folder / name).is_file() and system.exists_as_spelt(folder, name)


def visible_in(folder: Path) -> list[Path]:
    """Return a folder's files and subfolders in order, without the hidden ones."""
    return in_order(path for path in folder.iterdir() if not path.name.startswith("."))


def first_bytes(file: Path, size: int = _SOURCE_BYTES_READ) -> bytes:
    with file.open("rb") as contents:
        return contents.read(size)


def code_of(file: Path) -> str:
    """Return as much of a source file's text as is searched."""
    return first_bytes(file).decode(errors="replace")


def is_test(path: Path) -> bool:
    """Return whether a file or a folder is named as tests are."""
    return bool(_TEST_STEM.fullmatch(stem_of(path)))


def could_start(path: Path) -> bool:
    """Return whether a source file could be the one with which a program starts."""
    if suffix_of(path) in _SUFFIXES_THAT_NEED_MAIN:
        return bool(re.search(r"\bmain\s*\(", code_of(path)))
    return path.name != "__init__.py"


def _imported_words(path: Path) -> Iterator[str]:
    """Yield the words of a program's import statements, which may be names of other files."""
    own_name = stem_of(path)
    for statement in _IMPORT.findall(code_of(path)):
        # In `from x import y`, only x can name a file.
        modules = re.sub(r"(from\s+\w\S*)\s+import\s.*", r"\1", statement)
        yield from (word for word in re.findall(r"[\w-]+", modules) if word != own_name)


def programs_in(folder: Path) -> list[Path]:
    """Return the files directly in a folder that could be a bot's program.

    Tests, files that another one imports, and executables count only if there is nothing better.
    """
    files = [path for path in visible_in(folder) if path.is_file()]
    sources = [path for path in files if suffix_of(path) in PROGRAM_SUFFIXES]
    sources = [path for path in sources if not is_test(path)] or sources
    imported = {word for path in sources for word in _imported_words(path)}
    runnable = list(filter(could_start, sources))
    executables = [
        path
        for path in files
        if not path.suffix and first_bytes(path, 4).startswith((b"#!", b"\x7fELF"))
    ]
    return [path for path in runnable if stem_of(path) not in imported] or runnable or executables

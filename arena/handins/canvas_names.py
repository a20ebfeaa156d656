"""This module works out what Canvas's files were called when their author handed them in.

Canvas renames a file if its author has used that name before. It puts `-1` to `-7` before the
suffixes, and after that a UUID. A download has only the latest attempt, and does not say which of
its files were renamed. So `weights-1.txt` may be Canvas's name, or the author's own.
"""

import re
from collections import Counter
from pathlib import Path

from arena.config.bots import BOT_FILE
from arena.handins.projects import CARGO_FILE
from arena.handins.sites.hand_ins import Part
from arena.handins.sources import (
    COMPILED_SUFFIXES,
    MAKEFILES,
    PROGRAM_SUFFIXES,
    code_of,
    suffix_of,
)

_NUMBER = re.compile(r"-\d{1,3}(?=\.\w+$)")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# These are a UUID, and a number in a name that has no suffix or several.
_OTHER_MARK = re.compile(rf"-(?:{_UUID}|[1-7])(?=(?:\.[A-Za-z0-9]+)*$)|{_UUID}$")
_SOURCE_SUFFIXES = (*PROGRAM_SUFFIXES, *COMPILED_SUFFIXES)
_BUILD_FILES = (BOT_FILE, CARGO_FILE, *MAKEFILES)
# No code can refer to a file of these kinds by a name with a hyphen.
_NEVER_NUMBERED = (".py", ".ipynb", ".java", ".zip")


def own_names(parts: list[Part]) -> list[str]:
    """Return the name that each of one person's files most likely had. Two may have the same."""
    plain_names = [_without_mark(part.name) for part in parts]
    if plain_names == [part.name for part in parts]:
        return plain_names
    sources = [part for part in parts if _is_source(_without_mark(part.name))]
    code = "\n".join(code_of(part.path) for part in sources)
    numbered = Counter(
        (plain, part.is_late)
        for part, plain in zip(parts, plain_names, strict=True)
        if _NUMBER.search(part.name)
    )
    # A lone program runs under any name, and a new name would make it a new version.
    needs_names = len(sources) > 1 or any(
        plain.endswith(".java") or (not _is_source(plain) and plain.partition(".")[0] in code)
        for plain in plain_names
    )
    names = []
    for part, plain in zip(parts, plain_names, strict=True):
        if _NUMBER.search(part.name):
            has_twin = numbered[plain, part.is_late] > 1
            keeps_name = _is_authors_number(part.name, plain, code, has_twin)
        else:
            keeps_name = not needs_names or _is_named_in(code, part.name)
        names.append(part.name if keeps_name else plain)
    return names


def _without_mark(name: str) -> str:
    """Return a file's name without what Canvas may have added to it."""
    return (_NUMBER if _NUMBER.search(name) else _OTHER_MARK).sub("", name, 1)


def _is_source(name: str) -> bool:
    return suffix_of(Path(name)) in _SOURCE_SUFFIXES or name in _BUILD_FILES


def _is_named_in(code: str, name: str) -> bool:
    return name in code and suffix_of(Path(name)) not in _NEVER_NUMBERED


def _is_authors_number(name: str, plain: str, code: str, has_twin: bool) -> bool:
    """Return whether the number in a file's name seems to be its author's, and not Canvas's.

    `plain` is the name without it. `has_twin` says that the attempt has that with another number.
    """
    if suffix_of(Path(name)) in _NEVER_NUMBERED:
        return False
    if name in code:
        return True
    if _is_source(plain):
        return f"./{Path(name).stem}" in code  # JavaScript leaves the suffix out.
    # The code may put the name together, as in f"weights-{n}.txt".
    return plain not in code and (has_twin or f"{Path(plain).stem}-" in code)

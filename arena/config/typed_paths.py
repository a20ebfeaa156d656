"""These functions read a path that a user has typed, and say what is wrong with one."""

import os
import re

from arena.common.paths import with_slashes
from arena.common.text import listed_briefly, one_line
from arena.process import system

_MATCHES_NAMED = 3


def one_path(text: str) -> str:
    """Return the one path that a word of a command line stands for, or raise ValueError."""
    first, *others = paths = system.expand_path(text)
    if others:
        raise ValueError(f"{text} matches {listed_briefly(paths, _MATCHES_NAMED)}; name one")
    return first


def in_quotes(text: str) -> str:
    """Return a path in quotes for a message, as `repr` does, but with no separator doubled."""
    return repr(text).replace(repr(os.sep).strip("'"), os.sep)


def why_miswritten(text: str) -> str:
    """Say how a path that leads nowhere is wrongly written, or return "" if nothing shows."""
    if one_line(text.strip()) != text.strip():
        return (
            "within double quotes, YAML takes \\ for the start of an escape;"
            " write paths with /, or use single quotes"
        )
    if re.match(r"[A-Za-z]:[\\/]", text) and not os.path.isabs(text):
        return "only Windows has drives; write paths with /, and relative to the league file"
    if "\\" in with_slashes(text):
        return "write paths with /"
    return ""

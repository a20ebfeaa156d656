"""This module knows Windows's rules for the names of files, and respells those that it forbids."""

import re
from collections.abc import Iterable

BATCH_SUFFIXES = (".bat", ".cmd")
WINDOWS_PROGRAM_SUFFIXES = (".exe", *BATCH_SUFFIXES)
LONGEST_FOLDER = 247  # This is Windows's usual limit. A file's path may have 12 more characters.
_FORBIDDEN_LETTER = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?=\.|\Z)")
_ESCAPE = re.compile("%(?!2F|5C|7F)([2-7][0-9A-F])")  # No separator or control letter is restored.


def flaw_on_windows(name: str) -> str:
    """Say why Windows forbids a name for one file or folder, or return "" if it does not."""
    if letter := _FORBIDDEN_LETTER.search(name):
        return f"Windows forbids {letter[0]!r} in a name"
    if name.endswith((".", " ")):
        return "Windows forbids a name that ends in a dot or a blank"
    if device := _DEVICE.match(name):
        return f"Windows keeps the name {device[0]!r} for a device"
    return ""


def flaws_on_windows(paths: Iterable[str]) -> dict[str, str]:
    """Return each path, written with `/`, that Windows cannot hold beside the others, and why."""
    flaws = {}
    first_spellings: dict[str, str] = {}
    for path in paths:
        if (other := first_spellings.setdefault(path.lower(), path)) != path:
            flaws[path] = f"Windows cannot tell it from {other!r}"
        elif flaw := next(filter(None, map(flaw_on_windows, path.split("/"))), ""):
            flaws[path] = flaw
    return flaws


def legal_name(name: str) -> str:
    """Return a name that every system allows for a file. `Why?` becomes `Why%3F`, as in a URL.

    A name that was allowed stays as it is, unless `meant_name` would take it for another.
    """
    if not flaw_on_windows(name) and meant_name(name) == name:
        return name

    def escape(letter: re.Match[str]) -> str:
        return f"%{ord(letter[0]):02X}"

    name = re.sub(rf"{_FORBIDDEN_LETTER.pattern}|%|[. ]\Z", escape, name)
    return re.sub(r"\A.", escape, name) if _DEVICE.match(name) else name


def meant_name(file_name: str) -> str:
    """Return the name of which `legal_name` made this one. Any other is returned as it is."""
    name = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), file_name)
    is_escaped = name != file_name and name.strip(". ") and legal_name(name) == file_name
    return name if is_escaped else file_name

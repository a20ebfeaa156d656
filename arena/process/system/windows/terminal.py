"""These functions read paths from a command line, and spell commands for cmd and PowerShell."""

import ntpath
import os
import re
from glob import glob
from pathlib import Path, PureWindowsPath

from arena.common.file_names import flaw_on_windows
from arena.process.system.windows.commands import quote

THEN = "\nThen: "  # The PowerShell that comes with Windows has no &&, and cmd has no ;.


def expand_path(text: str) -> list[str]:
    """Return the paths that a typed one stands for, since the shell leaves `~`, `*` and `?` alone.

    Raise ValueError if it can stand for none.
    """
    # PowerShell completes a folder as '.\my bot\', whose last backslash escapes the closing quote.
    text = text.removesuffix('"')
    if '"' in text:
        raise ValueError(f"a \\ before a closing quote hides that quote; leave it out, in: {text}")
    if text.replace("\\", "/").partition("/")[0] == "~":
        text = os.path.expanduser(text)
    if text.lower() == os.devnull:
        return [text]
    drive, rest = ntpath.splitdrive(text)
    for name in PureWindowsPath(re.sub("[*?]", "_", rest)).parts:
        if name not in ("\\", "..") and (flaw := flaw_on_windows(name)):
            raise ValueError(f"{text}: {flaw}")
    if not set(rest) & set("*?"):
        return [text]
    # Brackets are legal in a name, and are no wildcard in cmd.
    if matches := glob(drive + rest.replace("[", "[[]"), recursive=True):
        return sorted(matches)
    raise ValueError(f"nothing matches {text}")


def spell_cd(folder: Path) -> str:
    """Return the command that enters a folder. In cmd, `cd` would stay on the present drive."""
    stays = folder.drive.lower() in ("", Path.cwd().drive.lower())
    return f"{'cd' if stays else 'pushd'} {quote(folder)}"


def spell_export(name: str) -> list[str]:
    """Return the command that sets a variable, for each shell that needs its own."""
    return [f"set {name}=...", f'$env:{name}="..."']

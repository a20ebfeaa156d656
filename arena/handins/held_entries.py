"""This module holds on to the entries of a cup's time, until a ladder takes them.

Whoever changes the submissions first after that time makes the copy, so no server need be running.
"""

import os
import shutil
from pathlib import Path
from time import time

from arena.common import held_files
from arena.common.errors import MachineError
from arena.config.league import League
from arena.handins.places import copy_with_date

_HELD = ".cups"  # This folder in the submissions has a folder for each time.


def passed_times(league: League) -> list[float]:
    """Return the times of a league's cups that have come, with the earliest first."""
    return sorted({config.at for config in league.divisions if config.at and config.at <= time()})


def held_folder(submissions: Path, at: float) -> Path:
    """Return where the entries of a cup's time are held."""
    return submissions / _HELD / f"{at:.0f}"


def hold_entries(league: League) -> dict[float, Path]:
    """Return the held entries of each passed time that no ladder has taken, copying any that lack.

    The submissions must be `locked`.
    """
    held = {}
    for at in passed_times(league):
        assert league.submissions
        folder = held_folder(league.submissions, at)
        if not _mark_of(folder).exists():
            if not folder.exists():
                copy_entries(league.submissions, folder)
            held[at] = folder
    return held


def release(held: Path) -> None:
    """Delete held entries that a ladder has taken, and see that they are not held again."""
    _mark_of(held).touch()
    shutil.rmtree(held, ignore_errors=True)


def _mark_of(held: Path) -> Path:
    return held.with_suffix(".taken")


def copy_entries(submissions: Path, target: Path) -> None:
    """Copy every game's entries to a new folder, which appears in one step."""
    draft = target.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.mkdir(parents=True)
        for game in submissions.glob("[!.]*/"):
            shutil.copytree(
                game,
                draft / game.name,
                symlinks=True,
                ignore=_unreadable,
                copy_function=copy_with_date,
            )
        held_files.replace(draft, target)
    except OSError as error:
        shutil.rmtree(draft, ignore_errors=True)
        raise MachineError(f"cannot copy a cup's entries to {target.parent}: {error}") from None


def _unreadable(folder: str, names: list[str]) -> list[str]:
    """Return the names of what cannot be copied. One such file must not stop a whole cup."""

    def can_be_copied(path: Path) -> bool:
        return path.is_symlink() or ((path.is_file() or path.is_dir()) and os.access(path, os.R_OK))

    return [name for name in names if not can_be_copied(Path(folder, name))]

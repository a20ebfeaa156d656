"""Each process of a bot gets a folder of its own to write in. This module says what goes there.

In a sandbox the folder lies in /tmp, so that one limit covers both. An overlay would spare the
copying, but bubblewrap has none before 0.11, and cannot limit the size of its own. So small files
are copied at each start, and the rest are shown read-only in their places.
"""

import mmap
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ORIGINAL = "/.original"  # A sandbox shows the bot's whole folder here, for links to lead to.
COPIED_BYTES = 4 * 2**20
COPIED_FILES = 200  # This counts files and folders below the top level, which is always copied.
_MAX_BIND_STEPS = 64  # Bubblewrap is slow to mount, and takes only so many options.


class Layout(NamedTuple):
    """A layout says how a sandbox makes a writable folder out of a bot's files."""

    original: Path
    seed: Path  # The folder whose contents are copied.
    bound: tuple[Path, ...]  # The files and folders that are mounted read-only, as relative paths.
    copied_bytes: int  # The room that the copies take in /tmp, which is added to its limit.


def lay_out(folder: Path, scratch: Path) -> Layout:
    """Return the layout for a bot's folder. Any seed that it needs is made in `scratch`."""
    entries, crowded = _split_off_crowded(folder)
    sizes = {name: (folder / name).stat().st_size for name in entries if (folder / name).is_file()}
    large = _large_files(sizes)
    # A file takes whole pages, and a long link takes one.
    pages = sum(-(-sizes[name] // mmap.PAGESIZE) for name in sizes.keys() - large)
    if not (shared := [*large, *crowded]):
        return Layout(original=folder, seed=folder, bound=(), copied_bytes=pages * mmap.PAGESIZE)
    bound = _within_bind_steps(shared)
    linked = set(shared).difference(bound)
    seed = Path(tempfile.mkdtemp(dir=scratch))
    seed.chmod(0o755)  # A sandbox may run as a user of its own.
    for name in sorted(set(entries).difference(shared)):  # A folder sorts before its contents.
        if name in sizes:
            shutil.copy(folder / name, seed / name)
        else:
            (seed / name).mkdir()
            (seed / name).chmod(0o755)
    for name in linked:
        (seed / name).symlink_to(ORIGINAL / name)
    copied_bytes = (pages + len(linked)) * mmap.PAGESIZE
    return Layout(original=folder, seed=seed, bound=bound, copied_bytes=copied_bytes)


def _split_off_crowded(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the files and folders that may be copied, and the subfolders that hold too many."""
    contents = {
        Path(name): [path.relative_to(folder) for path in (folder / name).rglob("*")]
        for name in sorted(os.listdir(folder))
    }
    entries = []
    crowded = []
    count = 0
    for name in sorted(contents, key=lambda name: len(contents[name])):
        count += len(contents[name])
        if count > COPIED_FILES:
            crowded.append(name)
        else:
            entries += [name, *contents[name]]
    return entries, crowded


def _large_files(sizes: dict[Path, int]) -> list[Path]:
    """Return the files that are left when the smallest have been copied, the largest first."""
    large = []
    total = 0
    for name in sorted(sizes, key=lambda name: (sizes[name], name)):
        total += sizes[name]
        if total > COPIED_BYTES:
            large.append(name)
    return large[::-1]


def _within_bind_steps(shared: Iterable[Path]) -> tuple[Path, ...]:
    """Return the first paths, for as long as mounting them and making their folders is quick.

    A link would be quicker, but programs that walk a folder often pass over links.
    """
    bound = []
    steps: set[Path] = set()
    for name in shared:
        steps.update((name, *name.parents[:-1]))
        if len(steps) > _MAX_BIND_STEPS:
            break
        bound.append(name)
    return tuple(bound)

"""This module notes in a manifest a hash of each entry's code, by which the grades tell copies."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.common.paths import in_order
from arena.handins.likeness import code_hash
from arena.handins.limits import OverLimit, run_limited
from arena.handins.sources import is_test
from arena.records.bots import Bot
from arena.records.manifest import Division, Entrant, Manifest
from arena.runner.copies import BotCopies

SECONDS = 2  # This is the processor time for one entry.


def with_code_hashes(
    manifest: Manifest,
    previous: Manifest | None,
    bots: Mapping[tuple[str, str], Bot],
    copies: BotCopies,
) -> Manifest:
    """Return `manifest` with `code` and `is_template` for each of its people's entrants.

    `bots` has the copies by division and name, with the versions of their own files. A version
    that `previous` has is not read again.
    """
    if manifest.is_balance or not manifest.people:
        return manifest
    owned = {name for person in manifest.people for name in person.bots}
    known = {
        entrant.code_version: entrant.code
        for division in (previous.divisions if previous else ())
        for entrant in division.entrants
    }
    hash_of = cache(_limited_hash)  # All entries of one harness have the same template.

    def described(division: Division, entrant: Entrant) -> Entrant:
        bot = bots.get((division.name, entrant.id.name))
        if not bot or bot.name not in owned:
            return entrant
        if bot.version not in known:
            # What cannot be read as code is the same only as an exact copy of it.
            files = _own_files(bot, copies.folder / bot.files)
            known[bot.version] = hash_of(files) or bot.version
        code = known[bot.version]
        fitting = bot.fitting
        is_template = False
        if fitting and fitting.template:  # It may have gained a comment with its author's name.
            is_template = fitting.is_template or code == hash_of((fitting.template,))
        return entrant._replace(code=code, code_version=bot.version, is_template=is_template)

    divisions = tuple(
        division._replace(
            entrants=tuple(described(division, entrant) for entrant in division.entrants)
        )
        for division in manifest.divisions
    )
    return manifest._replace(divisions=divisions)


def _own_files(bot: Bot, copy: Path) -> tuple[Path, ...]:
    """Return the files in a bot's copy, but for its harness's and any tests beside its hand-in."""
    names = {file.relative_to(copy) for file in copy.rglob("*") if file.is_file()}
    if fitting := bot.fitting:
        tests = {name for name in names if any(is_test(Path(part)) for part in name.parts)}
        names -= {*map(Path, fitting.harness_files), *(tests - {Path(fitting.entry)})}
    return tuple(copy / name for name in in_order(names))


def _limited_hash(files: tuple[Path, ...]) -> str:
    """Return the hash of the code in some files, or "" if they hold none that can be read."""
    with suppress(OverLimit, OSError):
        return run_limited(code_hash, [file.absolute() for file in files], seconds=SECONDS)
    return ""

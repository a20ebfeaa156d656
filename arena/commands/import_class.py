"""`arena import` enters a course site's download, and reports on every person and every file."""

from pathlib import Path
from typing import NamedTuple

from arena.commands.intake import ImportedEntry, Intake
from arena.commands.submit import divisions_for, submissions_of
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed
from arena.config import imports
from arena.config.league import read_league
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.handins.downloads import sort_download
from arena.handins.entering import enter, entries_by_name
from arena.handins.held_entries import hold_entries
from arena.handins.limits import OverLimit, run_limited
from arena.handins.sharing import claims_of
from arena.process.system import locked_folder
from arena.runner.copies import BotCopies

MAX_BYTES = 2**30
MAX_FILES = 100_000
MAX_SECONDS = 120  # The processor time that unpacking a whole download may take.


class Import(NamedTuple):
    """This says what became of a whole download."""

    game: str
    entries: list[ImportedEntry]  # One for each entry, and for each person or group without one.
    strays: list[str]  # The files that are nobody's.


def import_class(download: Path, file: Path, game: str | None) -> Import:
    """Enter the hand-ins of a zip or a folder in the league in `file`, all at once."""
    league = read_league(file, playable=False)
    submissions = submissions_of(league, file)
    games = sorted({division.terms.game.name for division in divisions_for(league, game)})
    if len(games) > 1:
        raise ArenaError(f"say which game these bots are for: --game {listed(games, 'or')}")
    game = games[0]
    with BotCopies(Observer()) as scratch:
        harnesses = scratch.harnesses_of(divisions_for(league, game))
        folder = _unpacked(download, submissions, scratch.folder)
        hand_ins, strays = sort_download(folder, league.roster, in_harness=any(harnesses))
        if not hand_ins:
            contents = f": {'; '.join(strays[:5])}" if strays else "; it is empty"
            raise ArenaError(f"{download} holds nobody's work{contents}")
        present = entries_by_name(submissions, game, any(harnesses))
        intake = Intake(league, game, present, harnesses, scratch.folder)
        entries = intake.take_all(claims_of(hand_ins, league, game))
        ledger = {imports.FILE: imports.encode(intake.ledger)}
        with locked_folder(submissions):
            hold_entries(league)
            enter(submissions, intake.new_entries, ledger, intake.removed)
    return Import(game=game, entries=entries, strays=strays)


def _unpacked(download: Path, submissions: Path, scratch: Path) -> Path:
    """Return the download as a folder, and unpack it under `scratch` if it is an archive."""
    if download.is_dir():
        if submissions.resolve().is_relative_to(download.resolve()):
            raise ArenaError(
                f"{download} holds the league's own submissions; name the download itself"
            )
        return download.absolute()
    if not download.is_file():
        raise ArenaError(f"there is no download at {download}")
    folder, allowance = scratch / "download", Allowance(MAX_BYTES, MAX_FILES)
    try:
        run_limited(unpack, download.absolute(), folder, allowance, True, seconds=MAX_SECONDS)
    except (BadArchive, OverLimit) as error:
        raise ArenaError(f"{download} {error}; nothing was entered") from None
    return folder

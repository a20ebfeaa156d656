"""`arena import` enters a course site's download, and reports on every person and every file."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from arena.commands.submit import divisions_for, submissions_of
from arena.common.errors import ArenaError
from arena.common.text import listed
from arena.config import imports
from arena.config.imports import Imported
from arena.config.league import League, read_league
from arena.config.roster import safe_name
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.handins.downloads import HandIn, sort_download
from arena.handins.entering import NewEntry, enter, entries_by_name
from arena.handins.gathering import Gathered, gather
from arena.handins.limits import OverLimit, read_hand_in, run_limited
from arena.handins.owners import Owner, owners_of
from arena.process.files import hash_of, list_files
from arena.process.scratch import Scratch
from arena.records.games import BotError
from arena.records.manifest import Person

MAX_BYTES = 2**30
MAX_FILES = 100_000
MAX_SECONDS = 120  # The processor time that unpacking a whole download may take.


class ImportedEntry(NamedTuple):
    """This says what became of one person's hand-in, or that there was none."""

    name: str
    status: str  # It is new, changed or unchanged, or empty if nothing was entered.
    detail: str  # The program that runs, or why there is none.
    notes: list[str]  # Anything else that the teacher should know.


class Import(NamedTuple):
    """This says what became of a whole download."""

    game: str
    entries: list[ImportedEntry]  # One for each hand-in, and for each person who has none.
    strays: list[str]  # The files that are nobody's.


def import_class(download: Path, file: Path, game: str | None) -> Import:
    """Enter the hand-ins of a zip or a folder in the league in `file`, all at once."""
    league = read_league(file, playable=False)
    submissions = submissions_of(league, file)
    games = sorted({division.terms.game.name for division in divisions_for(league, game)})
    if len(games) > 1:
        raise ArenaError(f"say which game these bots are for: --game {listed(games, 'or')}")
    game = games[0]
    with Scratch() as scratch:
        folder = _unpacked(download, submissions, scratch.folder)
        hand_ins, strays = sort_download(folder, league.roster)
        if not hand_ins:
            contents = f": {'; '.join(strays[:5])}" if strays else "; it is empty"
            raise ArenaError(f"{download} holds nobody's work{contents}")
        intake = _Intake(league, game, entries_by_name(submissions, game), scratch.folder)
        entries = intake.take_all(hand_ins)
        enter(submissions, intake.new_entries, {imports.FILE: imports.encode(intake.ledger)})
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
        run_limited(unpack, download.absolute(), folder, allowance, seconds=MAX_SECONDS)
    except (BadArchive, OverLimit) as error:
        raise ArenaError(f"{download} {error}; nothing was entered") from None
    return folder


def _file_hashes(bot: Path) -> dict[str, str]:
    return {name: hash_of(file) for name, file in list_files(bot).items()}


class _Intake:
    """This works out the new entries and the new ledger that a download's hand-ins lead to.

    It writes only under `scratch`. `present` holds the game's entries by case-folded name.
    """

    def __init__(
        self, league: League, game: str, present: dict[str, list[Path]], scratch: Path
    ) -> None:
        self._roster = league.roster
        self._game = game
        self._present = present
        self._scratch = scratch
        self._taken_names = {
            bot.name.casefold()
            for division in league.divisions
            for bot in division.bots
            if not bot.submitted
        }
        self._earlier_records = {
            (record.name, record.id): record for record in league.imported if record.game == game
        }
        self._records = {(record.game, record.entry): record for record in league.imported}
        self.new_entries: list[NewEntry] = []

    @property
    def ledger(self) -> list[Imported]:
        return list(self._records.values())

    def take_all(self, hand_ins: list[HandIn]) -> list[ImportedEntry]:
        """Return, sorted by name, what becomes of each hand-in and of each person without one."""
        owners = owners_of(hand_ins, self._roster)
        name_counts = Counter(safe_name(hand_in.name).casefold() for hand_in in hand_ins)
        # People on the roster go first, so that nobody else takes the name of their entry.
        pairs = sorted(zip(hand_ins, owners, strict=True), key=lambda pair: not pair[1].person)
        entries = [
            self._take(hand_in, owner, self._claim_name(hand_in, owner.person, name_counts))
            for hand_in, owner in pairs
        ]
        with_hand_in = {owner.person for owner in owners}
        entries += [
            self._absent(person) for person in self._roster.people if person not in with_hand_in
        ]
        entries += self._unmatched_from_earlier()
        return sorted(entries, key=lambda entry: entry.name.casefold())

    def _claim_name(self, hand_in: HandIn, person: Person | None, name_counts: Counter[str]) -> str:
        """Choose a name for a hand-in's entry that no other bot has, and mark it as taken."""
        if person:
            name = self._roster.entry_name(person)
            has_namesake = False
        else:
            name = safe_name(hand_in.name)
            has_namesake = name_counts[name.casefold()] > 1 or bool(self._roster.named(name))
        if has_namesake or name.casefold() in self._taken_names:
            name = f"{name} ({hand_in.id or 'entrant'})"
        # An entry counts as the work of whoever on the roster its name fits.
        if not person and self._roster.named(name):
            name += " unmatched"
        while name.casefold() in self._taken_names:
            name += "+"
        self._taken_names.add(name.casefold())
        return name

    def _absent(self, person: Person) -> ImportedEntry:
        """Return the report on somebody who handed nothing in."""
        name = self._roster.entry_name(person)
        detail = "nothing of theirs is in the download"
        return ImportedEntry(name=name, status="", detail=detail, notes=self._notes_if_kept(name))

    def _unmatched_from_earlier(self) -> list[ImportedEntry]:
        """Return a report on each earlier entry that is nobody's, and still plays."""
        if not self._roster.people:
            return []
        detail = "it is not on the roster, and not in this download"
        return [
            ImportedEntry(
                name=record.entry,
                status="",
                detail=detail,
                notes=[f"its earlier entry is still ranked; to remove it, delete {path}"],
            )
            for record in self._earlier_records.values()
            # A hand-in for the same entry would have replaced its record.
            if self._records.get((self._game, record.entry)) is record
            and not self._roster.named(record.entry)
            for path in self._present.get(record.entry.casefold(), [])
        ]

    def _notes_if_kept(self, name: str) -> list[str]:
        """Return the note that an earlier entry of this name stays, if there is one."""
        return ["their earlier entry stays"] if name.casefold() in self._present else []

    def _take(self, hand_in: HandIn, owner: Owner, name: str) -> ImportedEntry:
        """Record a hand-in in the ledger, and queue it as the entry `name` if it is a new bot."""
        former_name = self._forget_earlier(hand_in, name)
        bot, problem, file_notes = self._gather(hand_in)
        notes = ["it was handed in late"] if any(part.is_late for part in hand_in.parts) else []
        notes += filter(None, (owner.note, *file_notes))
        if not bot:
            self._record(hand_in, owner, former_name or name, problem)
            notes += self._notes_if_kept(former_name or name)
            return ImportedEntry(name=name, status="", detail=problem, notes=notes)
        self._record(hand_in, owner, name, problem="")
        status = "changed" if former_name else self._status(name, bot.folder)
        if status != "unchanged":
            self.new_entries.append(
                NewEntry(files=bot.folder, game=self._game, file_name=name, former_name=former_name)
            )
        return ImportedEntry(name=name, status=status, detail=bot.program, notes=notes)

    def _gather(self, hand_in: HandIn) -> Gathered:
        """Make a bot of a hand-in's files under the limits, or say why that cannot be done."""
        try:
            return read_hand_in(gather, hand_in, Path(tempfile.mkdtemp(dir=self._scratch)))
        except BotError as error:
            return Gathered(bot=None, problem=error.problem.detail, notes=[])

    def _status(self, name: str, bot: Path) -> str:
        """Say whether a bot's files are new, changed or unchanged as the entry `name`."""
        present = self._present.get(name.casefold())
        if not present:
            return "new"
        has_same_name = [path.name for path in present] == [name]
        if has_same_name and _file_hashes(present[0]) == _file_hashes(bot):
            return "unchanged"
        return "changed"

    def _forget_earlier(self, hand_in: HandIn, name: str) -> str:
        """Drop the ledger's records of this person, and of the entry `name`.

        Return the name that their entry had before, unless that name is in use. It is then empty.
        """
        self._records.pop((self._game, name), None)
        earlier = self._earlier_records.get((hand_in.name, hand_in.id))
        if not earlier:
            return ""
        if self._records.get((self._game, earlier.entry)) is earlier:
            del self._records[self._game, earlier.entry]
        return "" if earlier.entry.casefold() in self._taken_names else earlier.entry

    def _record(self, hand_in: HandIn, owner: Owner, entry: str, problem: str) -> None:
        """Note in the ledger which entry is this person's, and any problem with the hand-in."""
        roster_id = owner.person.id if owner.person else None
        earlier = self._earlier_records.get((hand_in.name, hand_in.id))
        if earlier and not owner.person:  # They may have been taken off the roster since.
            roster_id = earlier.roster_id
        self._records[self._game, entry] = Imported(
            game=self._game,
            entry=entry,
            name=hand_in.name,
            id=hand_in.id,
            problem=problem,
            roster_id=roster_id,
        )

"""`arena import` enters a course site's download, and reports on every person and every file."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from arena.commands.submit import divisions_for, submissions_of
from arena.common.errors import ArenaError
from arena.common.text import listed
from arena.config import imports
from arena.config.bots import BOT_FILE
from arena.config.imports import Imported
from arena.config.league import League, read_league
from arena.config.roster import Roster, safe_name
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.handins.downloads import HandIn, sort_download
from arena.handins.entering import NewEntry, enter, entries_by_name
from arena.handins.programs import Found, find_bot, programs_in
from arena.process.files import copy_files, hash_of, list_files, reading
from arena.process.scratch import Scratch
from arena.records.games import BotError
from arena.records.manifest import Person

MAX_BYTES = 2**30
MAX_FILES = 100_000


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
        hand_ins, strays = sort_download(folder, league.roster.spelling)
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
        return download
    if not download.is_file():
        raise ArenaError(f"there is no download at {download}")
    try:
        unpack(download, scratch / "download", Allowance(MAX_BYTES, MAX_FILES))
    except BadArchive as error:
        raise ArenaError(f"{download} {error}; nothing was entered") from None
    return scratch / "download"


def _owners(hand_ins: list[HandIn], roster: Roster) -> list[Person | None]:
    """Return the person on the roster who made each hand-in, or None where that is not clear.

    Where several hand-ins fit one person, only one with that person's id is theirs.
    """
    trusts_ids = _ids_agree(hand_ins, roster)
    people = [
        roster.find(hand_in.name, hand_in.id) if trusts_ids or roster.named(hand_in.name) else None
        for hand_in in hand_ins
    ]
    claims = Counter(people)
    return [
        person if person and (claims[person] == 1 or hand_in.id in person.ids) else None
        for hand_in, person in zip(hand_ins, people, strict=True)
    ]


def _ids_agree(hand_ins: list[HandIn], roster: Roster) -> bool:
    """Tell whether the download uses the roster's ids, judging by the hand-ins whose names fit.

    Moodle numbers people afresh, so its 12 need not be the roster's 12.
    """
    agreements = [
        hand_in.id in person.ids
        for hand_in in hand_ins
        if hand_in.id and (person := roster.find(hand_in.name))
    ]
    return 2 * sum(agreements) >= len(agreements)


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
        self.ledger = list(league.imported)
        self.new_entries: list[NewEntry] = []

    def take_all(self, hand_ins: list[HandIn]) -> list[ImportedEntry]:
        """Return, sorted by name, what becomes of each hand-in and of each person without one."""
        owners = _owners(hand_ins, self._roster)
        name_counts = Counter(safe_name(hand_in.name).casefold() for hand_in in hand_ins)
        pairs = list(zip(hand_ins, owners, strict=True))
        # People on the roster go first, so that nobody else takes the name of their entry.
        matched = [(hand_in, person) for hand_in, person in pairs if person]
        unmatched = [(hand_in, person) for hand_in, person in pairs if not person]
        entries = [
            self._take(hand_in, person, self._claim_name(hand_in, person, name_counts))
            for hand_in, person in (*matched, *unmatched)
        ]
        with_hand_in = set(owners)
        entries += [
            self._absent(person) for person in self._roster.people if person not in with_hand_in
        ]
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
        while name.casefold() in self._taken_names:
            name += "+"
        self._taken_names.add(name.casefold())
        return name

    def _absent(self, person: Person) -> ImportedEntry:
        """Return the report on somebody who handed nothing in."""
        name = self._roster.entry_name(person)
        detail = "nothing of theirs is in the download"
        return ImportedEntry(name=name, status="", detail=detail, notes=self._notes_if_kept(name))

    def _notes_if_kept(self, name: str) -> list[str]:
        """Return the note that an earlier entry of this name stays, if there is one."""
        return ["their earlier entry stays"] if name.casefold() in self._present else []

    def _take(self, hand_in: HandIn, person: Person | None, name: str) -> ImportedEntry:
        """Record a hand-in in the ledger, and queue it as the entry `name` if it is a new bot."""
        notes = self._cautions(hand_in, person)
        former_name = self._forget_earlier(hand_in, name)
        try:
            bot = self._find_bot(hand_in)
            hashes = _file_hashes(bot.folder)
        except BotError as error:
            problem = error.problem.detail
            self._record(hand_in, former_name or name, problem)
            notes += [f"not used: {text}" for text in hand_in.unused]
            notes += self._notes_if_kept(former_name or name)
            return ImportedEntry(name=name, status="", detail=problem, notes=notes)
        self._record(hand_in, name, problem="")
        hand_in.unused += [f"{path.name}: it lies outside the bot" for path in bot.unused]
        notes += [f"not used: {text}" for text in hand_in.unused]
        status = "changed" if former_name else self._status(name, hashes)
        if status != "unchanged":
            self.new_entries.append(
                NewEntry(files=bot.folder, game=self._game, file_name=name, former_name=former_name)
            )
        return ImportedEntry(name=name, status=status, detail=bot.program, notes=notes)

    def _status(self, name: str, hashes: dict[str, str]) -> str:
        """Say whether files with these hashes are new, changed or unchanged as the entry `name`."""
        present = self._present.get(name.casefold())
        if not present:
            return "new"
        if [path.name for path in present] == [name] and _file_hashes(present[0]) == hashes:
            return "unchanged"
        return "changed"

    def _forget_earlier(self, hand_in: HandIn, name: str) -> str:
        """Drop the ledger's records of this person, and of the entry `name`.

        Return the name that their entry had before, unless that name is in use. It is then empty.
        """
        earlier = self._earlier_records.get((hand_in.name, hand_in.id))
        self.ledger = [
            record
            for record in self.ledger
            if record != earlier and (record.game, record.entry) != (self._game, name)
        ]
        if earlier and earlier.entry.casefold() not in self._taken_names:
            return earlier.entry
        return ""

    def _record(self, hand_in: HandIn, entry: str, problem: str) -> None:
        """Note in the ledger which entry is this person's, and any problem with the hand-in."""
        self.ledger.append(
            Imported(
                game=self._game, entry=entry, name=hand_in.name, id=hand_in.id, problem=problem
            )
        )

    def _cautions(self, hand_in: HandIn, person: Person | None) -> list[str]:
        """Return notes for the teacher if a hand-in is late, or its match to the roster is weak."""
        notes = []
        if any(part.is_late for part in hand_in.parts.values()):
            notes.append("it was handed in late")
        if person and person not in self._roster.named(hand_in.name):
            notes.append(
                f"matched by the id {hand_in.id} alone: the download says {hand_in.name!r}"
            )
        elif not person and self._roster.named(hand_in.name):
            notes.append(
                f"not matched: others have this name, and the roster lacks the id {hand_in.id!r}"
            )
        elif not person and self._roster.people:
            notes.append("not on the roster")
        return notes

    def _find_bot(self, hand_in: HandIn) -> Found:
        """Copy a hand-in's files to one folder, and find the bot in it or raise BotError.

        Programs that will not run are added to `hand_in.unused`.
        """
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        with reading():
            _copy_parts(hand_in, folder)
            programs = _keep_latest_programs(hand_in, folder)
            bot = find_bot(folder)
        if bot.folder == folder and bot.program != BOT_FILE:
            hand_in.unused += [
                f"{path.name}: {bot.program} runs instead"
                for path in programs
                if path.name != bot.program
            ]
        return bot


def _copy_parts(hand_in: HandIn, folder: Path) -> None:
    """Copy a hand-in's files into `folder`, under the names that their author gave them."""
    for part in hand_in.parts.values():
        files = list_files(part.path, [])
        name = Path(part.name).name.lstrip(".") or part.path.name
        copy_files(files if part.path.is_dir() else {name: part.path}, folder)


def _keep_latest_programs(hand_in: HandIn, folder: Path) -> list[Path]:
    """Return the programs and zips in `folder`. If some came late, delete those that did not."""
    programs = [*programs_in(folder), *sorted(folder.glob("*.[zZ][iI][pP]"))]
    late_names = {name for name, part in hand_in.parts.items() if part.is_late}
    late_programs = [path for path in programs if path.name in late_names]
    if not late_programs:
        return programs
    for path in programs:
        if path not in late_programs:
            hand_in.unused.append(f"{path.name}: it is from an earlier attempt")
            path.unlink()
    return late_programs

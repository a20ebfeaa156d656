"""`arena import`: enter a course site's download, and account for every person and every file."""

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
    """What became of one person."""

    name: str
    status: str  # new, changed or unchanged; empty if nothing was entered.
    detail: str  # The program that runs, or why there is none.
    notes: list[str]


class Import(NamedTuple):
    game: str
    accounts: list[ImportedEntry]
    strays: list[str]


def import_class(download: Path, file: Path, game: str | None) -> Import:
    league = read_league(file, playable=False)
    submissions = submissions_of(league, file)
    games = sorted({division.terms.game.name for division in divisions_for(league, game)})
    if len(games) > 1:
        raise ArenaError(f"say which game these bots are for: --game {listed(games, 'or')}")
    with Scratch() as scratch:
        folder = _opened(download, submissions, scratch.folder)
        hand_ins, strays = sort_download(folder, league.roster.spelling)
        if not hand_ins:
            found = f": {'; '.join(strays[:5])}" if strays else "; it is empty"
            raise ArenaError(f"{download} holds nobody's work{found}")
        intake = _Intake(league, submissions, games[0], scratch.folder)
        accounts = intake.take_all(hand_ins)
        enter(submissions, intake.entries, {imports.FILE: imports.encode(intake.ledger)})
    return Import(games[0], accounts, strays)


def _opened(download: Path, submissions: Path, scratch: Path) -> Path:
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


def _match(hand_ins: list[HandIn], roster: Roster) -> list[Person | None]:
    """Where several hand-ins fit one person, only one with that person's id is theirs."""
    named = [(one, person) for one in hand_ins if one.id and (person := roster.find(one.name))]
    # Moodle numbers people afresh, so its 12 need not be the roster's 12.
    ids_agree = 2 * sum(one.id in person.ids for one, person in named) >= len(named)
    people = [
        roster.find(one.name, one.id) if ids_agree or roster.named(one.name) else None
        for one in hand_ins
    ]
    claims = Counter(map(id, people))
    return [
        person if person and (claims[id(person)] == 1 or one.id in person.ids) else None
        for one, person in zip(hand_ins, people, strict=True)
    ]


def _hashes(bot: Path) -> dict[str, str]:
    return {name: hash_of(file) for name, file in list_files(bot).items()}


class _Intake:
    def __init__(self, league: League, submissions: Path, game: str, scratch: Path) -> None:
        self._roster, self._game, self._scratch = league.roster, game, scratch
        self._present = entries_by_name(submissions, game)
        self._taken = {
            bot.name.casefold() for one in league.divisions for bot in one.bots if not bot.submitted
        }
        self._earlier = {(one.name, one.id): one for one in league.imported if one.game == game}
        self.ledger = list(league.imported)
        self.entries: list[NewEntry] = []

    def take_all(self, hand_ins: list[HandIn]) -> list[ImportedEntry]:
        roster, people = self._roster, _match(hand_ins, self._roster)
        namesakes = Counter(safe_name(one.name).casefold() for one in hand_ins)
        accounts = []
        for hand_in, person in sorted(
            zip(hand_ins, people, strict=True), key=lambda pair: not pair[1]
        ):
            name = roster.entry_name(person) if person else safe_name(hand_in.name)
            is_shared = not person and (namesakes[name.casefold()] > 1 or roster.named(name))
            if is_shared or name.casefold() in self._taken:
                name = f"{name} ({hand_in.id or 'entrant'})"
            while name.casefold() in self._taken:
                name += "+"
            self._taken.add(name.casefold())
            accounts.append(self._take(hand_in, person, name))
        matched = set(map(id, people))
        for person in (person for person in roster.people if id(person) not in matched):
            name = roster.entry_name(person)
            accounts.append(
                ImportedEntry(name, "", "nothing of theirs is in the download", self._stays(name))
            )
        return sorted(accounts, key=lambda account: account.name.casefold())

    def _stays(self, name: str) -> list[str]:
        return ["their earlier entry stays"] if name.casefold() in self._present else []

    def _take(self, hand_in: HandIn, person: Person | None, name: str) -> ImportedEntry:
        notes = self._doubts(hand_in, person)
        earlier = self._earlier.get((hand_in.name, hand_in.id))
        self.ledger = [
            one for one in self.ledger if one != earlier and one[:2] != (self._game, name)
        ]
        former = earlier.entry if earlier and earlier.entry.casefold() not in self._taken else ""
        try:
            found = self._find(hand_in)
            hashes = _hashes(found.folder)
        except BotError as error:
            problem = error.problem.detail
            self.ledger.append(
                Imported(self._game, former or name, hand_in.name, hand_in.id, problem)
            )
            notes += [f"not used: {text}" for text in hand_in.unused]
            return ImportedEntry(name, "", problem, notes + self._stays(former or name))
        self.ledger.append(Imported(self._game, name, hand_in.name, hand_in.id, ""))
        hand_in.unused += [f"{path.name}: it lies outside the bot" for path in found.unused]
        notes += [f"not used: {text}" for text in hand_in.unused]
        present = self._present.get(name.casefold(), [])
        if (
            [path.name for path in present] == [name]
            and not former
            and _hashes(present[0]) == hashes
        ):
            return ImportedEntry(name, "unchanged", found.program, notes)
        self.entries.append(NewEntry(found.folder, self._game, name, former))
        return ImportedEntry(name, "changed" if present or former else "new", found.program, notes)

    def _doubts(self, hand_in: HandIn, person: Person | None) -> list[str]:
        notes = ["it was handed in late"] * any(part.is_late for part in hand_in.parts.values())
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

    def _find(self, hand_in: HandIn) -> Found:
        copy = Path(tempfile.mkdtemp(dir=self._scratch))
        with reading():
            for part in hand_in.parts.values():
                files = list_files(part.path, [])
                name = Path(part.name).name.lstrip(".") or part.path.name
                copy_files(files if part.path.is_dir() else {name: part.path}, copy)
            programs = [*programs_in(copy), *sorted(copy.glob("*.[zZ][iI][pP]"))]
            late = [
                path
                for path in programs
                if path.name in hand_in.parts and hand_in.parts[path.name].is_late
            ]
            for path in (path for path in programs if late and path not in late):
                hand_in.unused.append(f"{path.name}: it is from an earlier attempt")
                path.unlink()
            found = find_bot(copy)
        if found.folder == copy and found.program != BOT_FILE:
            hand_in.unused += [
                f"{path.name}: {found.program} runs instead"
                for path in late or programs
                if path.name != found.program
            ]
        return found

"""This module works out what a download's hand-ins change in a league, and reports on each."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.commands.import_ledger import Ledger, hash_of_entry
from arena.commands.submit import divisions_for
from arena.common.file_names import meant_name
from arena.common.text import listed
from arena.config.imports import Imported
from arena.config.league import League
from arena.handins.entering import NewEntry, require_room
from arena.handins.fitting import Harnesses
from arena.handins.gathering import Gathered, gather
from arena.handins.lateness import Work, is_late, latest_first
from arena.handins.limits import read_hand_in
from arena.handins.sharing import Claim
from arena.records.games import BotError
from arena.records.manifest import Person


class ImportedEntry(NamedTuple):
    """This says what became of one person's or group's hand-in, or that there was none."""

    name: str
    status: str  # It is new, changed or unchanged, or empty if nothing was entered.
    detail: str  # The program that runs, or why there is none.
    notes: list[str]  # Anything else that the teacher should know.


class _Choice(NamedTuple):
    """This is the hand-in that counts for an entry."""

    work: Work
    gathered: Gathered
    notes: list[str]  # What became of the partners' hand-ins.


def _whose(work: Work) -> str:
    return listed([person.name for person in work.owner.people] or [work.hand_in.name])


class Intake:
    """This works out the new entries, the removals and the new ledger that a download leads to.

    It writes only under `scratch`. `present` holds the game's entries by case-folded name.
    """

    def __init__(
        self,
        league: League,
        game: str,
        present: dict[str, list[Path]],
        harnesses: Harnesses,
        scratch: Path,
    ) -> None:
        self._league = league
        self._game = game
        self._present = present
        self._harnesses = harnesses
        self._protocol = divisions_for(league, game)[0].engine.protocol
        self._scratch = scratch
        self._ledger = Ledger(league, game, present)
        self.new_entries: list[NewEntry] = []
        self.removed: list[Path] = []

    @property
    def ledger(self) -> list[Imported]:
        return self._ledger.records()

    def take_all(self, claims: Sequence[Claim]) -> list[ImportedEntry]:
        """Return, sorted by name, what becomes of each claim and of everybody without one."""
        choices = list(map(self._choose, claims))
        pairs = list(zip(claims, choices, strict=True))
        entered = [claim for claim, choice in pairs if choice.gathered.bot]
        self._ledger.give_way(claims, entered)
        self.removed = [path for name in self._ledger.gone for path in self._present.get(name, ())]
        entries = [self._take(claim, choice) for claim, choice in pairs]
        entries += self._absent(claims)
        entries += self._unmatched_from_earlier()
        return sorted(entries, key=lambda entry: entry.name.casefold())

    def _gather(self, work: Work, entry: str) -> Gathered:
        """Make a bot of a hand-in's files under the limits, or say why that cannot be done."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            gathered = read_hand_in(gather, work.hand_in, folder, self._harnesses, self._protocol)
            if gathered.bot and (submissions := self._league.submissions):
                require_room(submissions, NewEntry(gathered.bot.folder, self._game, entry))
            return gathered
        except BotError as error:
            return Gathered(bot=None, problem=error.problem.detail, notes=[])

    def _choose(self, claim: Claim) -> _Choice:
        """Choose a claim's latest hand-in that holds a bot. A later one may be just a report."""
        works, reason = latest_first(claim.works)
        results = [(work, self._gather(work, claim.entry)) for work in works]
        chosen, gathered = next((pair for pair in results if pair[1].bot), results[0])
        notes = []
        for work, other in results:
            if work is chosen:
                continue
            if not (gathered.bot and other.bot):
                notes.append(f"not used: the hand-in of {_whose(work)}: {other.problem}")
            elif hash_of_entry(other.bot.folder) == hash_of_entry(gathered.bot.folder):
                notes.append(f"{_whose(work)} handed in the same files")
            else:
                notes.append(
                    f"not used: the hand-in of {_whose(work)}. That of {_whose(chosen)} counts, as"
                    f" {reason}"
                )
        return _Choice(chosen, gathered, notes)

    def _take(self, claim: Claim, choice: _Choice) -> ImportedEntry:
        """Record a claim in the ledger, and queue its entry if it is a new bot."""
        name, work, (bot, problem, file_notes) = claim.entry, choice.work, choice.gathered
        was_late = is_late(work, claim.people)
        notes = self._notes_on_sharing(claim.group, claim.people)
        notes += ["it was handed in late"] if was_late else []
        notes += dict.fromkeys(work.owner.note for work in claim.works if work.owner.note)
        notes += (*choice.notes, *file_notes)
        if not bot:
            kept_as = self._ledger.record_refusal(claim, work, problem, is_late=was_late)
            notes += self._notes_on_earlier(kept_as, claim.people)
            return ImportedEntry(name=name, status="", detail=problem, notes=notes)
        files = hash_of_entry(bot.folder)
        self._ledger.record_entry(claim, work, files, is_late=was_late)
        status = self._status(name, files)
        if replaced := self._ledger.replaced_by(name):
            notes.append(f"it takes the place of {listed(replaced)}")
        if status != "unchanged":
            in_harness = any(self._harnesses)
            self.new_entries.append(NewEntry(bot.folder, self._game, name, in_harness=in_harness))
        status = "changed" if replaced else status
        return ImportedEntry(name=name, status=status, detail=bot.program, notes=notes)

    def _status(self, name: str, files: str) -> str:
        """Say whether a bot with this hash is new, changed or unchanged as the entry `name`."""
        present = self._present.get(name.casefold())
        if not present:
            return "new"
        has_same_name = [meant_name(path.name) for path in present] == [name]
        return "unchanged" if has_same_name and hash_of_entry(present[0]) == files else "changed"

    def _notes_on_sharing(self, group: str, people: Sequence[Person]) -> list[str]:
        if group:
            return [f"the group is {listed(map(self._league.roster.entry_name, people))}"]
        if not (people and self._league.has_groups):
            return []
        if self._league.groups.on_roster:
            return ["they are in no group"]
        return ["they are in no group: the roster names none under `group` or `team`"]

    def _notes_on_earlier(self, entry: str, people: Sequence[Person]) -> list[str]:
        """Say what becomes of the earlier entry of some people who have no new one."""
        league = self._league
        names = [entry, *map(league.roster.entry_name, people)]
        for person in people:
            if group := league.groups.from_downloads(person).get(self._game):
                names.append(group.entry)
        if heir := self._ledger.gone.get(entry.casefold()):
            return [f"their earlier entry is removed, since that hand-in now belongs to {heir}"]
        stays = any(name.casefold() in self._present.keys() - self._ledger.gone for name in names)
        return ["their earlier entry stays"] if stays else []

    def _absent(self, claims: Sequence[Claim]) -> Iterator[ImportedEntry]:
        """Yield the report on each person and each group that handed nothing in."""
        roster, groups = self._league.roster, self._league.groups.on_roster
        present = {person for claim in claims for person in claim.people}
        absent = [Claim(group.entry, group.members, group.name) for group in groups.values()]
        absent += [Claim(roster.entry_name(one), (one,)) for one in roster.people if not one.group]
        for claim in absent:
            if present.isdisjoint(claim.people):
                notes = self._notes_on_sharing(claim.group, claim.people) if claim.group else []
                notes += self._notes_on_earlier(claim.entry, claim.people)
                yield ImportedEntry(claim.entry, "", "nothing of theirs is in the download", notes)

    def _unmatched_from_earlier(self) -> list[ImportedEntry]:
        """Return a report on each earlier entry that is nobody's, and still plays."""
        league = self._league
        if not league.roster.people:
            return []
        detail = "it is not on the roster, and not in this download"
        return [
            ImportedEntry(
                name=entry,
                status="",
                detail=detail,
                notes=[f"its earlier entry is still ranked; to remove it, delete {path}"],
            )
            for entry in self._ledger.untouched_entries()
            if not (league.roster.named(entry) or league.groups.with_entry(entry))
            for path in self._present.get(entry.casefold(), [])
        ]

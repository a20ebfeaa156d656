"""This module brings the ledger up to date with a download, and finds the entries that give way.

An entry gives way when its hand-in now has another name: because the roster spells somebody
differently, or because the groups have changed.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.common.file_names import meant_name
from arena.config.groups import key_of
from arena.config.imports import Imported
from arena.config.league import League
from arena.config.roster import Roster
from arena.handins.lateness import Work
from arena.handins.sharing import Claim
from arena.process.files import hash_of, list_files
from arena.process.staging import digest


def hash_of_entry(entry: Path) -> str:
    """Return a hash of the names and the contents of an entry's files."""
    return digest(sorted((name, hash_of(file)) for name, file in list_files(entry).items()))


def _receipts_of(claim: Claim, roster: Roster) -> Iterator[tuple[str, str, str, str, str]]:
    """Yield the site's numbers for each of a claim's hand-ins, after whom they belong to."""
    for hand_in, owner in claim.works:
        if hand_in.site == "Canvas" and hand_in.parts:
            file = str(max(part.order for part in hand_in.parts))
            # Canvas passes feedback on to partners only if it knows them as a group.
            is_groups = hand_in.name != hand_in.id and roster.groups_called(hand_in.name)
            for person in claim.people if is_groups else owner.people:
                yield (*key_of(person), hand_in.site, hand_in.id, file)
            if not claim.people:
                yield (claim.entry, hand_in.id, hand_in.site, hand_in.id, file)
        elif hand_in.site == "Moodle" and hand_in.id and not (claim.group and not owner.person):
            key = key_of(owner.person) if owner.person else (claim.entry, hand_in.id)
            yield (*key, hand_in.site, hand_in.id, "")


class Ledger:
    """This holds the records of all games while a download for one game is taken in.

    `present` holds that game's entries by case-folded name.
    """

    def __init__(self, league: League, game: str, present: dict[str, list[Path]]) -> None:
        self._league = league
        self._game = game
        self._present = present
        self._of_other_games = [record for record in league.imported if record.game != game]
        earlier = [record for record in league.imported if record.game == game]
        self._earlier = {record.entry.casefold(): record for record in earlier}
        self._by_hand_in = {(record.name, record.id): record for record in earlier}
        self._untouched = dict(self._earlier)
        self._new: dict[str, Imported] = {}
        self._claimed: set[str] = set()
        # These are the entries that give way, by folded name, each with the one that follows it.
        self.gone: dict[str, str] = {}

    def records(self) -> list[Imported]:
        return [*self._of_other_games, *self._untouched.values(), *self._new.values()]

    def untouched_entries(self) -> list[str]:
        """Return the entries of earlier downloads for which this one has nothing."""
        return [record.entry for record in self._untouched.values()]

    def replaced_by(self, entry: str) -> list[str]:
        """Return the names of the present entries that give way to `entry`."""
        names = (name for name, heir in self.gone.items() if heir == entry)
        return [meant_name(path.name) for name in names for path in self._present.get(name, ())]

    def give_way(self, claims: Sequence[Claim], entered: Sequence[Claim]) -> None:
        """Find the entries whose place is taken. `entered` are those of the claims with a bot."""
        self._claimed = {claim.entry.casefold() for claim in claims}
        refilled = {claim.entry.casefold() for claim in entered}
        for claim in entered:
            for name in self._former_entries(claim):
                if name not in refilled:
                    self.gone[name] = claim.entry
                    self._untouched.pop(name, None)
        heirs = {key_of(person): claim.entry for claim in entered for person in claim.people}
        for claim in entered:
            if not claim.people:  # Somebody off the roster is known as the download has them.
                heirs[claim.entry, claim.works[0].hand_in.id] = claim.entry
        for name, record in list(self._untouched.items()):
            if record.members and name not in self._claimed:
                self._drop_members(record, heirs)

    def _former_entries(self, claim: Claim) -> Iterator[str]:
        """Yield the folded names of the entries that a claim's bot makes out of date."""
        if claim.group:
            yield from (self._league.roster.entry_name(one).casefold() for one in claim.people)
        for hand_in, _ in claim.works:
            if not (record := self._by_hand_in.get((hand_in.name, hand_in.id))):
                continue
            name = record.entry.casefold()
            if self._league.groups.with_entry(record.entry):
                # The group is still there, and a partner may have handed in another way since.
                if [record.files] == list(map(hash_of_entry, self._present.get(name, ()))):
                    yield name
            elif name not in self._claimed:
                yield name

    def _drop_members(self, record: Imported, heirs: dict[tuple[str, str], str]) -> None:
        """Take those with a new entry out of an earlier download's group. An empty one goes."""
        name = record.entry.casefold()
        keys = [key_of(self._league.groups.member(*member)) for member in record.members]
        if staying := [key for key in keys if key not in heirs]:
            self._untouched[name] = record._replace(members=staying)
        else:
            self.gone[name] = heirs[keys[0]]
            del self._untouched[name]

    def record_entry(self, claim: Claim, work: Work, files: str, *, is_late: bool) -> None:
        """Note that a hand-in, whose bot has the hash `files`, is a claim's entry."""
        self._record(claim, work, claim.entry, "", files, is_late=is_late)

    def record_refusal(self, claim: Claim, work: Work, problem: str, *, is_late: bool) -> str:
        """Note why a claim has no bot. Return the name under which any earlier entry stays."""
        entry = claim.entry
        earlier = self._by_hand_in.get((work.hand_in.name, work.hand_in.id))
        is_own = earlier and not (earlier.group or claim.group)
        if earlier and is_own and earlier.entry.casefold() not in {*self._claimed, *self.gone}:
            self._untouched.pop(entry.casefold(), None)
            entry = earlier.entry
        name = entry.casefold()
        if name in self._present and name not in self.gone:  # That entry is the one that plays.
            is_late = name in self._earlier and self._earlier[name].is_late
        self._record(claim, work, entry, problem, files="", is_late=is_late)
        return entry

    def _record(
        self, claim: Claim, work: Work, entry: str, problem: str, files: str, *, is_late: bool
    ) -> None:
        hand_in, owner = work
        roster_id = owner.person.id if owner.person else None
        earlier = self._by_hand_in.get((hand_in.name, hand_in.id))
        if earlier and not claim.people:  # They may have been taken off the roster since.
            roster_id = earlier.roster_id
        replaced = self._untouched.pop(entry.casefold(), None)
        new_receipts = _receipts_of(claim, self._league.roster)
        receipts = (*(replaced.receipts if replaced else ()), *new_receipts)
        is_downloads_group = claim.group and not any(person.group for person in claim.people)
        self._new[entry.casefold()] = Imported(
            game=self._game,
            entry=entry,
            name=hand_in.name,
            id=hand_in.id,
            problem=problem,
            roster_id=roster_id,
            is_late=is_late,
            is_in_doubt=not claim.people and len(self._league.roster.called(hand_in.name)) == 1,
            group=claim.group,
            members=list(map(key_of, claim.people)) if is_downloads_group else (),
            files=files,
            receipts=list({(name, id): (name, id, *rest) for name, id, *rest in receipts}.values()),
        )

"""This module gives each person their bots, their group, and what the ledger says of their work."""

from collections.abc import Sequence

from arena.common.text import listed
from arena.config import worksheet
from arena.config.groups import key_of
from arena.config.imports import Imported
from arena.config.league import League
from arena.records.manifest import Division, Manifest, Person, Receipt
from arena.runner.entry_owners import EntryOwners, group_is_gone

# Of a person's bots in one division, the one with the lowest of these counts for them.
_OF_ROSTERS_GROUP, _OF_DOWNLOADS_GROUP, _OWN, _OF_PARTNER, _OF_FORMER_GROUP = range(5)


class Ownership:
    """This shares a league's bots out among the people on the roster, and adds any others."""

    def __init__(self, league: League, previous: Manifest | None) -> None:
        self._league = league
        self._owners = EntryOwners(league, previous)
        self._people = {key_of(person): person for person in league.roster.people}
        # This has each person's bots, with how each is theirs.
        self._bots: dict[tuple[str, str], dict[str, int]] = {}

    def _owners_of(self, entry: str, *, is_organisers: bool) -> dict[Person, int]:
        """Return whose an entry is, and how. Unless it is the organiser's, it is somebody's."""
        groups = self._league.groups
        if not is_organisers and (group := groups.with_entry(entry)):
            is_rosters = group.members[0].group == group.name
            way = _OF_ROSTERS_GROUP if is_rosters else _OF_DOWNLOADS_GROUP
            return dict.fromkeys(group.members, way)
        if not self._league.roster.find(entry) and (former := self._owners.former_group(entry)):
            return dict.fromkeys(former, _OF_FORMER_GROUP)
        if person := self._owners.on_roster(entry):
            group = groups.on_roster.get(person.group)
            return dict.fromkeys(group.members if group else (), _OF_PARTNER) | {person: _OWN}
        return {} if is_organisers else {self._owners.off_roster(entry): _OWN}

    def add_bot(self, name: str, *, is_organisers: bool) -> None:
        """Give a bot to its owners."""
        for owner, way in self._owners_of(name, is_organisers=is_organisers).items():
            self._people.setdefault(key_of(owner), owner)
            self._bots.setdefault(key_of(owner), {}).setdefault(name, way)

    def people(self, divisions: Sequence[Division]) -> list[Person]:
        """Return everybody who is on the roster, has a bot, or handed in something that is none."""
        records: dict[tuple[str, str], list[Imported]] = {}
        for record in self._league.imported:
            owners = self._owners_of(record.entry, is_organisers=False)
            for owner in sorted(owners, key=owners.__getitem__):
                if record.problem:
                    self._people.setdefault(key_of(owner), owner)
                records.setdefault(key_of(owner), []).append(record)
        fields = [{entrant.id.name for entrant in division.entrants} for division in divisions]
        people = []
        for key, person in self._people.items():
            person = self._with_bots(person, fields)
            people.append(self._with_records(person, records.get(key, [])))
        return people

    def _with_bots(self, person: Person, fields: Sequence[set[str]]) -> Person:
        """Return a person with their bots and their group. `fields` has each division's bots."""
        ways = self._bots.get(key_of(person), {})
        bots = tuple(dict.fromkeys((*person.bots, *sorted(ways, key=ways.__getitem__))))
        downloads_groups = self._league.groups.from_downloads(person).values()
        group = person.group or "; ".join(sorted({group.name for group in downloads_groups}))
        causes = [group_is_gone(bot)[1] for bot in ways if ways[bot] == _OF_FORMER_GROUP]
        for field in fields if group else ():
            rivals = [bot for bot in ways if bot in field and ways[bot] != _OF_FORMER_GROUP]
            if len(rivals) > 1:
                counted = min(rivals, key=ways.__getitem__)
                causes.append(f"their group has the entries {listed(rivals)}, and {counted} counts")
        problems = [("", "; ".join(dict.fromkeys(causes)))] if causes else []
        return person._replace(bots=bots, group=group, problems=(*person.problems, *problems))

    def _with_records(self, person: Person, records: Sequence[Imported]) -> Person:
        """Return a person with the problems, the lateness and the receipts of their hand-ins."""
        if not records:
            return person
        # In each game, lateness is that of the entry that counts.
        place = {bot: number for number, bot in enumerate(person.bots)}
        worst_first = sorted(records, key=lambda record: -place.get(record.entry, len(place)))
        counting = {record.game: record for record in worst_first}
        problems = [(record.game, record.problem) for record in records if record.problem]
        receipts = {
            record.game: Receipt(record.game, *numbers)
            for record in records
            for name, id, *numbers in record.receipts
            if (name, id) == key_of(person) or not record.group
        }
        return person._replace(
            problems=(*person.problems, *problems),
            late=tuple(game for game, record in counting.items() if self._is_late(record, person)),
            receipts=tuple(receipts.values()),
        )

    def _is_late(self, record: Imported, person: Person) -> bool:
        """Tell whether an entry was late.

        A new worksheet may show an extension. It does not say for which of several games.
        """
        league = self._league
        group = league.groups.with_entry(record.entry)
        authors = group.members if group else (person,)
        # Where partners each hand in, only the one whose work was entered can make it late.
        authors = tuple(one for one in authors if one.id and one.id == record.roster_id) or authors
        words = set(map(worksheet.was_late, authors)) - {None}
        is_one_game = len({division.terms.game.name for division in league.divisions}) == 1
        return any(words) if words and is_one_game and not record.problem else record.is_late

"""This module says who shares an entry: by the roster, or else by an imported download."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.config.imports import Imported
from arena.config.roster import GROUP_MARK, Roster, safe_name
from arena.records.manifest import Person


class Group(NamedTuple):
    """A group is some people who share one entry."""

    name: str
    entry: str  # The name that their entry has in the league.
    members: tuple[Person, ...]


def key_of(person: Person) -> tuple[str, str]:
    """Return what tells one person from another, within a run and between runs."""
    return person.name, person.id


def entry_for_group(name: str, roster: Roster, taken: set[str]) -> str:
    """Choose a name for a group's entry that no person has, and add it, folded, to `taken`."""
    entry = f"Group {name}" if name.isdigit() else safe_name(name)
    if roster.called(entry) or entry.casefold() in taken:
        entry += GROUP_MARK
    while entry.casefold() in taken:
        entry += "+"
    taken.add(entry.casefold())
    return entry


class Groups:
    """This finds a league's groups by a member, or by the name of their entry.

    `listed_bots` are the names of the league file's own bots, which no group's entry may have.
    """

    def __init__(
        self, roster: Roster, imported: Sequence[Imported] = (), listed_bots: Iterable[str] = ()
    ) -> None:
        self._roster = roster
        members: dict[str, list[Person]] = {}
        for person in roster.people:
            if person.group:
                members.setdefault(person.group, []).append(person)
        taken = {name.casefold() for name in listed_bots}
        self.on_roster = {
            name: Group(name, entry_for_group(name, roster, taken), tuple(members[name]))
            for name in sorted(members)
        }
        self._by_entry = {group.entry.casefold(): group for group in self.on_roster.values()}
        # These are the groups that downloads named, by member and then by game.
        self._from_downloads: dict[tuple[str, str], dict[str, Group]] = {}
        for record in imported:
            if record.members:
                people = tuple(self.member(*member) for member in record.members)
                group = Group(record.group, record.entry, people)
                self._by_entry.setdefault(group.entry.casefold(), group)
                for person in people:
                    self._from_downloads.setdefault(key_of(person), {})[record.game] = group

    def member(self, name: str, id: str) -> Person:
        """Return the person whom the ledger names, as the roster has them if it does."""
        people = [person for person in self._roster.called(name) if not id or id in person.ids]
        return people[0] if len(people) == 1 else Person(name=name, id=id)

    def from_downloads(self, person: Person) -> dict[str, Group]:
        """Return, by game, the groups that downloads put a person in."""
        return self._from_downloads.get(key_of(person), {})

    def of(self, person: Person) -> Group | None:
        """Return a person's group. The roster counts first, and then the latest download."""
        from_downloads = reversed(self.from_downloads(person).values())
        return self.on_roster.get(person.group) or next(from_downloads, None)

    def with_entry(self, entry: str) -> Group | None:
        """Return the group whose entry this is, even if it is named as the group itself is."""
        if group := self._by_entry.get(entry.casefold()):
            return group
        names = [] if self._roster.called(entry) else self._roster.groups_called(entry)
        return self.on_roster[names[0]] if len(names) == 1 else None

    def shared_by(self, name: str) -> Group | None:
        """Return the group of the person whom a name or an id means, if they are in one."""
        if person := self._roster.find(name):
            return self.of(person)
        ids = [id for member, id in self._from_downloads if member == name]
        return self.of(Person(name=name, id=ids[0])) if len(ids) == 1 else None

    def own_entries(self, group: Group) -> list[str]:
        """Return the names that the entries of a group's members would have without the group."""
        return [self._roster.entry_name(member) for member in group.members]

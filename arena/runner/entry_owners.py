"""This module tells whose an entry is, even where the roster has changed since it was entered."""

from collections import Counter

from arena.config.groups import key_of
from arena.config.league import League
from arena.config.roster import safe_name
from arena.records.manifest import Manifest, Person

# This is one of a person's `problems`. It names no game, since it holds for all.
_LEFT_ROSTER = ("", "they are no longer on the roster, but their entry is still there")


def group_is_gone(entry: str) -> tuple[str, str]:
    """Return the problem of somebody whose former group still has an entry."""
    return "", f"the entry {entry} is still there, but its group is no longer on the roster"


def _is_named_after(entry: str, person: Person) -> bool:
    """Tell whether an entry has a person's name, perhaps with the id that namesakes get."""
    name = safe_name(person.name)
    return entry in (name, f"{name} ({safe_name(person.id)[:17]})")


class EntryOwners:
    """This finds owners by the roster, the ledger of imports, and the run before this one."""

    def __init__(self, league: League, previous: Manifest | None) -> None:
        self._roster = league.roster
        self._groups = league.groups
        self._aliases = {person.alias for person in league.roster.people}
        self._records = {record.entry: record for record in league.imported}
        self._name_counts = Counter((record.game, record.name) for record in league.imported)
        self._earlier_owners: dict[str, list[Person]] = {}
        for person in (previous.people if previous else None) or ():
            for bot in person.bots:
                self._earlier_owners.setdefault(bot, []).append(person)

    def former_group(self, entry: str) -> list[Person]:
        """Return those on the roster who shared an entry, if the roster has lost their group."""
        if (record := self._records.get(entry)) and not record.group:
            return []
        earlier = self._earlier_owners.get(entry, [])
        cause = group_is_gone(entry)[1]
        was_shared = any(
            person.group or cause in dict(person.problems).get("", "") for person in earlier
        )
        if not was_shared or any(_is_named_after(entry, person) for person in earlier):
            return []
        members = (self._groups.member(*key_of(person)) for person in earlier)
        return [person for person in members if person in self._roster.called(person.name)]

    def on_roster(self, entry: str) -> Person | None:
        """Return the person on the roster whose entry this is, or None if that is not clear."""
        if person := self._roster.find(entry):
            return person
        record, listed = self._records.get(entry), self._as_once_listed(entry)
        if listed and listed.id:
            # The name must fit too, since a roster may number its rows afresh.
            names = (listed.name, record.name) if record else (listed.name,)
            named = {person for name in names for person in self._roster.called(name)}
            people = [person for person in named if listed.id in person.ids]
        elif record and not record.is_in_doubt and self._name_counts[record.game, record.name] == 1:
            people = self._roster.called(record.name)
        else:
            return None
        return people[0] if len(people) == 1 else None

    def off_roster(self, entry: str) -> Person:
        """Return the owner of an entry who is not on the roster.

        Somebody who once was keeps their id and alias, unless a person on the roster has them now.
        """
        person = self._as_once_listed(entry) if self._roster.people else None
        if not person:
            record = self._records.get(entry)
            person = Person(name=entry, id=record.id if record else "")
        is_id_taken = any(other.id == person.id for other in self._roster.numbered(person.id))
        return person._replace(
            id="" if is_id_taken else person.id,
            alias="" if person.alias in self._aliases else person.alias,
        )

    def _as_once_listed(self, entry: str) -> Person | None:
        """Return an entry's owner as an earlier roster had them, or None if none is known to."""
        record, owners = self._records.get(entry), self._earlier_owners.get(entry, [])
        named = [person for person in owners if _is_named_after(entry, person)]
        earlier = next(iter(named or owners), None)
        # Only a roster gives a person `ids` or `columns`, or another name than their entry's.
        was_listed = earlier and (earlier.ids or earlier.columns or earlier.name != entry)
        if earlier and (was_listed or _LEFT_ROSTER in earlier.problems):
            return earlier._replace(
                bots=(), problems=(_LEFT_ROSTER,), group="", late=(), receipts=()
            )
        if record and record.roster_id is not None:
            alias = earlier.alias if earlier else ""
            return Person(name=entry, id=record.roster_id, alias=alias, problems=(_LEFT_ROSTER,))
        return None

"""This module matches a download's hand-ins to the people on a roster.

A site's number need not be the roster's id. Moodle numbers people afresh, and numbers groups in the
same way. So a number matches a person only where something shows that it is their id.
"""

import re
from collections import Counter
from typing import NamedTuple

from arena.config.roster import Roster, number_in
from arena.handins.downloads import HandIn
from arena.records.manifest import Person

_MAIN_COLUMN = ""  # This stands for the heading of the column that gives each person's `id`.
_LONG_NUMBER = 5  # A number of so many digits is too rare to fit by chance.


class Owner(NamedTuple):
    """This says whose a hand-in is."""

    person: Person | None  # It is None if nobody on the roster is known to be the owner.
    note: str = ""  # What the teacher should know about the match, or the lack of one.


def owners_of(hand_ins: list[HandIn], roster: Roster) -> list[Owner]:
    """Return the owner of each hand-in. No person is given two."""
    if not roster.people:
        return [Owner(None) for _ in hand_ins]
    matcher = _Matcher(hand_ins, roster)
    owners = list(map(matcher.owner_of, hand_ins))
    for index, owner in _group_members(hand_ins, owners, roster).items():
        owners[index] = owner
    claims = Counter(owner.person for owner in owners)
    for index, (hand_in, (person, _)) in enumerate(zip(hand_ins, owners, strict=True)):
        if person and claims[person] > 1 and not matcher.is_id_of(hand_in, person):
            owners[index] = Owner(None, f"not matched: another hand-in also fits {person.name}")
    return owners


def _group_members(hand_ins: list[HandIn], owners: list[Owner], roster: Roster) -> dict[int, Owner]:
    """Return, by index, the owners of the unmatched hand-ins that Moodle named `GROUP-MEMBER`.

    One Mary-Ann Lee is not Ann Lee of the group Mary. So the roster must name the group, or else
    several hand-ins, and most of those that fit anybody, must have this form.
    """
    matched = {owner.person for owner in owners if owner.person}
    fits = {
        index: fit
        for index, hand_in in enumerate(hand_ins)
        if hand_in.site == "Moodle" and not owners[index].person
        if (fit := _group_and_member(hand_in.name, roster))
    }
    is_usual = len(fits) > max(1, len(matched))
    return {
        index: Owner(person, f"matched as a member of the group {group!r}")
        for index, (group, person) in fits.items()
        if person not in matched and (is_usual or any(cell == group for _, cell in person.columns))
    }


def _group_and_member(name: str, roster: Roster) -> tuple[str, Person] | None:
    """Split a name at the first hyphen that a roster's name follows, if that is one person's."""
    if roster.called(name):
        return None
    for hyphen in re.finditer("-", name):
        if people := roster.called(name[hyphen.end() :]):
            return (name[: hyphen.start()], people[0]) if len(people) == 1 else None
    return None


def _columns_with(number: str, person: Person) -> set[str]:
    """Return the headings of the columns in which a person has this number as an id."""
    if number not in person.ids:
        return set()
    cells = ((_MAIN_COLUMN, person.id), *person.columns)
    return {heading for heading, cell in cells if number in (cell, number_in(cell))}


class _Matcher:
    """This matches one hand-in at a time, by what the whole download shows of its numbers."""

    def __init__(self, hand_ins: list[HandIn], roster: Roster) -> None:
        self._roster = roster
        self._name_counts = Counter(hand_in.name for hand_in in hand_ins)
        # These names have a hand-in whose number is the id of nobody of that name.
        self._names_with_misfit = {
            hand_in.name for hand_in in hand_ins if not self._with_name_and_number(hand_in)
        }
        self._known_columns = self._columns_in_use(hand_ins)

    def _columns_in_use(self, hand_ins: list[HandIn]) -> set[str]:
        """Return the roster's columns whose ids the download is known to use.

        The hand-ins whose names fit one person show that. One short number could agree by chance.
        """
        witnesses = 0
        agreements: Counter[str] = Counter()
        convincing = set()
        for hand_in in hand_ins:
            if hand_in.id and len(people := self._roster.called(hand_in.name)) == 1:
                witnesses += 1
                for column in _columns_with(hand_in.id, people[0]):
                    agreements[column] += 1
                    if agreements[column] > 1 or len(hand_in.id) >= _LONG_NUMBER:
                        convincing.add(column)
        # Even for a group, Canvas's number is a person's, and is the id in its gradebook.
        is_from_canvas = any(hand_in.site == "Canvas" for hand_in in hand_ins)
        if is_from_canvas:
            convincing.update(agreements)
            if self._roster.is_from_canvas:
                convincing.add(_MAIN_COLUMN)
        return {column for column in convincing if 2 * agreements[column] >= witnesses}

    def is_id_of(self, hand_in: HandIn, person: Person) -> bool:
        """Return whether a hand-in's number is known to be this person's id."""
        # With hidden identities, Moodle's folder and its worksheet both say "Participant 12".
        if hand_in.id and f"{hand_in.name} {hand_in.id}" in person.ids:
            return True
        return not self._known_columns.isdisjoint(_columns_with(hand_in.id, person))

    def owner_of(self, hand_in: HandIn) -> Owner:
        """Return the person whom a hand-in fits, whether or not another fits them too."""
        name, number = hand_in.name, hand_in.id
        named = self._named(hand_in)
        numbered = self._roster.numbered(number)
        with_id = [person for person in numbered if self.is_id_of(hand_in, person)]
        if len(named) > 1:
            return self._among_namesakes(hand_in, named, with_id)
        if named and with_id and named[0] not in with_id:
            other = with_id[0].name
            return Owner(named[0], f"matched by name alone: the id {number} is that of {other}")
        if named:
            return Owner(named[0])
        if len(with_id) == 1:
            return Owner(
                with_id[0], f"matched by the id {number} alone: the download says {name!r}"
            )
        if numbered:
            return Owner(
                None,
                f"not on the roster: nothing shows that {hand_in.site}'s number {number} is the id"
                f" of {numbered[0].name}; if this is their work, give it their name",
            )
        return Owner(None, "not on the roster")

    def _with_name_and_number(self, hand_in: HandIn) -> list[Person]:
        named = self._named(hand_in)
        return [person for person in self._roster.numbered(hand_in.id) if person in named]

    def _named(self, hand_in: HandIn) -> list[Person]:
        """Return the people whom a hand-in's name could mean. A site's "1" may be a group's."""
        name = hand_in.name
        if hand_in.site and name.isdigit() and (len(name) < _LONG_NUMBER or name == hand_in.id):
            return self._roster.called(name)
        return self._roster.named(name)

    def _among_namesakes(
        self, hand_in: HandIn, named: list[Person], with_id: list[Person]
    ) -> Owner:
        """Choose by its number between the people whom a hand-in's name fits, if that is safe."""
        number = hand_in.id
        if len(fitting := [person for person in with_id if person in named]) == 1:
            return Owner(fitting[0])
        fitting = self._with_name_and_number(hand_in)
        if len(fitting) != 1:
            lack = f"the roster lacks the id {number!r}"
            return Owner(None, f"not matched: others have this name, and {lack}")
        name = hand_in.name
        all_fit = self._name_counts[name] > 1 and name not in self._names_with_misfit
        if all_fit or len(number) >= _LONG_NUMBER:
            return Owner(fitting[0], f"others have this name, so it is matched by the id {number}")
        doubt = f"nothing shows that {hand_in.site}'s number {number} is an id"
        cure = f"if it is, call the hand-in {self._roster.entry_name(fitting[0])!r}"
        return Owner(None, f"not matched: others have this name, and {doubt}; {cure}")

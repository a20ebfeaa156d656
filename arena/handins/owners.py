"""This module matches a download's hand-ins to the people and the groups on a roster.

A site's number need not be the roster's id. Moodle numbers people afresh, and numbers groups in the
same way. So a number matches a person only where something shows that it is their id.
"""

import re
from collections import Counter
from typing import NamedTuple

from arena.common.text import listed
from arena.config.roster import Roster, cell_of, number_in
from arena.config.roster_columns import GROUP
from arena.config.roster_groups import group_in
from arena.handins.authors import AuthorMatcher
from arena.handins.sites.hand_ins import HandIn
from arena.records.manifest import Person

_MAIN_COLUMN = ""  # This stands for the heading of the column that gives each person's `id`.
_LONG_NUMBER = 5  # A number of so many digits is too rare to fit by chance.


class Owner(NamedTuple):
    """This says whose a hand-in is."""

    person: Person | None  # It is None unless one person on the roster is known to be the owner.
    note: str = ""  # What the teacher should know about the match, or the lack of one.
    group: str = ""  # The group that the download names, in the roster's spelling if it has one.
    authors: tuple[Person, ...] = ()  # Those who made it together, on the roster or not.

    @property
    def people(self) -> tuple[Person, ...]:
        """Return everybody whom the download itself gives the hand-in to."""
        return (self.person,) if self.person else self.authors


def owners_of(hand_ins: list[HandIn], roster: Roster) -> list[Owner]:
    """Return the owner of each hand-in. A name alone never gives a person two."""
    authors = AuthorMatcher([author for hand_in in hand_ins for author in hand_in.authors], roster)
    by_name = iter(_owners_by_name([one for one in hand_ins if not one.authors], roster))
    return [
        _owner_by_authors(hand_in, authors, roster) if hand_in.authors else next(by_name)
        for hand_in in hand_ins
    ]


def _owner_by_authors(hand_in: HandIn, matcher: AuthorMatcher, roster: Roster) -> Owner:
    """Return the owner of a hand-in for which the site names its authors."""
    matches = list(map(matcher.match, hand_in.authors))
    note = "; ".join(match.note for match in matches if match.note)
    if len(matches) == 1 and not hand_in.group:
        return Owner(matches[0].person if matches[0].is_on_roster else None, note)
    people = tuple(dict.fromkeys(match.person for match in matches if match.person))
    groups = roster.groups_called(hand_in.group)
    return Owner(None, note, group=groups[0] if len(groups) == 1 else hand_in.group, authors=people)


def _owners_by_name(hand_ins: list[HandIn], roster: Roster) -> list[Owner]:
    """Return the owners of hand-ins that have only a name, and perhaps a number."""
    if not roster.people:
        return [Owner(None) for _ in hand_ins]
    matcher = _Matcher(hand_ins, roster)
    owners = [matcher.group_of(hand_in) or matcher.owner_of(hand_in) for hand_in in hand_ins]
    for index, owner in _group_members(hand_ins, owners, roster).items():
        owners[index] = owner
    claims = Counter(owner.person for owner in owners)
    for index, (hand_in, owner) in enumerate(zip(hand_ins, owners, strict=True)):
        person = owner.person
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
        if hand_in.site == "Moodle" and not (owners[index].person or owners[index].group)
        if (fit := _group_and_member(hand_in.name, roster))
    }
    is_usual = len(fits) > max(1, len(matched))
    return {
        index: Owner(person, f"matched as a member of the group {group!r}", group_in(group))
        for index, (group, person) in fits.items()
        if person not in matched and (is_usual or _is_in(group, person, roster))
    }


def _is_in(group: str, person: Person, roster: Roster) -> bool:
    """Tell whether a person's row names a group, in its column of groups or in any other."""
    cells = (cell for _, cell in person.columns)
    return person.group in roster.groups_called(group) or group in cells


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
        # A site names a whole download after groups or after people. The clear names say which.
        kinds = {
            (bool(roster.groups_called(hand_in.name)), bool(self._named(hand_in)))
            for hand_in in hand_ins
            if hand_in.site
        }
        self._names_groups = (True, False) in kinds
        self._names_people = (False, True) in kinds
        # These are the groups of a column that is only carried, since the league has no `groups`.
        self._idle_groups = {cell_of(person, GROUP).casefold() for person in roster.people}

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

    def group_of(self, hand_in: HandIn) -> Owner | None:
        """Return the owner of a hand-in that is named after a group, or None if it is not."""
        name = hand_in.group or hand_in.name
        has_no_name = hand_in.site == "Canvas" and name == hand_in.id  # It goes by its number.
        if has_no_name or not (groups := self._roster.groups_called(name)):
            return None
        with_id = [one for one in self._roster.numbered(hand_in.id) if self.is_id_of(hand_in, one)]
        # Canvas's number for a group's hand-in is that of one of its members.
        if len(with_id) == 1 and with_id[0].group in groups:
            return Owner(with_id[0], group=with_id[0].group)
        # A folder that is called 1 is the group's, although somebody may have the id 1.
        people = [] if hand_in.group else self._roster.called(name)
        if people:
            is_for_people = self._names_people and not self._names_groups
            if not hand_in.site or is_for_people or set(with_id) & set(people):
                return None
            is_for_groups = self._names_groups and not self._names_people
            if is_for_groups or all(person.group in groups for person in people):
                people = []
        if people or len(groups) > 1:
            choices = [f"the group {group!r}" for group in groups]
            choices += map(self._roster.entry_name, people)
            return Owner(None, f"not matched: it could be from {listed(choices, 'or')}")
        if with_id and hand_in.site == "Canvas":
            cause = f"the roster does not put {with_id[0].name}, who handed it in, in {groups[0]!r}"
            return Owner(None, f"not matched: {cause}")
        return Owner(None, group=groups[0])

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
        if name.casefold() in self._idle_groups:
            return Owner(None, "not on the roster: it is a group's, so set `groups: true`")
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

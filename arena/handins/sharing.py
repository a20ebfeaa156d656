"""This module decides which entry each of a download's hand-ins is for. Partners share one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.common.errors import ArenaError
from arena.common.text import listed
from arena.config.groups import Group, entry_for_group, key_of
from arena.config.league import League
from arena.config.roster import safe_name
from arena.handins.lateness import Work
from arena.handins.owners import Owner, owners_of
from arena.handins.sites.hand_ins import HandIn
from arena.records.manifest import Person


@dataclass
class Claim:
    """A claim holds all the hand-ins that a download has for one entry."""

    entry: str
    people: tuple[Person, ...]  # Those who get the entry. There are none if it was not matched.
    group: str = ""  # The name of their group, if they are one.
    works: list[Work] = field(default_factory=list)


def claims_of(hand_ins: list[HandIn], league: League, game: str) -> list[Claim]:
    """Sort hand-ins by entry. Raise ArenaError if the download has somebody in two groups."""
    owners = owners_of(hand_ins, league.roster)
    works = [_checked(Work(*pair), league) for pair in zip(hand_ins, owners, strict=True)]
    sorter = _Sorter(league, game, works)
    # People on the roster go first, so that nobody else takes the name of their entry.
    for work in sorted(works, key=lambda work: not (work.owner.people or work.owner.group)):
        sorter.claim_for(work).works.append(work)
    return list(sorter.claims.values())


def _checked(work: Work, league: League) -> Work:
    """Return a hand-in whose `group` is the roster's, if the roster has one for any of its people.

    If they are in different groups there, it is matched to nobody.
    """
    hand_in, owner = work
    groups = {person.group for person in owner.people if person.group}
    if not groups and owner.group in league.groups.on_roster:
        groups = {owner.group}
    if len(groups) > 1:
        cause = f"the roster puts its authors in the groups {listed(map(repr, sorted(groups)))}"
        return Work(hand_in, Owner(None, f"not matched: {cause}"))
    if not groups:
        # Without `groups`, each member's copy from an older Moodle is that member's own entry.
        is_shared = owner.authors or (owner.person and league.has_groups)
        return work if is_shared else Work(hand_in, owner._replace(group=""))
    [group] = groups
    notes = [owner.note]
    if outsiders := [person.name for person in owner.people if not person.group]:
        notes.append(f"it does not count for {listed(outsiders)}, who is not in the roster's group")
    return Work(hand_in, owner._replace(group=group, note="; ".join(filter(None, notes))))


class _Sorter:
    """This makes the claims, and gives each a name that no other bot has."""

    def __init__(self, league: League, game: str, works: Sequence[Work]) -> None:
        self._roster = league.roster
        self._groups = league.groups
        self._game = game
        self._name_counts = Counter(safe_name(work.hand_in.name).casefold() for work in works)
        self._taken_names = {
            bot.name.casefold()
            for division in league.divisions
            for bot in division.bots
            if not bot.submitted
        }
        self._taken_names |= {group.entry.casefold() for group in league.groups.on_roster.values()}
        self._new_groups = self._groups_in(works)
        self.claims: dict[object, Claim] = {}  # By the group, the person, or else the entry.

    def _groups_in(self, works: Sequence[Work]) -> dict[Person, Group]:
        """Return, by member, the groups that the download names and the roster does not."""
        members: dict[tuple[str, frozenset[Person]], set[Person]] = {}
        for _, owner in works:
            if (owner.group or owner.authors) and owner.group not in self._groups.on_roster:
                # A group without a name is known by its members.
                key = owner.group, frozenset(() if owner.group else owner.people)
                members.setdefault(key, set()).update(owner.people)
        by_member: dict[Person, Group] = {}
        for (name, _), unsorted in members.items():
            people = tuple(sorted(unsorted, key=key_of))
            name = name or " + ".join(map(self._roster.entry_name, people))
            group = Group(name, entry_for_group(name, self._roster, self._taken_names), people)
            for person in people:
                if (other := by_member.setdefault(person, group)) != group:
                    raise ArenaError(
                        f"the download has {person.name} in two groups, {other.name!r} and"
                        f" {name!r}; take one out, or give the roster a `group` column and set"
                        " `groups: true`. Nothing was entered"
                    )
        return by_member

    def _group_of(self, work: Work) -> Group | None:
        hand_in, owner = work
        if group := self._groups.on_roster.get(owner.group):
            return group
        if not owner.people:
            return None
        person = owner.people[0]
        # A plain folder says nothing of groups, so those of an earlier download still hold.
        earlier = {} if hand_in.site else self._groups.from_downloads(person)
        return self._new_groups.get(person) or earlier.get(self._game)

    def claim_for(self, work: Work) -> Claim:
        """Return the claim that a hand-in belongs to, which may be a new one."""
        if group := self._group_of(work):
            self._taken_names.add(group.entry.casefold())
            return self.claims.setdefault(group, Claim(group.entry, group.members, group.name))
        person = work.owner.person
        if person in self.claims:
            return self.claims[person]
        claim = Claim(self._free_name(work.hand_in, person), (person,) if person else ())
        self.claims[person or claim.entry] = claim
        return claim

    def _free_name(self, hand_in: HandIn, person: Person | None) -> str:
        """Choose a name for an entry that is not shared, and mark it as taken."""
        roster = self._roster
        if person:
            name = roster.entry_name(person)
            has_namesake = False
        else:
            name = safe_name(hand_in.name)
            has_namesake = self._name_counts[name.casefold()] > 1 or bool(roster.spelling(name))
        if has_namesake or name.casefold() in self._taken_names:
            name = f"{name} ({safe_name(hand_in.id or 'entrant')})"
        # An entry counts as the work of whoever on the roster its name fits.
        if not person and roster.spelling(name):
            name += " unmatched"
        while name.casefold() in self._taken_names:
            name += "+"
        self._taken_names.add(name.casefold())
        return name

"""Whose each of a league's bots is, and what each person is called in public."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import count

from arena.common.errors import ArenaError
from arena.config.league import League
from arena.formats import format_of
from arena.records.manifest import Division, Manifest, Person

_COLOURS = (
    "Amber Azure Bronze Coral Crimson Golden Green Indigo Ivory Jade Lilac Ochre Olive Scarlet"
    " Silver Teal"
).split()
_ANIMALS = (
    "Badger Beaver Bison Condor Crane Dolphin Falcon Ferret Gecko Heron Ibex Jackal Koala Lemur"
    " Llama Lynx Magpie Marmot Moose Narwhal Ocelot Osprey Otter Panda Pelican Puffin Salmon"
    " Stoat Tapir Toucan Walrus Wombat"
).split()


def people_of(
    league: League, divisions: Sequence[Division], secret: str, before: Manifest | None
) -> tuple[Person, ...]:
    """The roster, and then everybody else who has entered a bot or tried to."""
    people = {(person.name, person.id): person for person in league.roster.people}
    imported = {one.entry: one for one in league.imported}

    def person_of(name: str, is_entrant: bool) -> tuple[str, str] | None:
        known, roster = imported.get(name), league.roster
        person = roster.find(name) or (known and _by_id(league, known.name, known.id))
        if not (person or is_entrant):
            return None
        person = person or Person(name, known.id if known else "")
        people.setdefault((person.name, person.id), person)
        return person.name, person.id

    references = {name for division in divisions for name in format_of(division).references}
    for config, division in zip(league.divisions, divisions, strict=True):
        if config.sources:
            continue
        listed = {bot.name for bot in config.bots if not bot.submitted}
        for name in (one.id.name for one in division.entrants if one.id.name not in references):
            # Where bots are handed in, those that the file lists are the organiser's own.
            if key := person_of(name, not (league.submissions and name in listed)):
                people[key] = people[key]._replace(
                    bots=tuple(dict.fromkeys((*people[key].bots, name)))
                )
    for one in league.imported:
        if one.problem and (key := person_of(one.entry, True)):
            people[key] = people[key]._replace(
                problems=(*people[key].problems, (one.game, one.problem))
            )
    found = list(people.values())
    return _with_aliases(found, divisions, secret, before) if league.anonymous else tuple(found)


def _by_id(league: League, name: str, id: str) -> Person | None:
    person = league.roster.find(name, id)
    return person if person in league.roster.named(name) else None


def _with_aliases(
    people: list[Person], divisions: Sequence[Division], secret: str, before: Manifest | None
) -> tuple[Person, ...]:
    """A made-up alias comes from a secret, so that no name can be tried against it."""
    earlier = {(one.name, one.id): one.alias for one in (before and before.people) or ()}
    labels = {one.id.name: one.label for division in divisions for one in division.entrants}
    taken = {*(person.alias for person in people), *labels, *labels.values()}
    found = []
    for person in people:
        alias = person.alias or next(filter(None, map(labels.get, person.bots)), "")
        kept = earlier.get((person.name, person.id), "")
        if not alias and kept not in taken and kept.split()[0] in _COLOURS and kept[-1].isdigit():
            alias = kept
        for attempt in count():
            if alias:
                break
            noise = sha256(ascii((secret, person.id or person.name, attempt)).encode()).digest()
            made_up = f"{_COLOURS[noise[0] % 16]} {_ANIMALS[noise[1] % 32]} {10 + noise[2] % 90}"
            alias = "" if made_up in taken else made_up
        taken.add(alias)
        found.append(person._replace(alias=alias))
    return tuple(found)


def check_shown_names(manifest: Manifest) -> None:
    aliases = {
        bot: one.alias for one in manifest.people or () for bot in one.bots if manifest.anonymous
    }
    for division in manifest.divisions:
        shown: dict[str, str] = {}
        for entrant in division.entrants:
            name = entrant.id.name
            public = aliases.get(name) or entrant.label or name
            if (other := shown.setdefault(public, name)) != name and not aliases.get(
                other
            ) == aliases.get(name) == public:
                raise ArenaError(
                    f"{other} and {name} are both shown as {public!r}; change a label or an alias"
                )

"""This module works out who owns each of a league's bots, and each person's public name."""

from collections.abc import Container, Iterator, Sequence
from hashlib import sha256
from itertools import count

from arena.common.errors import ArenaError
from arena.config.groups import key_of
from arena.config.league import League
from arena.formats import format_of
from arena.records.manifest import Division, Manifest, Person
from arena.runner.ownership import Ownership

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
    league: League, divisions: Sequence[Division], secret: str, previous: Manifest | None
) -> tuple[Person, ...]:
    """Return the people on the roster, and then everybody else who has entered a bot or tried to.

    In an anonymous league each gets an alias, which is kept from the `previous` run if possible.
    """
    ownership = Ownership(league, previous)
    for name, is_organisers in _entered_bots(league, divisions):
        ownership.add_bot(name, is_organisers=is_organisers)
    people = ownership.people(divisions)
    if league.anonymous:
        return _with_aliases(people, divisions, secret, previous)
    return tuple(people)


def _entered_bots(league: League, divisions: Sequence[Division]) -> Iterator[tuple[str, bool]]:
    """Yield the name of each bot but the references, and whether it is likely the organiser's.

    Where bots are handed in, those that the league file lists are the organiser's own.
    """
    references = {name for division in divisions for name in format_of(division).references}
    for config, division in zip(league.divisions, divisions, strict=True):
        if config.sources:
            continue
        in_file = {bot.name for bot in config.bots if not bot.submitted}
        for entrant in division.entrants:
            name = entrant.id.name
            if name not in references:
                yield name, bool(league.submissions) and name in in_file


def _with_aliases(
    people: list[Person], divisions: Sequence[Division], secret: str, previous: Manifest | None
) -> tuple[Person, ...]:
    """Give everybody an alias: the roster's, else a label of their bots, else a made-up one.

    Somebody with no alias on the roster takes their partner's, so that their entry needs only one.
    """
    old_aliases = {}
    if previous and previous.people:
        old_aliases = {key_of(person): person.alias for person in previous.people}
    labels = {
        entrant.id.name: entrant.label for division in divisions for entrant in division.entrants
    }
    taken = {*(person.alias for person in people), *labels, *labels.values()}
    of_group = {one.group: one.alias for one in reversed(people) if one.group and one.alias}
    with_aliases = []
    for person in people:
        alias = person.alias or next(filter(None, map(labels.get, person.bots)), "")
        if not (alias := alias or of_group.get(person.group, "")):
            old_alias = old_aliases.get(key_of(person)) or old_aliases.get((person.name, ""))
            if old_alias and old_alias not in taken and _looks_made_up(old_alias):
                alias = old_alias
            else:
                alias = _make_up_alias(person, secret, taken)
        taken.add(alias)
        if person.group:
            of_group.setdefault(person.group, alias)
        with_aliases.append(person._replace(alias=alias))
    return tuple(with_aliases)


def _looks_made_up(alias: str) -> bool:
    return alias.split()[0] in _COLOURS and alias[-1].isdigit()


def _make_up_alias(person: Person, secret: str, taken: Container[str]) -> str:
    """Return a free alias such as "Jade Otter 42", which only `secret` links to its owner."""
    attempts = count()
    while True:
        noise = sha256(ascii((secret, person.id or person.name, next(attempts))).encode()).digest()
        alias = f"{_COLOURS[noise[0] % 16]} {_ANIMALS[noise[1] % 32]} {10 + noise[2] % 90}"
        if alias not in taken:
            return alias


def check_shown_names(manifest: Manifest) -> None:
    """Raise ArenaError if two bots in a division would be shown under one name.

    Bots may share a name if it is the alias of the owner of both.
    """
    aliases = {}
    if manifest.anonymous and manifest.people:
        aliases = {bot: person.alias for person in manifest.people for bot in person.bots}
    for division in manifest.divisions:
        first_shown_as: dict[str, str] = {}
        for entrant in division.entrants:
            name = entrant.id.name
            shown = aliases.get(name) or entrant.label or name
            first = first_shown_as.setdefault(shown, name)
            share_alias = aliases.get(first) == aliases.get(name) == shown
            if first != name and not share_alias:
                raise ArenaError(
                    f"{first} and {name} are both shown as {shown!r}; change a label or an alias"
                )

"""This module finds on the roster the authors whom a course site names for each hand-in."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from arena.common.text import listed
from arena.config.roster import Roster, safe_name
from arena.handins.sites.hand_ins import Author
from arena.records.manifest import Person


class Match(NamedTuple):
    """This says who an author is."""

    person: Person | None  # It is None if the roster leaves that in doubt.
    is_on_roster: bool
    note: str = ""


def _name_of(author: Author) -> str:
    return author.name or author.login or author.email or author.id


class AuthorMatcher:
    """This matches by id, e-mail address and login, and only without any of those by name.

    `authors` are all those of the download. They show whether its ids are the roster's, and
    whether a name is shared with somebody whom the roster lacks.
    """

    def __init__(self, authors: Collection[Author], roster: Roster) -> None:
        self._roster = roster
        self._shares_ids = any(
            person in (*roster.called(author.name), *self._with_handles(author))
            for author in authors
            for person in roster.numbered(author.id)
        )
        self._claims = Counter(
            person
            for author in set(authors)
            for person in self._known(author) or roster.called(author.name)
        )

    def _known(self, author: Author) -> list[Person]:
        """Return whom an author's id, address and login fit."""
        numbered = self._roster.numbered(author.id) if self._shares_ids else []
        return list(dict.fromkeys([*numbered, *self._with_handles(author)]))

    def _with_handles(self, author: Author) -> list[Person]:
        """Return whom an author's address and login fit. A roster may use either as its ids."""
        roster = self._roster
        return [
            person
            for handle in filter(None, (author.email, author.login))
            for person in roster.with_handle(handle) or roster.numbered(handle)
        ]

    def match(self, author: Author) -> Match:
        """Return who an author is, with a note if the teacher should look at that."""
        name, named = _name_of(author), self._roster.called(author.name)
        known = self._known(author)
        if len(known) == 1 and (not named or known[0] in named):
            is_renamed = author.name and not named
            note = f"{name!r} is matched to {known[0].name} by their id, address or login"
            return Match(known[0], is_on_roster=True, note=note if is_renamed else "")
        if known or len(named) > 1:
            fitting = map(self._roster.entry_name, dict.fromkeys([*known, *named]))
            note = f"not matched: {name} could be {listed(fitting, 'or')}"
            return Match(None, is_on_roster=False, note=note)
        if named and self._shares_ids and author.id and named[0].id:
            note = f"not matched: {name} has the id {author.id}, but the roster says {named[0].id}"
            return Match(None, is_on_roster=False, note=note)
        if named and self._claims[named[0]] > 1:
            note = f"not matched: another author also fits {named[0].name}"
            return Match(None, is_on_roster=False, note=note)
        if named:
            return Match(named[0], is_on_roster=True)
        stranger = Person(name=safe_name(name), id=author.id or author.email or author.login)
        note = f"{name} is not on the roster" if self._roster.people else ""
        return Match(stranger, is_on_roster=False, note=note)

"""The people of a class, and finding one by a name or an id as a course site spells it."""

import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from arena.common.text import one_line
from arena.config.bot_paths import could_be_bot
from arena.records.manifest import Person

_MAX_NAME_BYTES = 160  # With an id and an ending, it must still be a file's name.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)


def _words(name: str) -> list[str]:
    letters = normalize("NFKD", name).casefold().translate(_PLAIN)
    words = ("".join(filter(str.isalnum, word)) for word in re.split(r"[\s,_.]+", letters))
    return [word for word in words if word]


def _spellings(name: str) -> set[str]:
    """The family name may come first or last, and sites drop blanks, accents and punctuation."""
    words = _words(name)
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}


def safe_name(name: str) -> str:
    """`name` as an entry's folder can have it."""
    name = re.sub(r"[/\\]", "-", one_line(" ".join(name.split()))).lstrip(".#").rstrip("~")
    name = name[:80].encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip()
    return name if name and could_be_bot(Path(name)) else f"{name or 'entrant'}_"


class Roster:
    def __init__(self, people: Sequence[Person] = ()) -> None:
        self.people = tuple(people)
        self._by_name: dict[str, list[Person]] = {}
        self._by_id: dict[str, list[Person]] = {}
        for person in people:
            for spelling in _spellings(person.name):
                self._by_name.setdefault(spelling, []).append(person)
            for id in person.ids:
                self._by_id.setdefault(id, []).append(person)
        self._by_entry = {self.entry_name(person).casefold(): person for person in people}

    def named(self, name: str) -> list[Person]:
        """Whom a name, an entry's name or an id could mean. The exact spelling comes first."""
        if person := self._by_entry.get(name.casefold()):
            return [person]
        people = self._by_name.get("".join(_words(name)), [])
        exact = [person for person in people if person.name.casefold() == name.casefold()]
        return exact or people or self._by_id.get(name, [])

    def find(self, name: str, id: str = "") -> Person | None:
        """A site's number need not be the roster's id, so a name that fits counts for more."""
        named, numbered = self.named(name), self._by_id.get(id, [])
        fitting = [person for person in named if person in numbered] or named or numbered
        return fitting[0] if len(fitting) == 1 else None

    def spelling(self, name: str) -> str:
        """One spelling for all that mean the same person. Empty if `name` is nobody's."""
        people = self.named(name)
        return self.entry_name(people[0]) if len(people) == 1 else name if people else ""

    def entry_name(self, person: Person) -> str:
        name = safe_name(person.name)
        alike = self._by_name.get("".join(_words(person.name)), ())
        is_shared = sum(safe_name(other.name).casefold() == name.casefold() for other in alike) > 1
        return f"{name} ({safe_name(person.id)[:17]})" if is_shared else name

"""A roster holds the people of a class, and finds each by a course site's name or id for them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from unicodedata import normalize

from arena.common.file_names import legal_name
from arena.common.text import one_line
from arena.config.bot_paths import could_be_bot
from arena.config.roster_columns import EMAIL, LOGIN, plain_heading
from arena.records.manifest import Person, RosterFile

_MAX_NAME_BYTES = 160  # With an id and an ending, it must still be a file's name.
_ROOM_FOR_ESCAPES = 30
_MAX_ROTATIONS = 10
GROUP_MARK = " (group)"  # This ends the name of a group's entry, if another has the plain name.
# Unicode does not split these into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)


def _words(name: str) -> list[str]:
    """Split a name into words, without case, accents or punctuation."""
    letters = normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    words = ("".join(filter(str.isalnum, word)) for word in re.split(r"[\s,_.]+", letters))
    return [word for word in words if word]


def _spellings(name: str) -> set[str]:
    """Return the ways in which a site may run a name's words together.

    The family name may come first or last, so rotations of the words count.
    """
    words = _words(name)
    firsts = range(min(len(words), _MAX_ROTATIONS))
    return {"".join(words[first:] + words[:first]) for first in firsts}


def number_in(id: str) -> str:
    """Return an id without any words before its number, as in Moodle's "Participant 12345"."""
    return re.sub(r"^(\D+\s|Teilnehmer/in)(?=\d+$)", "", id)  # German has no blank there.


def group_key(name: str) -> str:
    """Return the same text for names that may well be one group's, as "1" and "Group01"."""
    name = normalize("NFKC", name).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    name = re.sub(r"(?<!\d)0+(?=\d)", "", name)
    name = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", name)
    return re.sub(r"^(group|team)(?=\d+$)", "", name)


def _loose_group(name: str) -> str:
    """Return a group's name without what a course site may drop from it for a file's name."""
    return group_key("".join(_words(name)))


def cell_of(person: Person, headings: Collection[str]) -> str:
    """Return a person's first cell under any of these plain headings, or "" if they have none."""
    cells = (cell for heading, cell in person.columns if plain_heading(heading) in headings)
    return next(filter(None, cells), "")


def _handle(text: str) -> str:
    """Return an e-mail address or a login as it is compared. Brightspace puts # before a login."""
    return text.strip().casefold().lstrip("#@")


def safe_name(name: str) -> str:
    """Return a person's name in a form that an entry's folder can have."""
    name = re.sub(r"[/\\]", "-", one_line(" ".join(name.split())))
    name = re.sub(r"\A(?:[.#]|~\$)+", "", name).rstrip("~")  # No bot's name starts or ends so.
    name = name[:80].encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip()
    while len(legal_name(name).encode()) > _MAX_NAME_BYTES + _ROOM_FOR_ESCAPES:
        name = name[:-1].strip()
    return name if name and could_be_bot(Path(name)) else f"{name or 'entrant'}_"


class Roster:
    """This holds a class's people, indexed by all that a course site may call them.

    `is_from_canvas` says that it is Canvas's gradebook, whose ids are those in Canvas's downloads.
    `test_ids` are those of Canvas's Test Student, who is no person.
    """

    def __init__(
        self,
        people: Sequence[Person] = (),
        *,
        is_from_canvas: bool = False,
        test_ids: Sequence[str] = (),
        file: RosterFile | None = None,
    ) -> None:
        self.file = file
        self.people = tuple(people)
        self.is_from_canvas = is_from_canvas
        self.test_ids = frozenset(test_ids)
        self._by_exact_name: dict[str, list[Person]] = {}
        # This counts the people by a spelling of their name and the folder that they would get.
        self._folder_counts: Counter[tuple[str, str]] = Counter()
        self._by_name: dict[str, list[Person]] = {}
        self._by_id: dict[str, list[Person]] = {}
        self._by_handle: dict[str, list[Person]] = {}
        self._groups_by_spelling: dict[str, list[str]] = {}
        for group in dict.fromkeys(person.group for person in people if person.group):
            for spelling in {group.casefold(), _loose_group(group)} - {""}:
                self._groups_by_spelling.setdefault(spelling, []).append(group)
        for person in people:
            handles = {
                _handle(cell)
                for heading, cell in person.columns
                if plain_heading(heading) in (*EMAIL, *LOGIN)
            }
            for handle in handles - {""}:
                self._by_handle.setdefault(handle, []).append(person)
            folder_name = safe_name(person.name).casefold()
            for spelling in _spellings(person.name):
                self._by_name.setdefault(spelling, []).append(person)
                self._folder_counts[spelling, folder_name] += 1
            self._by_exact_name.setdefault(person.name.casefold(), []).append(person)
            for id in person.ids:
                self._by_id.setdefault(id, []).append(person)
        self._by_entry = {self.entry_name(person).casefold(): person for person in people}

    def named(self, name: str) -> list[Person]:
        """Return the people whom a name, an entry's name, an id or a login could mean."""
        return self.called(name) or self.numbered(name) or self.with_handle(name)

    def with_handle(self, handle: str) -> list[Person]:
        """Return the people who have an e-mail address or a login, in any case."""
        return self._by_handle.get(_handle(handle), [])

    def groups_called(self, name: str) -> list[str]:
        """Return the groups that a name could mean. An exact spelling leaves the others out."""
        if name.casefold() not in self._groups_by_spelling:
            name = name.removesuffix(GROUP_MARK)
        groups = self._groups_by_spelling.get(name.casefold(), [])
        exact = [group for group in groups if group.casefold() == name.casefold()]
        return exact or self._groups_by_spelling.get(_loose_group(name), [])

    def numbered(self, id: str) -> list[Person]:
        """Return the people who have an id, in any of the roster's columns of ids."""
        return self._by_id.get(id, [])

    def called(self, name: str) -> list[Person]:
        """Return the people whom a name or an entry's name could mean.

        If some have exactly that spelling, the looser matches are left out.
        """
        if person := self._by_entry.get(name.casefold()):
            return [person]
        exact = self._by_exact_name.get(name.casefold())
        return exact or self._by_name.get("".join(_words(name)), [])

    def find(self, name: str, id: str = "") -> Person | None:
        """Return the one person whom a name and an id mean, or None if that is not clear.

        A name that fits counts for more than the id.
        """
        named = self.named(name)
        with_id = [person for person in named if id in person.ids] if id else []
        fitting = with_id or named or self.numbered(id)
        return fitting[0] if len(fitting) == 1 else None

    def spelling(self, name: str) -> str:
        """Return the same text for every spelling of one person's name.

        A name that fits several people or a group stays as it is. One that fits none becomes empty.
        """
        if self.groups_called(name):
            return name
        people = self.named(name)
        if len(people) == 1:
            return self.entry_name(people[0])
        return name if people else ""

    def entry_name(self, person: Person) -> str:
        """Return the name of a person's entry, which includes their id if they have a namesake."""
        name = safe_name(person.name)
        if self._folder_counts["".join(_words(person.name)), name.casefold()] > 1:
            return f"{name} ({safe_name(person.id)[:17]})"
        return name

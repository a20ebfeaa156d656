"""This module checks a name that somebody proposes for an entrant, or for a member of a team."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from unicodedata import category

from arena.common.errors import ArenaError
from arena.config.bot_paths import could_be_bot
from arena.config.league import League
from arena.server.accounts import Account
from arena.server.ladder import Ladder
from arena.server.look_alikes import look_alike, script_of, visible
from arena.store.ladder_names import RENAMES

LONGEST_NAME = 40
NAME_RULE = f"up to {LONGEST_NAME} letters, digits, spaces and ordinary punctuation marks"
_PUNCTUATION = (
    " _-'.,:!?#+*&@=~^%$()[]{}\""
    "\u2018\u2019\u201c\u201d\u00ab\u00bb\u2013\u2014\u00a1\u00bf\u00b7\u30fb\u3001\u3002"
)
_STARTS_OF_FORMULAS = "=+-@"
# There is no full stop, since a folder called "Ann.py" would be in the way of Ann's script.
_PUNCTUATION_IN_FILES = "_-'\u2019\u00b7\u30fb"
_WINDOWS_DEVICE = re.compile("con|prn|aux|nul|(com|lpt)[0-9]", re.IGNORECASE)
# These are the scripts in everyday use. The rarer ones have many more twins of Latin letters.
_SCRIPTS = frozenset(
    "ARABIC ARMENIAN BENGALI BOPOMOFO CJK CYRILLIC DEVANAGARI ETHIOPIC GEORGIAN GREEK GUJARATI"
    " GURMUKHI HANGUL HEBREW HIRAGANA IDEOGRAPHIC KANNADA KATAKANA KHMER LAO LATIN MALAYALAM"
    " MODIFIER MYANMAR ORIYA SINHALA TAMIL TELUGU THAANA THAI TIBETAN".split()
)
_RESERVED = [
    f"{article}{word}{plural}"
    for word in "organiser organizer admin administrator moderator referee staff official".split()
    for article in ("", "the ")
    for plural in ("", "s")
] + ["arena", "house", "house bot"]


class BadName(ArenaError):
    """Nobody could have this name."""


class NameTaken(ArenaError):
    """This name is somebody else's, or looks too much like it."""


def check_name(ladder: Ladder, typed: str, *, own: Account | None = None) -> str:
    """Return a proposed entrant's name as it is to be shown, or raise BadName or NameTaken.

    `own` is the entrant who is being renamed, and who may have any earlier name back. To settle a
    race, call this first thing inside the `Database.transaction` that stores the name.
    """
    if own and typed.strip() == own.name:  # An invited name need not keep the rules below.
        return own.name
    name = _tidied(typed)
    _check_spelling(name)
    league, stored = ladder.league, stored_name(name)
    others = _names_of_others(ladder, own)
    if (
        not could_be_bot(Path(stored))
        # The roster also knows ids, logins and a family name put first.
        or any(map(league.roster.named, (name, stored)))
        or any(map(league.groups.with_entry, (name, stored)))
        or any(map(league.groups.shared_by, (name, stored)))
        or any(look_alike(name, other) for other in (*_RESERVED, *_names_in(league), *others))
    ):
        # The message does not say by whom, since the roster and the organisers' names are private.
        raise NameTaken(f"the name {name!r} is taken, or looks too much like one that is")
    return name


def _check_spelling(name: str) -> None:
    """Raise BadName, which names the character at fault, unless an entrant may be called this."""
    for character in name:
        if not (_is_letter(character) or character in _PUNCTUATION):
            raise BadName(f"a name cannot have {character!r}. It may have {NAME_RULE}")
    if name[0] in _STARTS_OF_FORMULAS:
        raise BadName(f"a name cannot start with {name[0]!r}, as a spreadsheet's formula does")
    if category(name[0]).startswith("M"):
        raise BadName(f"a name cannot start with the accent {name[0]!r}")
    if look_alike(name, ""):
        raise BadName("a name needs a letter or a digit")


def stored_name(name: str) -> str:
    """Return the form of a checked name that its account and its entry's file have.

    The two look alike, so the stored form of a free name is free too.
    """
    kept = (one if _is_letter(one) or one in _PUNCTUATION_IN_FILES else " " for one in name)
    stored = " ".join("".join(dropwhile(lambda one: not one.isalnum(), kept)).split()).rstrip(" -")
    return f"{stored}_" if _WINDOWS_DEVICE.fullmatch(stored) else stored


def check_member_name(typed: str) -> str:
    """Return a member's name as it is to be stored, or raise BadName. It names no file."""
    name = _tidied(typed)
    if not name.isprintable() or look_alike(name, ""):
        raise BadName("your own name needs a letter or a digit, and no control characters")
    return name


def _tidied(typed: str) -> str:
    """Return a name without stray blanks and invisible characters. Raise if its length is wrong."""
    name = visible(typed) if len(typed) <= 10 * LONGEST_NAME else typed
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadName(f"a name needs 1 to {LONGEST_NAME} characters")
    return name


def _is_letter(character: str) -> bool:
    """Tell whether a character is a digit, or a letter or an accent of an everyday script."""
    if character.isalpha():
        return script_of(character) in _SCRIPTS
    return category(character) in ("Nd", "Mn", "Mc")


def _names_of_others(ladder: Ladder, own: Account | None) -> list[str]:
    """Return every name that an account or a bot on the ladder has had, except those of `own`."""
    stored_names = (
        *(account.name for account in ladder.accounts.all()),
        *ladder.accounts.removed_names(),
        *ladder.entries(),
        # Whoever took the name of a bot that has left could read the logs of its games.
        *(bot for (bot,) in ladder.database.query("SELECT DISTINCT bot FROM ratings")),
    )
    pairs = [*((name, name) for name in stored_names), *ladder.database.query(RENAMES)]
    own_name = own.name.casefold() if own else None
    return [shown for stored, shown in pairs if stored.casefold() != own_name]


def _names_in(league: League) -> Iterator[str]:
    """Yield the names that the league file, its roster and its imports have given out."""
    for division in league.divisions:
        for bot in division.bots:
            if not bot.submitted:
                yield from (bot.name, bot.label)
    for person in league.roster.people:
        yield from (person.name, person.alias, league.roster.entry_name(person))
    for group in league.groups.on_roster.values():
        yield from (group.name, group.entry)
    yield from (record.entry for record in league.imported)

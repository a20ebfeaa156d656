"""This module checks a name that somebody proposes for an entrant, or for a member of a team."""

from collections.abc import Iterator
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
NAME_RULE = (
    f"up to {LONGEST_NAME} letters, digits, spaces, hyphens, underscores and apostrophes,"
    " with a letter or digit first and last"
)
# There is no full stop, since a folder called "Ann.py" would be in the way of Ann's script.
_PUNCTUATION = " _-'\u2019\u00b7\u30fb"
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
    """Return a proposed entrant's name as it is to be stored, or raise BadName or NameTaken.

    `own` is the entrant who is being renamed, and who may have any earlier name back. To settle a
    race, call this first thing inside the `Database.transaction` that stores the name.
    """
    if own and typed.strip() == own.name:  # An invited name need not keep the rules below.
        return own.name
    name = _tidied(typed)
    is_letter = [_is_letter(character) for character in name]
    is_spelt = all(ok or one in _PUNCTUATION for ok, one in zip(is_letter, name, strict=True))
    if not (is_spelt and name[0].isalnum() and is_letter[-1]) or look_alike(name, ""):
        raise BadName(f"a name may have {NAME_RULE}")
    league = ladder.league
    others = _names_of_others(ladder, own)
    if (
        not could_be_bot(Path(name))
        or league.roster.named(name)  # This also knows ids, logins and a family name put first.
        or league.groups.with_entry(name)
        or league.groups.shared_by(name)
        or any(look_alike(name, other) for other in (*_RESERVED, *_names_in(league), *others))
    ):
        # The message does not say by whom, since the roster and the organisers' names are private.
        raise NameTaken(f"the name {name!r} is taken, or looks too much like one that is")
    return name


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

"""This module invites people to a ladder, by making the links that sign them in."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from arena.commands.submit import entry_name
from arena.common.errors import ArenaError
from arena.common.text import shorten
from arena.config.league import League
from arena.config.roster import safe_name
from arena.server.ladder import Ladder


class Invitation(NamedTuple):
    """An invitation is one row of what `arena invite` prints."""

    name: str
    token: str
    link: str


def _account_name(league: League, typed: str) -> str:
    """Return the account's name for what the organiser typed, in the roster's spelling if any.

    The name is also that of the person's bot, so raise ArenaError if no entry could have it.
    """
    name = entry_name(league, normalize("NFC", " ".join(typed.split())))
    if name != safe_name(name) and not league.roster.named(name):
        raise ArenaError(
            f"{shorten(name, 100)!r} cannot be a bot's name; try {safe_name(name)!r}."
            " Nobody was invited"
        )
    house_names = {
        bot.name.casefold()
        for division in league.divisions
        for bot in division.bots
        if not bot.submitted
    }
    if name.casefold() in house_names:
        raise ArenaError(f"the league has its own bot named {name!r}. Nobody was invited")
    return name


def invite(
    ladder: Ladder, names: Sequence[str], url: str, *, is_organiser: bool = False, by: str = ""
) -> list[Invitation]:
    """Make a new link for each name, or for everybody on the roster if there are no names.

    `url` is the ladder's address. `by` names the organiser who invites from the site, and who may
    not replace their own link, since that would sign them out. If any name is refused, ArenaError
    is raised and nobody is invited.
    """
    league = ladder.league
    if not re.fullmatch(r"https?://[^/\s?#]+/?", url):
        raise ArenaError(
            f"--url takes an address without a path, as in https://example.org, not {url!r}"
        )
    if not names:
        if is_organiser:
            raise ArenaError("name whom to invite")
        if not league.roster.people:
            raise ArenaError("name whom to invite, or give the league a `roster`")
        names = [league.roster.entry_name(person) for person in league.roster.people]
    account_names = [_account_name(league, name) for name in names]
    unique = {name.casefold(): name for name in account_names}
    if by.casefold() in unique:
        raise ArenaError("that is your own name; `arena invite --organiser` makes you a new link")
    return [
        Invitation(name=name, token=token, link=f"{url.rstrip('/')}/join?token={token}")
        for name, token in ladder.accounts.invite(list(unique.values()), is_organiser=is_organiser)
    ]

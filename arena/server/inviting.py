"""Making the links that sign people in."""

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
    name: str
    token: str
    link: str


def _checked(league: League, typed: str) -> str:
    name = entry_name(league, normalize("NFC", " ".join(typed.split())))
    if name != safe_name(name) and not league.roster.named(name):
        raise ArenaError(
            f"{shorten(name, 100)!r} cannot be a bot's name; try {safe_name(name)!r}."
            " Nobody was invited"
        )
    own = {bot.name.casefold() for one in league.divisions for bot in one.bots if not bot.submitted}
    if name.casefold() in own:
        raise ArenaError(f"the league has its own bot named {name!r}. Nobody was invited")
    return name


def invite(
    ladder: Ladder, names: Sequence[str], url: str, *, is_organiser: bool = False, by: str = ""
) -> list[Invitation]:
    """`by` is an organiser who must not sign themselves out."""
    league = ladder.league
    if not re.fullmatch(r"https?://[^/\s?#]+/?", url):
        raise ArenaError(
            f"--url takes an address without a path, as in https://example.org, not {url!r}"
        )
    if not names and (is_organiser or not league.roster.people):
        raise ArenaError(
            "name whom to invite" + ", or give the league a `roster`" * (not is_organiser)
        )
    spelt = [
        _checked(league, name)
        for name in names or map(league.roster.entry_name, league.roster.people)
    ]
    unique = {name.casefold(): name for name in spelt}
    if by.casefold() in unique:
        raise ArenaError("that is your own name; `arena invite --organiser` makes you a new link")
    return [
        Invitation(name, token, f"{url.rstrip('/')}/join?token={token}")
        for name, token in ladder.accounts.invite(list(unique.values()), is_organiser=is_organiser)
    ]

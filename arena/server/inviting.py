"""This module invites people to a ladder, by making the links that sign them in."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from arena.commands.submit import entry_name
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import counted, listed, shorten
from arena.config.league import League
from arena.config.roster import safe_name
from arena.server.accounts import Grant
from arena.server.ladder import Ladder
from arena.server.look_alikes import visible
from arena.server.teams import Teams


class Invitation(NamedTuple):
    """An invitation is one row of what `arena invite` prints."""

    name: str
    token: str
    link: str


class Uninvited(NamedTuple):
    """These are the people on the roster who have no link."""

    new: list[str]
    removed: list[str]  # Those whom an organiser removed.


def link_of(url: str, token: str, *, is_for_script: bool = False) -> str:
    """Return the link with which a token signs in at the ladder whose address is `url`.

    An HTTPS address is a proxy's, which may log its requests. There the token follows `#`, so that
    it is in no request line. Only a browser can follow such a link.
    """
    separator = "#" if url.startswith("https:") and not is_for_script else "?"
    return f"{url.rstrip('/')}/join{separator}token={token}"


def _account_name(league: League, typed: str) -> str:
    """Return the account's name for what the organiser typed, in the roster's spelling if any.

    The name is also that of the person's bot, so raise ArenaError if no entry could have it.
    """
    typed = normalize("NFC", " ".join(typed.split()))
    if len(namesakes := league.roster.named(typed)) > 1:
        choices = listed((repr(league.roster.entry_name(person)) for person in namesakes), "or")
        raise ArenaError(
            f"the roster has several people called {typed!r}; write {choices}. Nobody was invited"
        )
    if group := league.groups.with_entry(typed):
        members = listed(map(repr, league.groups.own_entries(group)))
        raise ArenaError(f"{typed!r} is a group; write its members, {members}. Nobody was invited")
    name = entry_name(league, typed)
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


def _account_names(ladder: Ladder, typed_names: Sequence[str]) -> list[str]:
    """Return each person's account name once. Raise ArenaError if any name is refused.

    Somebody who was invited before the roster had them keeps that account, and its spelling. An
    entrant who was renamed goes by either name, even after a removal.
    """
    league = ladder.league
    existing = [account.name for account in ladder.accounts.all()]
    account_of = {league.roster.spelling(name): name for name in existing}
    account_of |= {name: name for name in existing}
    renamed = {new.casefold(): old for old, new in ladder.new_names().items()}
    wanted = [
        renamed.get(visible(typed).casefold()) or _account_name(league, typed)
        for typed in typed_names
    ]
    names = [account_of.get(name, name) for name in wanted]
    return list({name.casefold(): name for name in names}.values())


def _roster_names(league: League) -> list[str]:
    return [league.roster.entry_name(person) for person in league.roster.people]


def _spellings(league: League, names: Iterable[str]) -> set[str]:
    """Return names in folded case, both as they are and as the roster spells them.

    The two differ for somebody who was invited before the roster had them.
    """
    return {spelt.casefold() for name in names for spelt in (name, league.roster.spelling(name))}


def _without_link(ladder: Ladder, names: Sequence[str]) -> list[str]:
    linked = _spellings(ladder.league, (account.name for account in ladder.accounts.all()))
    return [name for name in names if name.casefold() not in linked]


def uninvited(ladder: Ladder) -> Uninvited:
    """Return the people on the roster who have no link, with those who were removed apart."""
    names = _without_link(ladder, _roster_names(ladder.league))
    removed = _spellings(ladder.league, ladder.accounts.removed_names())
    return Uninvited(
        new=[name for name in names if name.casefold() not in removed],
        removed=[name for name in names if name.casefold() in removed],
    )


def invite(
    ladder: Ladder,
    names: Sequence[str],
    url: str,
    observer: Observer,
    *,
    is_organiser: bool = False,
    only_new: bool = False,
    is_for_script: bool = False,
) -> list[Invitation]:
    """Make a new link for each name, or for everybody on the roster if there are no names.

    `url` is the ladder's address. With `only_new` no link ends, and somebody who was removed must
    be named. If any name is refused, ArenaError is raised and nobody is invited.
    """
    league = ladder.league
    if not re.fullmatch(r"https?://[^/\s?#]+/?", url):
        raise ArenaError(
            f"--url takes an address without a path, as in https://example.org, not {url!r}"
        )
    if not names and is_organiser:
        raise ArenaError("name whom to invite")
    if not names and not league.roster.people:
        raise ArenaError("name whom to invite, or give the league a `roster`")
    if only_new:
        chosen = _newcomers(ladder, names, observer)
    else:
        chosen = _account_names(ladder, names or _roster_names(league))
    grants = ladder.accounts.invite(chosen, is_organiser=is_organiser, only_new=only_new)
    if not only_new:
        _warn_of_changes(grants, observer)
    return [
        Invitation(
            name=grant.name,
            token=grant.token,
            link=link_of(url, grant.token, is_for_script=is_for_script),
        )
        for grant in grants
        if grant.token
    ]


def _newcomers(ladder: Ladder, typed_names: Sequence[str], observer: Observer) -> list[str]:
    """Return whom `--new` invites, of these names or the roster's, and say whom it does not."""
    if typed_names:
        names = _account_names(ladder, typed_names)
        newcomers = _without_link(ladder, names)
        if linked := [name for name in names if name not in newcomers]:
            observer.note(f"Passed over, since they already have a link: {listed(linked)}.")
        return newcomers
    people = uninvited(ladder)
    newcomers = _account_names(ladder, people.new)
    if people.removed:
        observer.note(
            f"Passed over, since an organiser removed them: {listed(people.removed)}."
            " To bring somebody back, give their name."
        )
    if not newcomers:
        observer.note("Nobody on the roster is new, so no link was made.")
    return newcomers


def _warn_of_changes(grants: Sequence[Grant], observer: Observer) -> None:
    """Warn of all that inviting did beyond letting new people in."""
    if ended := sum(grant.ended_members or grant.ended_another for grant in grants):
        observer.warn(
            f"this ended {counted(ended, 'earlier link')}, and signed out whoever used"
            f" {'it' if ended == 1 else 'them'}; --new invites only the people who have no link"
        )
    if returned := [grant.name for grant in grants if grant.was_removed]:
        observer.warn(
            f"this brought back {listed(returned)}, whom an organiser had removed;"
            " --new brings back only the people whom you name"
        )
    for grant in grants:
        if grant.ended_members > 1:
            observer.warn(
                f"{grant.name} was a team of {grant.ended_members}, and now has only this link;"
                " its holder can invite the others again"
            )
        if grant.changed_role and grant.is_organiser:
            observer.warn(f"{grant.name} was an entrant, and is now an organiser")
        elif grant.changed_role:
            observer.warn(
                f"{grant.name} was an organiser, and is now an entrant;"
                " to undo that, invite them with --organiser"
            )


def invite_by_form(
    ladder: Ladder,
    typed_names: Sequence[str],
    form_key: str | None,
    *,
    by: str,
    is_replacing: bool = False,
) -> list[Grant]:
    """Make a new link for each name in a form of the site's, unless that form already has.

    `by` names the organiser who sent it, and who may not replace their own link, since that would
    sign them out. `is_replacing` says that the form is the one on an entrant's own page. If any
    name is refused, ArenaError is raised and nobody is invited.
    """
    names = _account_names(ladder, typed_names)
    if by.casefold() in map(str.casefold, names):
        raise ArenaError(
            f"{by} is your own name, and a new link would sign you out. Take it off the list, and"
            " press Make links again. Nobody was invited"
        )
    if not is_replacing:
        _refuse_own_links(ladder, names)
    return ladder.accounts.invite_by_form(names, form_key)


def _refuse_own_links(ladder: Ladder, names: Sequence[str]) -> None:
    """Raise ArenaError if inviting a name would end links that no organiser gave out."""
    folded, teams = {name.casefold() for name in names}, Teams(ladder.database)
    for account in ladder.accounts.all():
        if account.is_organiser or account.name.casefold() not in folded:
            continue
        if account.has_signed_up or teams.members(account):
            raise ArenaError(
                f"{ladder.shown_name(account.name)!r} has already"
                f" {'signed up' if account.has_signed_up else 'made a team'}, and an invitation"
                " would lock them out. To replace a lost link, open their page,"
                f" /organiser/entrants/{account.id}. Nobody was invited"
            )

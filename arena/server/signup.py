"""This module says who may sign up or join a team, and makes a newcomer's account."""

import hmac
from time import time

from arena.common.errors import ArenaError
from arena.common.text import counted
from arena.config.division import DivisionConfig
from arena.config.ladder import SignUpRules
from arena.records.bots import BotSource
from arena.results.visibility import Visibility
from arena.server.accounts import Account, hash_of, spend
from arena.server.ladder import Ladder
from arena.server.look_alikes import visible
from arena.server.names import check_member_name, check_name, stored_name
from arena.server.teams import found_team

_LONGEST_TYPED_CODE = 1000


class SignUpClosed(ArenaError):
    """The ladder takes no new entrant now."""


def takes_signups(ladder: Ladder) -> bool:
    """Tell whether the league has `signup`, and its uploads are still open."""
    return ladder.league.signup is not None and time() < ladder.deadline()


def own_bots(division: DivisionConfig) -> list[BotSource]:
    """Return the bots of a division that are the organiser's, and not an entrant's."""
    return [bot for bot in division.bots if not bot.submitted]


def house_bots(ladder: Ladder, visibility: Visibility) -> set[str]:
    """Return the public names of the organiser's own bots, if the league has `signup`."""
    divisions = ladder.league.divisions if ladder.league.signup else ()
    return {visibility.name(bot.name) for one in divisions for bot in own_bots(one)}


def open_rules(ladder: Ladder) -> SignUpRules:
    """Return the rules for signing up. Raise SignUpClosed, with the cause, if nobody may."""
    if (rules := ladder.league.signup) is None:
        raise SignUpClosed("this ladder takes no sign-ups; ask its organiser for a link")
    if time() >= ladder.deadline():
        raise SignUpClosed("sign-up has closed, since uploads have")
    if ladder.accounts.count_entrants() >= rules.max_entrants:
        entrants = counted(rules.max_entrants, "entrant")
        raise SignUpClosed(f"this ladder is full, since it takes at most {entrants}")
    return rules


def _code_hash(code: str) -> str:
    """Return a code's hash without its case and blanks. Hashes hide the length of the code."""
    return hash_of(visible(code[:_LONGEST_TYPED_CODE]).replace(" ", "").casefold())


def is_right_code(rules: SignUpRules, typed: str) -> bool:
    return not rules.code or hmac.compare_digest(_code_hash(typed), _code_hash(rules.code))


def sign_up(ladder: Ladder, typed_name: str, typed_member: str, token: str) -> str:
    """Make an entrant whom `token` signs in, and return its name.

    `typed_member` is the newcomer's own name in the team, and may be blank. Raise SignUpClosed,
    BadName, NameTaken or FormSpent, and make nothing, if that cannot be done.
    """
    with ladder.database.transaction() as connection:
        rules = open_rules(ladder)
        name = check_name(ladder, typed_name)
        member = check_member_name(typed_member) if typed_member.strip() else name
        stored = stored_name(name)
        spend(connection, token, stored)
        account_id = connection.execute(
            "INSERT INTO accounts (name, folded, is_organiser, token_hash, has_signed_up)"
            " VALUES (?, ?, 0, ?, 1)",
            (stored, stored.casefold(), hash_of(token)),
        ).lastrowid
        if stored != name:
            connection.execute("INSERT INTO renames (name, new_name) VALUES (?, ?)", (stored, name))
        if account_id and rules.team_size > 1:
            found_team(connection, account_id, member)
    return name


def team_size(ladder: Ladder, account: Account) -> int:
    """Return how many people an entrant's team may now grow to.

    Only the roster says with whom its people share an entry, since it gives them their grades.
    """
    league = ladder.league
    is_on_roster = league.roster.named(account.name) or ladder.shared_entry(account)
    if not league.signup or is_on_roster or time() >= ladder.deadline(account):
        return 1
    return league.signup.team_size

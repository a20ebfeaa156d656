"""This module keeps the members of teams, who share one entrant's account.

An entrant has no members until it has a team. From then on its links are all in `members`.
"""

import hmac
import re
import sqlite3
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.server.accounts import Account, hash_of, spend
from arena.server.database import Database
from arena.server.look_alikes import look_alike

INVITATION_PREFIX = "team-"  # No personal token starts so.
_INVITATION = re.compile(rf"{INVITATION_PREFIX}([0-9]{{1,15}})-[0-9a-f]{{32}}")


class Member(NamedTuple):
    """A member is one person in a team."""

    id: int
    account: int  # The id of the team's account.
    name: str
    has_link: bool
    link_by: int | None  # The id of the team-mate who made the link, and so has seen it.


class TeamError(ArenaError):
    """A team cannot be changed in this way, as it now stands."""


_MEMBERS = "SELECT id, account, name, token_hash IS NOT NULL, link_by FROM members"


def found_team(connection: sqlite3.Connection, account_id: int, name: str) -> None:
    """Make the holder of an account's own link its first member, unless it already has members."""
    connection.execute(
        "INSERT INTO members (account, name, token_hash)"
        " SELECT id, ?, token_hash FROM accounts WHERE id = ? AND token_hash IS NOT NULL",
        (name, account_id),
    )
    connection.execute("UPDATE accounts SET token_hash = NULL WHERE id = ?", [account_id])


def shown_name(database: Database, name: str) -> str:
    """Return an entrant's stored `name`, or the last one that an organiser has given them."""
    sql = "SELECT new_name FROM renames WHERE name = ? ORDER BY id DESC"
    return next((new_name for (new_name,) in database.query(sql, name)), name)


def _end_invitation(connection: sqlite3.Connection, account_id: int) -> None:
    connection.execute("UPDATE accounts SET invitation = invitation + 1 WHERE id = ?", [account_id])


class Teams:
    """This class reads and changes the teams' members, invitations and senders of uploads."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, condition: str, value: object) -> list[Member]:
        rows = self._database.query(f"{_MEMBERS} WHERE {condition} ORDER BY id", value)
        return list(map(Member._make, rows))

    def members(self, account: Account) -> list[Member]:
        """Return a team's members, in the order in which they joined."""
        return self._where("account = ?", account.id)

    def member_with_id(self, id: int) -> Member | None:
        return next(iter(self._where("id = ?", id)), None)

    def member_with_token(self, token: str) -> Member | None:
        return next(iter(self._where("token_hash = ?", hash_of(token))), None)

    def invitation(self, account_id: int) -> str:
        """Return the token that now brings people into a team, or "" if there is no such entrant.

        It is worked out from the ladder's secret, so that the team's page can always show it.
        """
        sql = "SELECT invitation FROM accounts WHERE id = ? AND NOT is_organiser"
        if not (rows := self._database.query(sql, account_id)):
            return ""
        message = f"invitation {account_id} {rows[0][0]}".encode()
        signature = hmac.digest(self._database.secret.encode(), message, "sha256")[:16].hex()
        return f"{INVITATION_PREFIX}{account_id}-{signature}"

    def inviter(self, invitation: str) -> int | None:
        """Return the id of the account whose present invitation this is, if it is any's."""
        match = _INVITATION.fullmatch(invitation)
        if match and hmac.compare_digest(invitation, self.invitation(int(match[1]))):
            return int(match[1])
        return None

    def replace_invitation(self, account: Account) -> None:
        with self._database.transaction() as connection:
            _end_invitation(connection, account.id)

    def join(
        self, account: Account, invitation: str, name: str, token: str, team_size: int
    ) -> None:
        """Add a member whom `token` signs in. Raise TeamError if they cannot join."""
        with self._database.transaction() as connection:
            founder = shown_name(self._database, account.name)
            if self.inviter(invitation) != account.id:
                raise TeamError("that invitation has just been replaced")
            names = [member.name for member in self.members(account)] or [founder]
            if len(names) >= team_size:
                raise TeamError("the team is full")
            if any(look_alike(name, other) for other in names):
                raise TeamError(
                    f"the team already has somebody called {name!r}. If that is you, ask a"
                    " team-mate for a new link"
                )
            spend(connection, token, account.name)
            found_team(connection, account.id, founder)
            connection.execute(
                "INSERT INTO members (account, name, token_hash) VALUES (?, ?, ?)",
                (account.id, name, hash_of(token)),
            )

    def replace_link(self, member: Member, token: str, *, by: Member | None) -> None:
        """Make `token` a member's only link. `by` is who asked, or None for an organiser."""
        link_by = by.id if by and by.id != member.id else None
        with self._database.transaction() as connection:
            spend(connection, token, member.name)
            connection.execute(
                "UPDATE members SET token_hash = ?, link_by = ? WHERE id = ?",
                (hash_of(token), link_by, member.id),
            )
            # Whoever has found the old link may have read the invitation.
            _end_invitation(connection, member.account)

    def remove(self, member: Member, *, by: Member | None) -> None:
        """Take a member out of their team, and end every way back in that they know.

        `by` is who asked, or None for an organiser. Raise TeamError if the team would be left with
        nobody who can sign in, or `by` would lose their own link.
        """
        is_leaving = bool(by and by.id == member.id)
        with self._database.transaction() as connection:
            team = self._where("account = ?", member.account)
            others = [other for other in team if other.id != member.id]
            if not any(other.has_link or not by for other in others):
                raise TeamError(
                    "a team keeps its last member. Only an organiser can remove the whole entrant"
                )
            if by and by.link_by == member.id:
                raise TeamError(
                    f"{member.name} made your link, and could still use it. First make yourself a"
                    " new one"
                )
            connection.execute("DELETE FROM members WHERE id = ?", [member.id])
            if not is_leaving:
                connection.execute(
                    "UPDATE members SET token_hash = NULL, link_by = NULL WHERE link_by = ?",
                    [member.id],
                )
            _end_invitation(connection, member.account)

    def note_sender(self, upload_id: int, token: str) -> None:
        """Remember who sent an upload, if `token` is a member's. The name outlasts the member."""
        if member := self.member_with_token(token):
            self._database.query("INSERT INTO senders VALUES (?, ?)", upload_id, member.name)

    def senders(self, account: Account) -> dict[int, str]:
        """Return the name of the member who sent each of a team's uploads, by the upload's id."""
        sql = "SELECT id, name FROM uploads JOIN senders ON upload = id WHERE account = ?"
        return dict(self._database.query(sql, account.id))

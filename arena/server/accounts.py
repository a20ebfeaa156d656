"""This module keeps the accounts of a ladder's entrants and organisers.

A person signs in with a token, of which only the hash is stored. A team has one account, and each
of its members has a token for it.
"""

import hmac
import re
import secrets
import sqlite3
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.server.database import Database

_TOKEN_BYTES = 20
FORM_KEY = re.compile("[0-9a-f]{32}")  # Every key that `Account.new_form_key` makes fits this.
# This gives the id of the account that the token with the hash ?1 signs in.
_SIGNED_IN = (
    "SELECT id FROM accounts WHERE token_hash = ?1"
    " UNION SELECT account FROM members WHERE token_hash = ?1"
)


class Account(NamedTuple):
    """An account belongs to one person or team. An entrant's bot has the same name."""

    id: int
    name: str
    is_organiser: bool
    closes: float | None  # The entrant's extended deadline, in seconds since the epoch.
    has_signed_up: bool = False  # True if the entrant made the account, and nobody invited them.

    @staticmethod
    def new_form_key() -> str:
        """Return a one-time key for a form that makes an account's link."""
        return secrets.token_hex(16)


class Grant(NamedTuple):
    """A grant is the token that one person was given, with what that changed."""

    name: str  # The name as it was spelt when it was first invited.
    token: str | None  # None if the form gave it before, and it has stopped working since.
    is_organiser: bool
    ended_another: bool  # True if it took the place of an earlier token.
    changed_role: bool = False
    was_removed: bool = False  # True if it brought back somebody whom an organiser had removed.
    is_repeat: bool = False  # True if the form gave it before, so that nothing changed now.
    ended_members: int = 0  # The number of a team's members whose links it took the place of.


class FormSpent(ArenaError):
    """A form has given out its token before, and may not bring it back."""


def hash_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def new_token() -> str:
    return secrets.token_hex(_TOKEN_BYTES)


def spend(connection: sqlite3.Connection, token: str, name: str) -> None:
    """Note that a form gives `token` to somebody. Raise FormSpent if it has done so before."""
    sql = "INSERT OR IGNORE INTO form_links VALUES (?, ?, 0)"
    if not connection.execute(sql, (hash_of(token), name)).rowcount:
        raise FormSpent("that form was sent before, and the link that it made has since ended")


def _role_of(connection: sqlite3.Connection, name: str) -> bool | None:
    """Return whether a name's account is an organiser's, or None if it has no account."""
    sql = "SELECT is_organiser FROM accounts WHERE folded = ?"
    row = connection.execute(sql, [name.casefold()]).fetchone()
    return bool(row[0]) if row else None


def _grant(connection: sqlite3.Connection, name: str, token: str, *, is_organiser: bool) -> Grant:
    """Make `token` the only one that signs a name in, and make its account if there is none."""
    was_organiser = _role_of(connection, name)
    connection.execute(
        "INSERT INTO accounts (name, folded, is_organiser, token_hash)"
        " VALUES (?1, ?2, ?3, ?4) ON CONFLICT (folded)"
        " DO UPDATE SET is_organiser = ?3, token_hash = ?4, invitation = invitation + 1",
        (name, name.casefold(), is_organiser, hash_of(token)),
    )
    [(id, stored_name)] = connection.execute(
        "SELECT id, name FROM accounts WHERE folded = ?", [name.casefold()]
    )
    members = connection.execute("DELETE FROM members WHERE account = ?", [id])
    removals = connection.execute("DELETE FROM removed WHERE folded = ?", [name.casefold()])
    return Grant(
        name=stored_name,
        token=token,
        is_organiser=is_organiser,
        ended_another=was_organiser is not None,
        changed_role=was_organiser not in (None, is_organiser),
        was_removed=removals.rowcount > 0,
        ended_members=members.rowcount,
    )


def _earlier_grant(connection: sqlite3.Connection, token: str) -> Grant | None:
    """Return the grant in which a form gave out `token` before, if it did."""
    row = connection.execute(
        "SELECT form_links.name, ended_another, accounts.id, is_organiser"
        f" FROM form_links LEFT JOIN accounts ON accounts.id IN ({_SIGNED_IN})"
        " WHERE form_links.token_hash = ?1",
        [hash_of(token)],
    ).fetchone()
    if not row:
        return None
    name, ended_another, account_id, is_organiser = row
    return Grant(
        name=name,
        token=token if account_id else None,
        is_organiser=bool(is_organiser),
        ended_another=bool(ended_another),
        is_repeat=True,
    )


class Accounts:
    """This class reads and changes the accounts, and remembers which were removed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, condition: str, *values: object) -> list[Account]:
        """Return the accounts that meet an SQL condition, in order of name."""
        sql = f"SELECT {', '.join(Account._fields)} FROM accounts WHERE {condition} ORDER BY folded"
        return list(map(Account._make, self._database.query(sql, *values)))

    def all(self) -> list[Account]:
        return self._where("1")

    def count_entrants(self) -> int:
        return int(
            self._database.query("SELECT count(*) FROM accounts WHERE NOT is_organiser")[0][0]
        )

    def with_id(self, id: int) -> Account | None:
        return next(iter(self._where("id = ?", id)), None)

    def with_token(self, token: str | None) -> Account | None:
        """Return the account that `token` signs in, if there is one."""
        if not token:
            return None
        return next(iter(self._where(f"id IN ({_SIGNED_IN})", hash_of(token))), None)

    def removed_names(self) -> list[str]:
        """Return the people whom an organiser removed, and who have not been invited since."""
        return [name for (name,) in self._database.query("SELECT name FROM removed")]

    def invite(
        self, names: Sequence[str], *, is_organiser: bool, only_new: bool = False
    ) -> list[Grant]:
        """Give each name this role and a new token, which ends its old one, or its team's.

        Case does not tell names apart. With `only_new`, a name that has an account is left alone.
        """
        with self._database.transaction() as connection:
            if only_new:
                names = [name for name in names if _role_of(connection, name) is None]
            return [
                _grant(connection, name, new_token(), is_organiser=is_organiser) for name in names
            ]

    def invite_by_form(self, names: Sequence[str], form_key: str | None) -> list[Grant]:
        """Give each name a new token, unless the form with this key already has. Roles stay.

        A token is worked out from the key, which only the organiser's browser holds. The same
        form can therefore show it again, although it is not stored.
        """
        grants = []
        with self._database.transaction() as connection:
            for name in names:
                token = self.token_from(form_key, name.casefold()) if form_key else new_token()
                if not (grant := _earlier_grant(connection, token)):
                    is_organiser = bool(_role_of(connection, name))
                    grant = _grant(connection, name, token, is_organiser=is_organiser)
                    connection.execute(
                        "INSERT INTO form_links VALUES (?, ?, ?)",
                        (hash_of(token), grant.name, grant.ended_another),
                    )
                grants.append(grant)
        return grants

    def token_from(self, form_key: str, purpose: str) -> str:
        """Return the token that the form with this key gives out for a purpose.

        An invitation's purpose is a folded name, so every other purpose has a capital.
        """
        message = f"link {form_key} {purpose}".encode()
        return hmac.digest(self._database.secret.encode(), message, "sha256")[:_TOKEN_BYTES].hex()

    def extend_deadline(self, account: Account, closes: float | None) -> None:
        """Let an entrant upload until `closes`. None puts them back on the league's deadline."""
        self._database.query("UPDATE accounts SET closes = ? WHERE id = ?", closes, account.id)

    def remove(self, account: Account) -> None:
        """Delete an account, and remember its name so that it is not invited again unasked."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO removed SELECT folded, name FROM accounts WHERE id = ?",
                [account.id],
            )
            connection.execute("DELETE FROM members WHERE account = ?", [account.id])
            connection.execute("DELETE FROM accounts WHERE id = ?", [account.id])

"""This module keeps the accounts of a ladder's entrants and organisers.

A person signs in with a token, of which only the hash is stored.
"""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from arena.server.database import Database


class Account(NamedTuple):
    """An account belongs to one person who can sign in. An entrant's bot has the same name."""

    id: int
    name: str
    is_organiser: bool
    closes: float | None  # The entrant's extended deadline, in seconds since the epoch.


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Accounts:
    """This class reads and changes the `accounts` table."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, condition: str, *values: object) -> list[Account]:
        """Return the accounts that meet an SQL condition, in order of name."""
        sql = f"SELECT {', '.join(Account._fields)} FROM accounts WHERE {condition} ORDER BY folded"
        return list(map(Account._make, self._database.query(sql, *values)))

    def all(self) -> list[Account]:
        return self._where("1")

    def with_id(self, id: int) -> Account | None:
        return next(iter(self._where("id = ?", id)), None)

    def with_token(self, token: str | None) -> Account | None:
        """Return the account that `token` signs in, if there is one."""
        if not token:
            return None
        return next(iter(self._where("token_hash = ?", _hash(token))), None)

    def invite(self, names: Sequence[str], *, is_organiser: bool) -> list[tuple[str, str]]:
        """Give each name a new token, which ends its old one, and an account if it has none.

        Return each name with its token. Case does not tell names apart, and a name comes back as
        it was spelt when it was first invited.
        """
        invited = []
        with self._database.transaction() as connection:
            for name in names:
                token = secrets.token_hex(20)
                [(stored_name,)] = connection.execute(
                    "INSERT INTO accounts (name, folded, is_organiser, token_hash)"
                    " VALUES (?1, ?2, ?3, ?4) ON CONFLICT (folded)"
                    " DO UPDATE SET is_organiser = ?3, token_hash = ?4 RETURNING name",
                    (name, name.casefold(), is_organiser, _hash(token)),
                ).fetchall()
                invited.append((stored_name, token))
        return invited

    def extend_deadline(self, account: Account, closes: float | None) -> None:
        """Let an entrant upload until `closes`. None puts them back on the league's deadline."""
        self._database.query("UPDATE accounts SET closes = ? WHERE id = ?", closes, account.id)

    def remove(self, account: Account) -> None:
        self._database.query("DELETE FROM accounts WHERE id = ?", account.id)

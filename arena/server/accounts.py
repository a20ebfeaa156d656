"""Entrants and organisers. Only a token's hash is stored."""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from arena.server.database import Database


class Account(NamedTuple):
    id: int
    name: str
    is_organiser: bool
    closes: float | None  # A later deadline of their own.


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, condition: str, *values: object) -> list[Account]:
        sql = f"SELECT {', '.join(Account._fields)} FROM accounts WHERE {condition} ORDER BY folded"
        return list(map(Account._make, self._database.query(sql, *values)))

    def all(self) -> list[Account]:
        return self._where("1")

    def with_id(self, id: int) -> Account | None:
        return next(iter(self._where("id = ?", id)), None)

    def with_token(self, token: str | None) -> Account | None:
        return next(iter(self._where("token_hash = ?", _hash(token))), None) if token else None

    def invite(self, names: Sequence[str], *, is_organiser: bool) -> list[tuple[str, str]]:
        """Each name as it was first spelt, with its new token."""
        made = []
        with self._database.transaction() as connection:
            for name in names:
                token = secrets.token_hex(20)
                rows = connection.execute(
                    "INSERT INTO accounts (name, folded, is_organiser, token_hash)"
                    " VALUES (?1, ?2, ?3, ?4) ON CONFLICT (folded)"
                    " DO UPDATE SET is_organiser = ?3, token_hash = ?4 RETURNING name",
                    (name, name.casefold(), is_organiser, _hash(token)),
                ).fetchall()
                made.append((rows[0][0], token))
        return made

    def extend(self, account: Account, closes: float | None) -> None:
        self._database.query("UPDATE accounts SET closes = ? WHERE id = ?", closes, account.id)

    def remove(self, account: Account) -> None:
        self._database.query("DELETE FROM accounts WHERE id = ?", account.id)

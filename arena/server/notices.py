"""A notice is a message to all of a ladder's entrants. An organiser or a rule change posts it."""

from sqlite3 import Connection
from time import time
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.server.database import Database

LONGEST_NOTICE = 2000  # In characters.


class Notice(NamedTuple):
    """A notice is plain text, which may have several lines."""

    id: int
    time: float
    text: str
    is_change_of_rules: bool


def latest_notices(database: Database, most: int) -> list[Notice]:
    """Return up to `most` notices, with the newest first."""
    sql = "SELECT id, time, text, form_key IS NULL FROM notices ORDER BY id DESC LIMIT ?"
    return [Notice(*row) for row in database.query(sql, most)]


def post_notice(database: Database, text: str, form_key: str) -> None:
    """Post an organiser's notice, unless that form has already posted this text.

    Raise ArenaError if it is empty or too long.
    """
    text = text.replace("\r\n", "\n").strip()  # A browser counts a line's end as one character.
    if not text:
        raise ArenaError("a notice needs some text")
    if len(text) > LONGEST_NOTICE:
        raise ArenaError(
            f"a notice may have {LONGEST_NOTICE:,} characters, and this one has {len(text):,}"
        )
    sql = "INSERT OR IGNORE INTO notices (time, text, form_key) VALUES (?, ?, ?)"
    database.query(sql, time(), text, form_key)


def post_change_of_rules(transaction: Connection, text: str) -> None:
    transaction.execute("INSERT INTO notices (time, text) VALUES (?, ?)", [time(), text])


def delete_notice(database: Database, id: int) -> None:
    database.query("DELETE FROM notices WHERE id = ?", id)

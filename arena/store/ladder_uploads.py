"""This module reads what became of a ladder's uploads, for the commands that need no server.

It never writes, so it reads `accounts.db` in whichever format it finds it.
"""

import json
from pathlib import Path
from typing import NamedTuple

from arena.store.ladder_accounts import open_accounts


class Verdict(NamedTuple):
    """A verdict is what has come of one upload."""

    status: str
    reason: str
    games: list[str]  # The games that the upload was for. If that is not known, there are none.


class LadderUploads(NamedTuple):
    """These are a ladder's uploads, and the people who can no longer make any."""

    verdicts: dict[str, list[Verdict]]  # By the entry's name, with the newest first.
    removed: list[str]


def read_ladder_uploads(out: Path) -> LadderUploads:
    """Return the uploads of the ladder in an output folder. Any other folder has none."""
    with open_accounts(out) as file:
        if file is None:
            return LadderUploads(verdicts={}, removed=[])
        [stored_format] = file.execute("PRAGMA user_version").fetchone()
        is_first_format = stored_format == 1
        entry = "coalesce(nullif(shared_entry, ''), name)" if stored_format > 2 else "name"
        games_column = "'[]'" if is_first_format else "games"
        rows = file.execute(
            f"SELECT {entry}, status, reason, game, {games_column} FROM uploads"
            " JOIN accounts ON accounts.id = account ORDER BY uploads.id DESC"
        ).fetchall()
        removed = [] if is_first_format else file.execute("SELECT name FROM removed").fetchall()
    verdicts: dict[str, list[Verdict]] = {}
    for name, status, reason, chosen_game, games_json in rows:
        games = json.loads(games_json) or ([chosen_game] if chosen_game else [])
        verdicts.setdefault(name, []).append(Verdict(status=status, reason=reason, games=games))
    return LadderUploads(verdicts=verdicts, removed=[name for (name,) in removed])

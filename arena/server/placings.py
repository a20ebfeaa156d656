"""How each bot stands, by its real name, for its owner's page."""

import json
from typing import Any

import numpy as np

from arena.commands.check import explain
from arena.common.text import listed, spell_points
from arena.report.division import DivisionReport, Ranked
from arena.report.selection import EXAMPLES_OF_A_FAULT
from arena.results.public_store import PublicStore
from arena.results.visibility import without_paths
from arena.server.database import Database

Placing = dict[str, Any]
_LATEST_GAMES = 12
_OF_ONE_TABLE = 4


def _rating(division: DivisionReport, bot: Ranked) -> dict[str, object]:
    row = bot.row
    if division.standings.by_points:
        unit, figures = (
            "points",
            [spell_points(one or 0) for one in (row.points, row.points_low, row.points_high)],
        )
    else:
        unit, figures = "Elo", [f"{one:.0f}" for one in (row.elo, row.low, row.high)]
    return {
        "rank": row.rank,
        "of": len(division.ranked),
        "value": f"{figures[0]} {unit}",
        "interval": f"{figures[1]} to {figures[2]}",
        "games": row.games,
        "provisional": row.bot in division.provisional,
    }


def _games(division: DivisionReport, bot: Ranked, table_ids: Any) -> dict[str, object]:
    games = division.games
    rows, sides = games.of_bot(bot.number)
    tables = table_ids[games.table[rows]]
    order = np.lexsort((games.number[rows], tables))[::-1]
    earlier = np.r_[[-1] * _OF_ONE_TABLE, tables[order]][: len(order)]
    latest = order[tables[order] != earlier][:_LATEST_GAMES]
    return {
        "page": bot.page,
        "latest": [
            (
                games.id(row),
                ("Lost", "Drawn", "Won")[int(np.sign(games.results[row, side])) + 1],
                listed(
                    games.names[one] for one in dict.fromkeys(games.bots[row]) if one != bot.number
                ),
                games.ending[row],
            )
            for row, side in zip(rows[latest].tolist(), sides[latest].tolist(), strict=True)
        ],
        "faults": [
            (kind, len(faulty), list(map(games.id, faulty[:EXAMPLES_OF_A_FAULT])))
            for number, kind, faulty in division.standings.faults
            if number == bot.number
        ],
    }


def placings(public: PublicStore, divisions: list[DivisionReport]) -> dict[str, list[Placing]]:
    found: dict[str, list[Placing]] = {}
    for real, division in zip(public.real_manifest.divisions, divisions, strict=True):
        ranked = {bot.row.bot: bot for bot in division.ranked}
        table_ids = np.array([one.table.id for one in division.games.tables])
        for bot, _, left_out, *_ in real.entrants:
            placing: Placing = {
                "division": real.name,
                "folder": division.folder,
                "version": bot.version,
                "shown_as": (shown := public.visibility.name(bot.name)),
                "left_out": left_out and without_paths(explain(left_out)),
                "rating": None,
            }
            if one := ranked.get(shown):
                placing |= {"rating": _rating(division, one)} | _games(division, one, table_ids)
            found.setdefault(bot.name, []).append(placing)
    return found


def save_ratings(database: Database, found: dict[str, list[Placing]]) -> None:
    """A version that is replaced keeps the last that it had."""
    rows = [
        (name, one["version"], one["division"], json.dumps(one["rating"]))
        for name, some in found.items()
        for one in some
        if one["rating"]
    ]
    with database.transaction() as connection:
        connection.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?)", rows)


def ratings_of(database: Database, bot: str) -> dict[str, list[tuple[str, Any]]]:
    """By version: each division, and the rating there."""
    found: dict[str, list[tuple[str, Any]]] = {}
    for _, version, division, text in database.query("SELECT * FROM ratings WHERE bot = ?", bot):
        found.setdefault(version, []).append((division, json.loads(text)))
    return found

"""How each bot stands, by its real name, for its owner's page."""

import json
from typing import Any

import numpy as np

from arena.commands.check import explain
from arena.common.text import listed
from arena.players.entrant_advice import for_entrant
from arena.report.division import DivisionReport, Ranked
from arena.report.selection import EXAMPLES_OF_A_FAULT
from arena.results.public_store import PublicStore
from arena.results.visibility import without_paths
from arena.server.database import Database
from arena.stats.rounds import Ints

Placing = dict[str, Any]
_LATEST_GAMES = 12
_OF_ONE_TABLE = 4
_RESULTS = {1: "Won", 0: "Drawn", -1: "Lost"}


def _rating(division: DivisionReport, bot: Ranked) -> dict[str, object]:
    """Return a bot's rank and rating, spelt as its owner's page shows them."""
    row, measure = bot.row, division.standings.measure
    rating = measure.rating_in(row)
    assert rating
    return {
        "rank": row.rank,
        "of": len(division.ranked),
        "value": f"{measure.spell_rating(rating.value)} {measure.noun}",
        "interval": measure.spell_interval(rating),
        "games": row.games,
        "provisional": row.bot in division.provisional,
    }


def _games(division: DivisionReport, bot: Ranked, table_ids: Ints) -> dict[str, object]:
    """Return a bot's latest games and examples of its faults, for its owner's page."""
    games = division.games
    rows, sides = games.of_bot(bot.number)
    # Tables get their ids in the order in which they first play, so the highest are the latest.
    tables = table_ids[games.table[rows]]
    newest_first = np.lexsort((games.number[rows], tables))[::-1]
    # A game is shown only if it is among the first few of its table in that order.
    table_a_few_before = np.r_[[-1] * _OF_ONE_TABLE, tables[newest_first]][: len(newest_first)]
    latest = newest_first[tables[newest_first] != table_a_few_before][:_LATEST_GAMES]

    def describe(row: int, side: int) -> tuple[str, str, str, str]:
        rivals = [
            games.names[rival] for rival in dict.fromkeys(games.bots[row]) if rival != bot.number
        ]
        result = _RESULTS[int(games.results[row, side])]
        # A bot that lost at a larger table may still have finished ahead of some of its rivals.
        joiner = " against " if len(rivals) == 1 else ", at a table with "
        return games.id(row), result, joiner + listed(rivals) if rivals else "", games.ending[row]

    return {
        "page": bot.page,
        "latest": list(map(describe, rows[latest].tolist(), sides[latest].tolist())),
        "faults": [
            (group.kind, len(group.rows), list(map(games.id, group.rows[:EXAMPLES_OF_A_FAULT])))
            for group in division.standings.faults
            if group.bot == bot.number
        ],
    }


def placings(public: PublicStore, divisions: list[DivisionReport]) -> dict[str, list[Placing]]:
    """Return how each bot stands in each of its divisions, by its real name."""
    by_bot: dict[str, list[Placing]] = {}
    for real, division in zip(public.real_manifest.divisions, divisions, strict=True):
        ranked_by_name = {bot.row.bot: bot for bot in division.ranked}
        table_ids = np.array([table.id for table, _ in division.games.tables])
        for entrant in real.entrants:
            shown_as, left_out = public.visibility.name(entrant.id.name), entrant.left_out
            placing: Placing = {
                "division": real.name,
                "folder": division.folder,
                "version": entrant.id.version,
                "cup_time": None if real.waits_for else real.at,
                "shown_as": shown_as,
                "left_out": without_paths(explain(for_entrant(left_out))) if left_out else None,
                "rating": None,
            }
            if ranked := ranked_by_name.get(shown_as):
                placing["rating"] = _rating(division, ranked)
                placing |= _games(division, ranked, table_ids)
            by_bot.setdefault(entrant.id.name, []).append(placing)
    return by_bot


def save_ratings(database: Database, by_bot: dict[str, list[Placing]]) -> None:
    """Store each playing version's rating, so that it keeps its last one when it is replaced."""
    rows = [
        (name, placing["version"], placing["division"], json.dumps(placing["rating"]))
        for name, bots_placings in by_bot.items()
        for placing in bots_placings
        if placing["rating"]
    ]
    with database.transaction() as connection:
        connection.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?)", rows)


def ratings_of(database: Database, bot: str) -> dict[str, list[tuple[str, Any]]]:
    """Return, for each version of a bot, its divisions with its rating in each."""
    by_version: dict[str, list[tuple[str, Any]]] = {}
    for _, version, division, text in database.query("SELECT * FROM ratings WHERE bot = ?", bot):
        by_version.setdefault(version, []).append((division, json.loads(text)))
    return by_version

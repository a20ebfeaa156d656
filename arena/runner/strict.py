"""A strict run stops at the first fault.

A stored fault stops it too, so that running a command again cannot turn a failure into a success.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.process.system import quote
from arena.records.bots import Bot, BotId
from arena.records.games import BotError, GameRecord, game_id
from arena.records.manifest import Manifest
from arena.runner.dispatch import Finished
from arena.store.reader import ALL_ROUNDS, Store, StoredTable

_TO_GO_ON = "Finished games are kept. To go on, change the bot or leave out --strict."


class StrictStop(BotError):
    """A strict run has met a fault. Its note says how to see the game, and how to go on."""


def stop_at_fault(finished: Finished, out: Path) -> None:
    """Raise StrictStop if one of these games had a fault."""
    for table, records in finished:
        for record in records:
            if record.faults:
                raise _stop(table.key, table.bots, record, out, "this fault")


def stop_at_stored_fault(store: Store) -> None:
    """Raise StrictStop if a bot of the present run is left out, or has a stored fault."""
    if not (manifest := store.last_manifest()):
        return
    for division in manifest.divisions:
        for entrant in division.entrants:
            if problem := entrant.left_out:
                cause = f"{entrant.id.name} cannot play: {problem.cause}"
                raise StrictStop(problem._replace(cause=cause))
    for table in _tables_in_play(store, manifest):
        for rows in store.chunks("fault_kind", table, ALL_ROUNDS):
            for number in (number for number, kind in rows if kind):
                games = store.round(table, number // len(table.bots))
                record = next(game for game in games if game.number == number)
                raise _stop(table.key, table.bots, record, store.folder, "an earlier run's fault")


def _tables_in_play(store: Store, manifest: Manifest) -> Iterator[StoredTable]:
    """Yield the stored tables of the manifest's bots, and those of its tuning's search."""
    searched = {key for key, *_ in manifest.tuning.tables} if manifest.tuning else set()
    for division in manifest.divisions:
        playing = set(division.playing)
        for table in store.tables(division.context):
            if table.key in searched or playing.issuperset(table.bots):
                yield table


def _stop(
    table_key: str, bots: Sequence[Bot | BotId], record: GameRecord, out: Path, reason: str
) -> StrictStop:
    """Return the error that shows a game's first fault."""
    seat, problem, _ = record.faults[0]
    game = game_id(table_key, record.number, len(bots))
    cause = f"{bots[record.seating[seat]].name}, in game {game}: {problem.cause}"
    error = StrictStop(problem._replace(cause=cause))
    error.add_note(
        f"--strict stopped the run at {reason}. {_TO_GO_ON}\nSee: arena replay {quote(out)} {game}"
    )
    return error

"""Any stored game as one self-contained web page."""

from pathlib import Path

from arena.common import held_files
from arena.common.errors import ArenaError
from arena.report.attached_files import Shelf
from arena.report.pages import is_arenas_page, render
from arena.report.replays import ReplaySet
from arena.results.visibility import Visibility
from arena.store.ladder_names import read_new_names
from arena.store.reader import Store, StoredGame


def write_replay(store: Store, stored: StoredGame, file: Path) -> None:
    """Write a game's replay to `file`, with its whole round, so that each seating can be seen."""
    if (
        file.is_file()
        and file.stat().st_size
        and not is_arenas_page(file, "<title>Replay · ", "<style>")
    ):
        raise ArenaError(f"{file} exists, and is not one of arena's replays; choose another name")
    manifest, shelf = store.manifest(), Shelf()
    replays = ReplaySet(shelf)
    records = store.round(stored.table, stored.record.round)
    games = [store.with_attachments(stored._replace(record=record)) for record in records]
    seen = Visibility(manifest, also=stored.table.bots, new_names=read_new_names(store.folder))
    replays.add_round(list(map(seen.game, games)))
    data = {"replays": replays.data(), "blobs": shelf.blobs, "first": stored.id}
    page = render("single.html", league=manifest, name=stored.terms.division, data=data)
    held_files.write(file, page.encode())

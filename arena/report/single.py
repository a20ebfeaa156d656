"""Any stored game as one self-contained web page."""

from pathlib import Path

from arena.records.played import game_id
from arena.report.pages import render
from arena.report.replays import Reel
from arena.store.reader import Store, StoredGame


def write_replay(store: Store, stored: StoredGame, file: Path) -> None:
    """The page holds the whole round, so that the same deal can be seen from the other seats."""
    manifest, seats = store.manifest(), len(stored.table.members)
    first = stored.record.slot // seats * seats
    reel = Reel(manifest.publish_logs)
    for record in store.records(stored.table.id, range(first, first + seats)):
        reel.add(stored._replace(record=record))
    data = {"reel": reel.data(), "first": game_id(stored.table.key, stored.record.slot, seats)}
    page = render("single.html", league=manifest, name=stored.terms.division, data=data)
    file.write_text(page, "utf-8")

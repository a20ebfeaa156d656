"""Any stored game as one self-contained web page."""

from pathlib import Path

from arena.report.pages import render
from arena.report.replays import ReplaySet
from arena.store.reader import Store, StoredGame


def write_replay(store: Store, stored: StoredGame, file: Path) -> None:
    """The page holds the whole round, so that the same deal can be seen from the other seats."""
    manifest = store.manifest()
    replays = ReplaySet(manifest.publish_logs)
    for record in store.round(stored.table, stored.record.round):
        replays.add(stored._replace(record=record))
    data = {"replays": replays.data(), "first": stored.id}
    page = render("single.html", league=manifest, name=stored.terms.division, data=data)
    file.write_text(page, "utf-8")

"""Keeping the report's pages up to date as files, so that no request waits for statistics."""

import json
from collections.abc import Callable
from functools import partial
from io import StringIO
from time import monotonic, sleep

from arena.report.contents import LEAGUE_PAGES, site_of
from arena.report.division import DivisionReport
from arena.report.pages import render
from arena.results.export import write_rows
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults, Row
from arena.server.ladder import Ladder, moment
from arena.server.placings import placings, save_ratings
from arena.store.reader import FINAL, Store

# Only what is under PAGES is served as it is.
PAGES, STANDINGS, PLACINGS, TABLES = "pages", "standings.json", "placings.json", "tables.json"
_REST = 0.3


class Publisher:
    """The standings are written at every change. The other pages take turns in between."""

    def __init__(self, ladder: Ladder, store: Store) -> None:
        self._ladder, self._store = ladder, store
        self._pages: dict[str, Callable[[], str | None]] = {}
        self._written: dict[str, int] = {}  # By page: the edition that it shows.
        self._edition = 0

    def _save(self, name: str, text: str) -> None:
        (path := self._ladder.published / name).parent.mkdir(parents=True, exist_ok=True)
        (draft := self._ladder.published / "draft").write_text(text, "utf-8")
        draft.replace(path)

    def _write(self, page: str) -> None:
        self._written[page] = self._edition
        if text := self._pages[page]():
            self._save(f"{PAGES}/{page}", text)

    def refresh(self) -> None:
        is_final = bool(self._store.fact(FINAL))
        results = LeagueResults(public := PublicStore(self._store))
        share = 1 / len(results.divisions)
        divisions = [DivisionReport(one, share, is_live=True) for one in results.divisions]
        tables = [
            (
                table.key,
                [bot.name for bot in table.bots],
                rounds.stop,
                division.standings.format.spans(table.bots),
            )
            for division in divisions
            for table, rounds in division.games.tables
        ]
        self._save(TABLES, json.dumps(sorted(tables)))
        found = placings(public, divisions)
        save_ratings(self._ladder.database, found)
        self._save(PLACINGS, json.dumps(found))
        write_rows(text := StringIO(), Row._fields, results.rows, "json")
        self._save(STANDINGS, text.getvalue())

        site, closes = site_of(results, divisions), moment(self._ladder.deadline())
        site |= {"live": True, "final": is_final and not site["partial"], "closes": closes}
        self._edition += 1
        self._pages = {
            f"report/{name}": partial(render, name, **site, root="../") for name in LEAGUE_PAGES
        }
        for one in divisions:
            self._pages |= {
                f"report/{one.folder}/{name}": make for name, make in one.pages(site).items()
            }
        for page in self._pages:  # First, so that no link of the standings leads nowhere.
            is_due = (
                page.endswith("ratings.svg")
                and not (self._ladder.published / PAGES / page).exists()
            )
            if is_due or page not in self._written:
                self._write(page)
        self._save(f"{PAGES}/index.html", render("index.html", **site, root=""))
        for page in self._written.keys() - self._pages.keys():
            (self._ladder.published / PAGES / page).unlink(missing_ok=True)
            del self._written[page]

    def catch_up(self, seconds: float) -> None:
        """Write the oldest pages."""
        deadline = monotonic() + seconds
        for page in sorted(self._written, key=self._written.__getitem__):
            if self._written[page] < self._edition and monotonic() < deadline:
                self._write(page)


def publish_for_ever(ladder: Ladder) -> None:
    with Store(ladder.out) as store:
        publisher, shown = Publisher(ladder, store), None
        while True:
            started = monotonic()
            if (state := (store.fact("change"), ladder.deadline())) != shown:
                publisher.refresh()
                shown = state
            publisher.catch_up(_REST)
            sleep(max(_REST, min(2, (monotonic() - started) / 2)))  # The games need the cores too.

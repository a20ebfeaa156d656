"""The publisher is the helper process that keeps the report's pages up to date as files.

The site serves those files, so no request waits for statistics.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from io import StringIO
from time import monotonic, sleep, time
from typing import NamedTuple
from warnings import warn

from arena.common.errors import ArenaError
from arena.formats.base import Span
from arena.report.contents import LEAGUE_PAGES, site_of
from arena.report.division import DivisionReport
from arena.report.pages import render
from arena.results.export import write_rows
from arena.results.outcomes import finals_begun
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults, Row
from arena.server.ladder import Ladder, local_time
from arena.server.placings import placings, save_ratings
from arena.server.signup import house_bots, takes_signups
from arena.server.status import explain_trouble
from arena.store.reader import Store

# These are the names in a ladder's `published` folder.
PAGES = "pages"  # The folder of pages and plots, which anybody may fetch.
STANDINGS = "standings.json"  # The answer to /api/standings.
PLACINGS = "placings.json"  # Each bot's placings under its real name, which are private.
TABLES = "tables.json"  # A list of PublishedTable, in order of key.

_CATCH_UP_SECONDS = 0.3
_SHORTEST_REST_SECONDS = 0.3
_LONGEST_REST_SECONDS = 3
_REST_TO_WORK_RATIO = 3  # A rest is this many times as long as the last edition took.
_SECONDS_AFTER_TROUBLE = 2


class PublishedTable(NamedTuple):
    """A published table tells the site which of a table's stored games count."""

    key: str
    bots: list[str]  # The bots' public names.
    rounds: int  # The number of rounds that count, from the first.
    spans: Sequence[Span]  # The rounds that belong to each stage of an event.


def _counted_tables(divisions: list[DivisionReport]) -> list[PublishedTable]:
    """Return the tables whose games count in any division, in order of key."""
    return sorted(
        PublishedTable(
            key=table.key,
            bots=[bot.name for bot in table.bots],
            rounds=rounds.stop,
            spans=division.standings.format.spans(table.bots),
        )
        for division in divisions
        for table, rounds in division.games.tables
    )


class Publisher:
    """A publisher writes the standings at every change, and the other pages as time allows.

    Each reading of the results is an edition, and editions are numbered.
    """

    def __init__(self, ladder: Ladder, store: Store) -> None:
        self._ladder = ladder
        self._store = store
        self._edition = 0
        # The function that makes each page of this edition. It gives None for an empty plot.
        self._makers: dict[str, Callable[[], str | None]] = {}
        self._edition_shown: dict[str, int] = {}  # The edition that each page's file shows.
        self._published_state: object = None

    def publish_if_changed(self) -> None:
        """Publish an edition if the results or the deadline have changed, or it has passed."""
        deadline = self._ladder.deadline()
        state = (
            self._store.fact("change"),
            deadline,
            time() > deadline,
            takes_signups(self._ladder),
            self._ladder.new_names(),
        )
        if state != self._published_state:
            self.publish_edition()
            self._published_state = state

    def publish_edition(self) -> None:
        """Read the results, and write the site's data, the standings and any page that is new."""
        public = PublicStore(self._store)
        results = LeagueResults(public)
        share = 1 / len(results.divisions)
        divisions = [
            DivisionReport(standings, share, is_live=True) for standings in results.divisions
        ]
        self._save_data(public, results, divisions)

        site = site_of(results, divisions)
        closes = local_time(self._ladder.deadline())
        site |= {"live": True, "closes": closes, "may_sign_up": takes_signups(self._ladder)}
        site["house_bots"] = house_bots(self._ladder, public.visibility)
        self._edition += 1
        self._makers = {
            f"report/{name}": partial(render, name, **site, root="../") for name in LEAGUE_PAGES
        }
        for division in divisions:
            for name, make in division.pages(site).items():
                self._makers[f"report/{division.folder}/{name}"] = make
        self._write_new_pages()  # These come first, so that no link in the standings is dead.
        finals = [
            divisions[results.divisions.index(final)] for final in finals_begun(results.divisions)
        ]
        self._save(f"{PAGES}/index.html", render("index.html", **site, finals=finals, root=""))
        self._delete_old_pages()

    def catch_up(self, seconds: float) -> None:
        """Spend about `seconds` on rewriting the pages that are out of date, oldest first."""
        deadline = monotonic() + seconds
        for page in sorted(self._edition_shown, key=self._edition_shown.__getitem__):
            if self._edition_shown[page] < self._edition and monotonic() < deadline:
                self._write_page(page)

    def _save_data(
        self, public: PublicStore, results: LeagueResults, divisions: list[DivisionReport]
    ) -> None:
        """Save what the site needs for the API, and for entrants' and organisers' pages."""
        self._save(TABLES, json.dumps(_counted_tables(divisions)))
        placings_by_bot = placings(public, divisions)
        save_ratings(self._ladder.database, placings_by_bot)
        self._save(PLACINGS, json.dumps(placings_by_bot))
        standings = StringIO()
        write_rows(standings, Row._fields, results.rows, "json")
        self._save(STANDINGS, standings.getvalue())

    def _write_new_pages(self) -> None:
        """Write the pages that no earlier edition had, and any plot of ratings that was empty."""
        folder = self._ladder.published / PAGES
        for page in self._makers:
            is_missing_plot = page.endswith("ratings.svg") and not (folder / page).exists()
            if is_missing_plot or page not in self._edition_shown:
                self._write_page(page)

    def _delete_old_pages(self) -> None:
        """Delete the pages that this edition does not have, such as a removed bot's."""
        for page in self._edition_shown.keys() - self._makers.keys():
            (self._ladder.published / PAGES / page).unlink(missing_ok=True)
            del self._edition_shown[page]

    def _write_page(self, page: str) -> None:
        if text := self._makers[page]():
            self._save(f"{PAGES}/{page}", text)
        self._edition_shown[page] = self._edition

    def _save(self, name: str, text: str) -> None:
        """Replace a published file in one step, so that the site never reads half of it."""
        path = self._ladder.published / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._ladder.published / "draft"
        draft.write_text(text, "utf-8")
        draft.replace(path)


def publish_for_ever(ladder: Ladder) -> None:
    """Publish a new edition whenever the last one is out of date.

    If a later edition cannot be written, as on a full disk, the last one stays until it can.
    """
    with Store(ladder.out) as store:
        publisher = Publisher(ladder, store)
        while True:
            started, edition_seconds = monotonic(), 0.0
            try:
                publisher.publish_if_changed()
                edition_seconds = monotonic() - started
                publisher.catch_up(_CATCH_UP_SECONDS)
            except (ArenaError, OSError) as error:
                if not (ladder.published / PAGES / "index.html").exists():
                    raise
                trouble = explain_trouble(error)
                warn(f"the pages cannot be brought up to date for now: {trouble}", stacklevel=1)
                sleep(_SECONDS_AFTER_TROUBLE)
            # The games and the site need the cores too, and a large league's edition is slow.
            rest = max((monotonic() - started) / 2, _REST_TO_WORK_RATIO * edition_seconds)
            sleep(max(_SHORTEST_REST_SECONDS, min(_LONGEST_REST_SECONDS, rest)))

"""Writing every file of a report into a draft folder."""

import shutil
from datetime import datetime
from pathlib import Path
from typing import Any

from arena.records.tuning import TUNED_FILE
from arena.report.division import DivisionReport
from arena.report.downloads import write_downloads
from arena.report.pages import STATIC, render
from arena.report.plotter import plotting_meanwhile
from arena.results.fairness import difference
from arena.results.findings import findings_of
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults

LEAGUE_PAGES = ("balance.html", "settings.html")
# An author is waiting for a test's report, so it gets only this share of a league's replays.
_SHARE_OF_A_TEST = 0.2


def site_of(results: LeagueResults, divisions: list[DivisionReport]) -> dict[str, Any]:
    """Return the values that every page's template is given."""
    by_game: dict[str, list[DivisionReport]] = {}
    for division in divisions:
        by_game.setdefault(division.division.terms.game.name, []).append(division)
    study = findings_of(results) if results.manifest.study else []
    return {
        "league": results.manifest,
        "finality": results.finality,
        "keeps": results.store.history().keeps,
        "local_time": lambda seconds: datetime.fromtimestamp(seconds).astimezone(),
        "divisions": divisions,
        "by_game": by_game,
        "study": {finding.terms.division: finding for finding in study},
        "difference": difference,
        "partial": any(standings.is_partial for standings in results.divisions),
        "sandboxed": {used for division in divisions for used in division.games.sandboxed},
        "written": datetime.now().astimezone(),
    }


def write_contents(results: LeagueResults, index: Path, pages: Path) -> None:
    """Write the first page to `index`, and all that it links to into the folder `pages`."""
    results = LeagueResults(PublicStore(results.store))
    share = 1 / len(results.divisions)
    if results.divisions[0].format.subject:
        share *= _SHARE_OF_A_TEST
    divisions = [DivisionReport(standings, share) for standings in results.divisions]
    with plotting_meanwhile(divisions):
        for division in divisions:
            division.write_replays(pages)
        site = site_of(results, divisions) | {"games_files": write_downloads(divisions, pages)}
    for division in divisions:
        division.write_pages(pages, **site)
    first_page = "balance.html" if results.manifest.is_balance else "index.html"
    index.write_text(render(first_page, **site, root=""), "utf-8", newline="")
    if tuning := results.manifest.tuning:
        from arena.report.plots import path_plot  # It loads matplotlib.

        for axis in tuning.plotted:
            (pages / f"parameter-{axis + 1}.svg").write_text(
                path_plot(tuning, axis), "utf-8", newline=""
            )
        (pages / TUNED_FILE).write_text(tuning.best_as_file, "utf-8", newline="")
    for name in LEAGUE_PAGES:
        (pages / name).write_text(render(name, **site, root="../"), "utf-8", newline="")
    for file in STATIC.iterdir():
        shutil.copyfile(file, pages / file.name)

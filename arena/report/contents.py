"""The files of a report."""

import shutil
from datetime import datetime
from pathlib import Path
from typing import Any

from arena.report.division import DivisionReport
from arena.report.downloads import write_downloads
from arena.report.pages import STATIC, render
from arena.report.plots import path_plot
from arena.results.fairness import difference
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults

LEAGUE_PAGES = ("balance.html", "settings.html")
_SHARE_OF_A_TEST = 0.2  # Of a league's replays. An author is waiting for this report.


def site_of(results: LeagueResults, divisions: list[DivisionReport]) -> dict[str, Any]:
    """What every page is told."""
    by_game: dict[str, list[DivisionReport]] = {}
    for division in divisions:
        by_game.setdefault(division.division.terms.game.name, []).append(division)
    return {
        "league": results.manifest,
        "divisions": divisions,
        "by_game": by_game,
        "difference": difference,
        "partial": any(standings.is_partial for standings in results.divisions),
        "sandboxed": {used for division in divisions for used in division.games.sandboxed},
        "written": datetime.now().astimezone(),
    }


def write_contents(results: LeagueResults, index: Path, pages: Path) -> None:
    results, share = LeagueResults(PublicStore(results.store)), 1 / len(results.divisions)
    share *= _SHARE_OF_A_TEST if results.divisions[0].format.subject else 1
    divisions = [DivisionReport(one, share) for one in results.divisions]
    site = site_of(results, divisions) | {"games_files": write_downloads(divisions, pages)}
    for division in divisions:
        division.write(pages, **site)
    index.write_text(render("index.html", **site, root=""), "utf-8")
    if tuning := results.manifest.tuning:
        for axis in range(len(tuning.parameters)):
            (pages / f"parameter-{axis + 1}.svg").write_text(path_plot(tuning, axis), "utf-8")
    for name in LEAGUE_PAGES:
        (pages / name).write_text(render(name, **site, root="../"), "utf-8")
    for file in STATIC.iterdir():
        shutil.copyfile(file, pages / file.name)

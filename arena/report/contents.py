"""The files of a report."""

import shutil
from datetime import datetime
from pathlib import Path

from arena.report.division import DivisionReport
from arena.report.downloads import write_downloads
from arena.report.pages import STATIC, render
from arena.results.fairness import difference
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults


def write_contents(results: LeagueResults, index: Path, pages: Path) -> None:
    results, share = LeagueResults(PublicStore(results.store)), 1 / len(results.divisions)
    divisions = [DivisionReport(one, share) for one in results.divisions]
    site = {
        "league": results.manifest,
        "divisions": divisions,
        "partial": any(standings.is_partial for standings in results.divisions),
        "sandboxed": {used for division in divisions for used in division.games.sandboxed},
        "written": datetime.now().astimezone(),
        "games_files": write_downloads(divisions, pages),
    }
    by_game: dict[str, list[DivisionReport]] = {}
    for division in divisions:
        division.write(pages, **site)
        by_game.setdefault(division.division.terms.game.name, []).append(division)
    index.write_text(render("index.html", **site, root=""), "utf-8")
    for name in ("balance.html", "settings.html"):
        page = render(name, **site, root="../", by_game=by_game, difference=difference)
        (pages / name).write_text(page, "utf-8")
    for file in STATIC.iterdir():
        shutil.copyfile(file, pages / file.name)

"""The files of a report."""

import shutil
from pathlib import Path

from arena.report.division import DivisionReport
from arena.report.pages import STATIC, render
from arena.results.export import write_rows
from arena.results.pairs import Pair
from arena.results.standings import LeagueResults, Row


def write_contents(results: LeagueResults, index: Path, pages: Path) -> None:
    manifest = results.manifest
    share = 1 / len(results.divisions)
    divisions = [DivisionReport(one, manifest.publish_logs, share) for one in results.divisions]
    sandboxed = {used for division in divisions for used in division.games.sandboxed}
    site = {
        "league": manifest,
        "divisions": divisions,
        "partial": any(standings.is_partial for standings in results.divisions),
        "sandboxed": "no games"
        if not sandboxed
        else "mixed"
        if len(sandboxed) > 1
        else True in sandboxed,
    }
    for division in divisions:
        division.write(pages, **site)
    by_game: dict[str, list[DivisionReport]] = {}
    for division in divisions:
        by_game.setdefault(division.division.terms.game.name, []).append(division)
    index.write_text(render("index.html", **site, root=""), "utf-8")
    for name in ("balance.html", "settings.html"):
        (pages / name).write_text(render(name, **site, root="../", by_game=by_game), "utf-8")
    for file in STATIC.iterdir():
        shutil.copyfile(file, pages / file.name)
    rows = [row for division in divisions for row in division.rows]
    pairs = [pair for division in divisions for pair in division.pairs.values()]
    for name, columns, table in (
        ("standings.csv", Row._fields, rows),
        ("standings.json", Row._fields, rows),
        ("pairs.csv", Pair._fields, pairs),
    ):
        with (pages / name).open("w", encoding="utf-8", newline="") as download:
            write_rows(download, columns, table, name.partition(".")[2])

"""Commands for a class: from the course site's download to grades and feedback."""

import sys
from pathlib import Path

import click

from arena.cli.options import PATH
from arena.cli.output import BOT_FAILED, complain, show


@click.command("import")
@click.argument("download", type=PATH)
@click.option("--to", "league", type=PATH, required=True, metavar="FILE", help="The league file.")
@click.option("--game", metavar="GAME", help="The game, where the league has several.")
def import_class(download: Path, league: Path, game: str | None) -> None:
    """Enter a course site's download, as a zip or a folder."""
    import shlex

    from arena.cli.verdicts import warn_if_frozen
    from arena.commands.import_class import import_class
    from arena.common.text import one_line

    game, entries, strays = import_class(download, league, game)
    entered = [entry for entry in entries if entry.status]
    not_entered = [entry for entry in entries if not entry.status]
    for heading, group in ((f"Entered for {game}", entered), ("Not entered", not_entered)):
        if group:
            show(f"{heading} ({len(group)}):")
        for name, status, detail, notes in group:
            show(one_line(f"  {name}: {detail}{f' ({status})' if status else ''}"))
            for note in notes:
                show(one_line(f"    {note}"))
    if strays:
        show("\n  ".join([f"Files that are nobody's ({len(strays)}):", *map(one_line, strays)]))
    if not entered:
        sys.exit(BOT_FAILED)
    warn_if_frozen(league)
    show(f"Next: arena run {shlex.quote(str(league))}")


@click.command()
@click.argument("out", type=PATH)
@click.option(
    "--format", "form", type=click.Choice(["table", "csv", "excel", "json"]), default="table"
)
def grades(out: Path, form: str) -> None:
    """Print a row for each person."""
    import shlex

    from arena.cli import tables
    from arena.commands.stale import command_that_plays
    from arena.results.export import write_rows
    from arena.results.finality import describe_finality
    from arena.results.grades import grades_of
    from arena.results.standings import LeagueResults
    from arena.store.reader import Store

    with Store(out) as store:
        results = LeagueResults(store)
        columns, rows = grades_of(results)
        if form == "table":
            tables.show_grades(results, columns, rows)
        else:
            write_rows(sys.stdout, columns, rows, form)
        tables.show_warnings(results)
        tables.warn_if_stale(store)
        is_partial = any(standings.is_partial for standings in results.divisions)
        if is_partial and not results.finality.is_frozen:
            command = command_that_plays(store)
            complain(f"warning: these grades are partial; {command} plays the missing games")
        how = f"arena freeze {shlex.quote(str(out))}"
        finality = describe_finality(results.finality, "grades")
        complain(finality or f"These grades are not final until they are frozen: {how}")


@click.command()
@click.argument("out", type=PATH)
@click.argument("folder", metavar="DIR", type=PATH)
def feedback(out: Path, folder: Path) -> None:
    """Write a page for each person, to hand back."""
    from arena.cli.tables import warn_if_stale
    from arena.common.text import counted, one_line
    from arena.report.feedback import other_pages, write_feedback
    from arena.store.reader import Store

    with Store(out) as store:
        pages = write_feedback(store, folder)
        warn_if_stale(store)
    if others := other_pages(folder, pages):
        names = "".join(f"\n  {one_line(page.name)}" for page in others)
        complain(
            f"warning: {folder} also has {counted(len(others), 'older page')}, whose name or id is"
            f" not in these results. Check before you send any of them:{names}"
        )
    show(f"Wrote {counted(len(pages), 'page')} in {folder}. Each is for its person alone.")


COMMANDS = (import_class, grades, feedback)

"""Commands for a class: from the course site's download to grades and feedback."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import PATH
from arena.cli.output import BOT_FAILED, complain, show

if TYPE_CHECKING:
    from arena.store.reader import Store

SITES = ("moodle", "canvas")  # These take marks and feedback back.


@click.command("import")
@click.argument("download", type=PATH)
@click.option("--to", "league", type=PATH, required=True, metavar="FILE", help="The league file.")
@click.option("--game", metavar="GAME", help="The game, where the league has several.")
def import_class(download: Path, league: Path, game: str | None) -> None:
    """Enter a course site's download, as a zip or a folder."""
    from arena.cli.verdicts import warn_if_frozen
    from arena.commands.import_class import import_class
    from arena.common.text import one_line
    from arena.process.system import quote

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
    show(f"Next: arena run {quote(league)}")


@click.command()
@click.argument("out", type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "excel", "json", *SITES]),
    default="table",
    help="moodle and canvas print the roster's own file, with the marks filled in.",
)
@click.option("--column", metavar="NAME", help="The roster's column for the marks.")
@click.option("--division", metavar="NAME", help="Print only this division's grades.")
def grades(out: Path, form: str, column: str | None, division: str | None) -> None:
    """Print a row for each person."""
    from arena.cli import tables
    from arena.commands.gradebook import check_division, filled_gradebook
    from arena.commands.stale import command_that_plays, mark_warning
    from arena.process.system import quote
    from arena.results.export import write_rows
    from arena.results.finality import describe_finality
    from arena.results.grades import grades_of
    from arena.results.standings import LeagueResults
    from arena.store.reader import Store

    if column is not None and form not in SITES:
        raise click.UsageError("--column needs --format moodle or --format canvas")
    with Store(out) as store:
        results = LeagueResults(store)
        if division is not None:
            check_division(division, results.manifest)
        if warning := mark_warning(store):
            _warn(warning)
        if form in SITES:
            text = filled_gradebook(results, form, _warn, column=column, division=division)
            click.echo(text.encode(), nl=False)  # As bytes, it keeps its line ends and encoding.
        elif form == "table":
            tables.show_grades(results, *grades_of(results, division=division))
        else:
            write_rows(sys.stdout, *grades_of(results, division=division), form)
        tables.show_warnings(results)
        tables.warn_if_stale(store)
        is_partial = any(standings.is_partial for standings in results.divisions)
        if is_partial and not results.finality.is_frozen:
            _warn(f"these grades are partial; {command_that_plays(store)} plays the missing games")
        how = f"arena freeze {quote(out)}"
        finality = describe_finality(results.finality, "grades")
        complain(finality or f"These grades are not final until they are frozen: {how}")


def _warn(text: str) -> None:
    complain(f"warning: {text}")


@click.command()
@click.argument("out", type=PATH)
@click.argument("target", metavar="DIR", type=PATH)
@click.option(
    "--for",
    "site",
    type=click.Choice(SITES),
    help="Write a zip for this site's bulk upload. Name FILE.zip in place of DIR.",
)
def feedback(out: Path, target: Path, site: str | None) -> None:
    """Write a page for each person, to hand back."""
    from arena.cli.tables import warn_if_stale
    from arena.store.reader import Store

    with Store(out) as store:
        summary = _write_zip(store, target, site) if site else _write_folder(store, target)
        warn_if_stale(store)
    show(summary)


def _write_folder(store: "Store", folder: Path) -> str:
    """Write the feedback pages into a folder, and return a line that says so."""
    from arena.common.text import counted, one_line
    from arena.report.feedback import other_pages, write_feedback

    pages = write_feedback(store, folder)
    if others := other_pages(folder, pages):
        names = "".join(f"\n  {one_line(page.name)}" for page in others)
        _warn(
            f"{folder} also has {counted(len(others), 'older page')}, whose name or id is"
            f" not in these results. Check before you send any of them:{names}"
        )
    return f"Wrote {counted(len(pages), 'page')} in {folder}. Each is for its person alone."


def _write_zip(store: "Store", file: Path, site: str) -> str:
    """Write the feedback pages into a zip for a site, and return a line that says so."""
    from arena.common.text import counted, one_line
    from arena.report.feedback_zip import write_feedback_zip

    people, unreached = write_feedback_zip(store, file, site)
    if unreached:
        lack = "no participant's number" if site == "moodle" else "no file that they handed in"
        names = "".join(f"\n  {one_line(person.name)}" for person in unreached)
        _warn(
            f"{site.title()} will pass over the pages of these people, since arena knows {lack}."
            f" Take them from the zip, and send them yourself:{names}"
        )
    return f"Wrote {counted(len(people), 'page')} in {file}, to upload to {site.title()}."


COMMANDS = (import_class, grades, feedback)

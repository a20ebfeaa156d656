"""`arena grades --format moodle` and `canvas` fill in a course site's own gradebook."""

from collections.abc import Callable

from arena.common.errors import ArenaError
from arena.common.text import listed, unknown
from arena.records.manifest import Manifest, RosterFile
from arena.results.gradebook import Gradebook
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.runner.inputs import stored_inputs


def check_division(name: str, manifest: Manifest) -> None:
    """Raise ArenaError if `--division` names none of the league's."""
    names = [division.name for division in manifest.divisions]
    if name not in names:
        raise ArenaError(f"--division: {unknown('division', name, names)}")


def filled_gradebook(
    results: LeagueResults,
    site: str,
    warn: Callable[[str], None],
    *,
    column: str | None,
    division: str | None,
) -> str:
    """Return the roster's text with a division's marks in `column`, or in the site's usual one."""
    manifest = results.manifest
    if not manifest.mark:
        raise ArenaError(
            "these results have no marks; give the league a key such as `mark: 100 * score`, and"
            " run it again, which plays no game"
        )
    if division is None and len(manifest.divisions) > 1:
        names = listed([repr(division.name) for division in manifest.divisions], "or")
        raise ArenaError(f"a gradebook has one mark for each person; name --division {names}")
    gradebook = Gradebook(_latest_roster(results, warn), site, column)
    columns, rows = grades_of(results, division=division)
    grades = [dict(zip(columns, row, strict=True)) for row in rows]
    marks = {(row["name"], row["id"]): row["mark"] for row in grades if row["mark"] is not None}
    for warning in gradebook.warnings(marks):
        warn(warning)
    return gradebook.with_marks(marks)


def _latest_roster(results: LeagueResults, warn: Callable[[str], None]) -> RosterFile:
    """Return the roster as it is now, or else as the last run read it.

    A site takes back every cell, so an old export would undo the grades that were given since.
    """
    if not (stored := results.manifest.roster):
        raise ArenaError(
            "this league has no `roster`; name Moodle's grading worksheet or Canvas's export of the"
            " gradebook there, and run it again, which plays no game"
        )
    cause = f"{stored.name} was not found"
    try:
        inputs = stored_inputs(results.store)
        if inputs and (roster := inputs.read_roster()) and roster.file:
            return roster.file
    except ArenaError as error:
        cause = str(error)
    warn(f"{cause}. So this is the roster as the last run read it")
    return stored

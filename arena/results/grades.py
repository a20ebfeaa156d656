"""The grades have a row for each person in each division that they are, or should be, in."""

from typing import Any

from arena.records.manifest import Division, Manifest, Person
from arena.results.pairs import pairs_of
from arena.results.refused_uploads import people_with_refusals
from arena.results.standings import LeagueResults, Row, Standings

COLUMNS = ("name", "id", "alias", "division", "rank", "elo", "score", "games", "faults", "problem")
NO_BOT = "no bot was handed in"


def bot_of(person: Person, division: Division) -> str | None:
    """Return the name of a person's bot in a division, or None if they have none there."""
    names = {entrant.id.name for entrant in division.entrants}
    return next((bot for bot in person.bots if bot in names), None)


def divisions_of(person: Person, manifest: Manifest) -> list[tuple[int, str | None]]:
    """Return the number of each division that a person is graded in, with their bot there.

    Nobody is expected in a division that takes qualifiers. Everybody is expected in the others if
    the league takes submissions.
    """
    graded = []
    for number, division in enumerate(manifest.divisions):
        bot = bot_of(person, division)
        if bot or not division.sources:
            graded.append((number, bot))
    if manifest.takes_submissions:
        return graded
    return [(number, bot) for number, bot in graded if bot] or graded[:1]


def hand_in_problem(person: Person, division: Division, bot: str | None) -> str:
    """Say why a person's latest work does not play in a division, or nothing if it does."""
    problem = dict(person.problems).get(division.terms.game.name)
    if not bot:
        return f"not entered: {problem}" if problem else NO_BOT
    return f"an earlier bot played, since the latest was not entered: {problem}" if problem else ""


class _DivisionGrades:
    """This makes the rows of the grades for one division."""

    def __init__(self, standings: Standings) -> None:
        self._standings = standings
        self._rows = {row.bot: row for row in standings.rows}
        pairs = pairs_of(standings).values() if standings.format.references else ()
        self._pairs = {(pair.bot, pair.opponent): pair for pair in pairs}

    def grade(self, person: Person, bot: str | None) -> dict[str, Any]:
        """Return a person's row by column, without the roster's own columns."""
        standings, division = self._standings, self._standings.division
        row = self._rows[bot] if bot else Row(division.name, rank=None, bot="")
        about_person = dict(person.problems).get("")  # A problem that names no game holds for all.
        problems = (about_person, hand_in_problem(person, division, bot), row.problem)
        grade: dict[str, Any] = {
            "name": person.name,
            "id": person.id,
            "alias": person.alias,
            "division": division.name,
            "rank": row.rank,
            "elo": row.elo,
            "score": row.score,
            "games": row.games,
            "faults": row.faults,
            "problem": "; ".join(filter(None, problems)),
        }
        if standings.games.points is not None:
            grade["points"] = None if row.points is None else round(row.points, 6)
        for reference in standings.format.references:
            pair = self._pairs.get((row.bot, reference))
            grade[f"vs {reference}"] = standings.measure.result_in(pair) if pair else None
        return grade


def grades_of(results: LeagueResults) -> tuple[list[str], list[list[Any]]]:
    """Return the columns and the rows of the grades. The roster's own columns come last."""
    divisions = list(map(_DivisionGrades, results.divisions))
    grades = [
        (person, divisions[number].grade(person, bot))
        for person in people_with_refusals(results.store)
        for number, bot in divisions_of(person, results.manifest)
    ]
    arenas_columns = dict.fromkeys([*COLUMNS, *(column for _, grade in grades for column in grade)])
    for person, grade in grades:
        for heading, cell in person.columns:
            while heading in arenas_columns or heading in grade:
                heading += " (roster)"
            grade[heading] = cell
    columns = list(arenas_columns | {column: None for _, grade in grades for column in grade})
    return columns, [[grade.get(column) for column in columns] for _, grade in grades]

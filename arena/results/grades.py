"""A row for each person in each division that they are, or should be, in."""

from collections.abc import Iterator
from typing import Any

from arena.records.manifest import Division, Manifest, Person
from arena.results.pairs import pairs_of
from arena.results.standings import LeagueResults, Row, Standings
from arena.results.visibility import people_in

COLUMNS = ("name", "id", "alias", "division", "rank", "elo", "score", "games", "faults", "problem")
NO_BOT = "no bot was handed in"


def bot_of(person: Person, division: Division) -> str | None:
    names = {entrant.id.name for entrant in division.entrants}
    return next((bot for bot in person.bots if bot in names), None)


def divisions_of(person: Person, manifest: Manifest) -> list[tuple[int, str | None]]:
    """By number, each with the person's bot in it."""
    bots = list(enumerate(bot_of(person, division) for division in manifest.divisions))
    bots = [(number, bot) for number, bot in bots if bot or not manifest.divisions[number].sources]
    return bots if manifest.takes_submissions else [one for one in bots if one[1]] or bots[:1]


def hand_in_problem(person: Person, division: Division, bot: str | None) -> str:
    problem = dict(person.problems).get(division.terms.game.name)
    if bot:
        return (
            f"an earlier bot played, since the latest was not entered: {problem}" if problem else ""
        )
    return f"not entered: {problem}" if problem else NO_BOT


class _DivisionGrades:
    def __init__(self, standings: Standings) -> None:
        self._standings = standings
        self._rows = {row.bot: row for row in standings.rows}
        self._numbers = {name: number for number, name in enumerate(standings.games.names)}
        self._pairs = pairs_of(standings) if standings.format.references else {}

    def row(self, person: Person, bot: str | None) -> dict[str, Any]:
        standings, division = self._standings, self._standings.division
        row = self._rows[bot] if bot else Row(division.name, None, "")
        problem = "; ".join(filter(None, (hand_in_problem(person, division, bot), row.problem)))
        figures = (row.rank, row.elo, row.score, row.games, row.faults, problem)
        found = dict(
            zip(
                COLUMNS,
                (person.name, person.id, person.alias, division.name, *figures),
                strict=True,
            )
        )
        if standings.games.points is not None:
            found["points"] = row.points and round(row.points, 6)
        return found | dict(self._against(bot))

    def _against(self, bot: str | None) -> Iterator[tuple[str, float | None]]:
        for name in self._standings.format.references:
            pair = self._pairs.get((self._numbers.get(bot or "", -1), self._numbers.get(name, -1)))
            yield f"vs {name}", pair and (pair.points if self._standings.by_points else pair.score)


def grades_of(results: LeagueResults) -> tuple[list[str], list[list[Any]]]:
    """The columns, and the rows."""
    divisions = list(map(_DivisionGrades, results.divisions))
    rows = [
        (divisions[number].row(person, bot), person)
        for person in people_in(results.manifest)
        for number, bot in divisions_of(person, results.manifest)
    ]
    own = dict.fromkeys([*COLUMNS, *(column for row, _ in rows for column in row)])
    for row, person in rows:
        for heading, cell in person.columns:
            while heading in own or heading in row:
                heading += " (roster)"
            row[heading] = cell
    columns = list(dict.fromkeys([*own, *(column for row, _ in rows for column in row)]))
    return columns, [[row.get(column) for column in columns] for row, _ in rows]

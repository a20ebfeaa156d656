"""The grades have a row for each person in each division that they are, or should be, in."""

from typing import Any

from arena.config.grade_columns import FIRST, last_columns, roster_cells
from arena.records.manifest import Division, Manifest, Person
from arena.results.marks import marks_of
from arena.results.pairs import pairs_of
from arena.results.refused_uploads import REMOVED, TAKEN_OUT, people_with_refusals
from arena.results.standings import LeagueResults, Row, Standings
from arena.results.visibility import people_in
from arena.store.ladder_names import read_new_names

NO_BOT = "no bot was handed in"
_MISSED_CUP = "no bot was entered by the time of this cup"
UNTOUCHED = "the untouched template was handed in"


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
    if not bot and division.is_drawn_cup and person.bots:
        return _MISSED_CUP
    if not bot:
        return f"not entered: {problem}" if problem else NO_BOT
    if not problem or problem in (REMOVED, TAKEN_OUT):  # Those leave a cup's result as it was.
        return ""
    return f"an earlier bot played, since the latest was not entered: {problem}"


def same_code(manifest: Manifest) -> dict[tuple[str, str], list[str]]:
    """Return each set of people's bots with the same code, by game and hash. No template counts."""
    owned = {bot for person in people_in(manifest) for bot in person.bots}
    copies: dict[tuple[str, str], dict[str, None]] = {}
    for division in manifest.divisions:
        for entrant in division.entrants:
            if entrant.code and not entrant.is_template and entrant.id.name in owned:
                key = division.terms.game.name, entrant.code
                copies.setdefault(key, {})[entrant.id.name] = None
    return {key: list(names) for key, names in copies.items() if len(names) > 1}


class _DivisionGrades:
    """This makes the rows of the grades for one division."""

    def __init__(self, standings: Standings, copies: dict[tuple[str, str], list[str]]) -> None:
        self._standings = standings
        self._copies = copies
        self._entrants = {entrant.id.name: entrant for entrant in standings.division.entrants}
        self._rows = {row.bot: row for row in standings.rows}
        pairs = pairs_of(standings).values() if standings.format.references else ()
        self._pairs = {(pair.bot, pair.opponent): pair for pair in pairs}

    def results(self, person: Person, bot: str | None) -> dict[str, Any]:
        """Return the cells of a person's row that come before the roster's, by column."""
        standings, division = self._standings, self._standings.division
        row = self._rows[bot] if bot else Row(division.name, rank=None, bot="")
        about_person = dict(person.problems).get("")  # A problem that names no game holds for all.
        untouched = UNTOUCHED if bot and self._entrants[bot].is_template else ""
        problems = (about_person, hand_in_problem(person, division, bot), untouched, row.problem)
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

    def last_cells(self, person: Person, bot: str | None) -> dict[str, Any]:
        """Return the cells that come after the roster's. The mark is filled in later."""
        game = self._standings.division.terms.game.name
        alike = []
        if bot and not (entrant := self._entrants[bot]).is_template:
            alike = self._copies.get((game, entrant.code), [])
        return {
            "group": person.group,
            "late": game in person.late,
            "mark": None,
            "same_as": "; ".join(name for name in alike if name not in person.bots),
        }

    def fill_marks(self, expression: str, rows: list[tuple[str | None, dict[str, Any]]]) -> None:
        """Give each bot's row its mark, or else add to its problem why it has none."""
        played = []
        for bot, grade in rows:
            if not bot or self._entrants[bot].left_out:
                grade["mark"] = 0.0
            elif grade["games"]:
                played.append(grade)
            else:
                _withhold_mark(grade, "none of the bot's games counts yet")
        for grade, mark in zip(played, marks_of(expression, played), strict=True):
            if isinstance(mark, str):
                _withhold_mark(grade, mark)
            else:
                grade["mark"] = mark


def _withhold_mark(grade: dict[str, Any], reason: str) -> None:
    grade["problem"] = "; ".join(filter(None, (grade["problem"], f"no mark: {reason}")))


def _rename(grade: dict[str, Any], person: Person, new_names: dict[str, str]) -> None:
    """Put into a person's row the names that a ladder's organisers have given to entrants."""
    stored = (person.name, *(() if person.group else person.bots))
    grade["name"] = next(filter(None, map(new_names.get, stored)), person.name)
    if alike := grade.get("same_as"):
        grade["same_as"] = "; ".join(new_names.get(bot, bot) for bot in alike.split("; "))


def grades_of(
    results: LeagueResults, *, division: str | None = None, with_copies: bool = True
) -> tuple[list[str], list[list[Any]]]:
    """Return the columns and the rows of the grades, for one `division` or for all.

    Without `with_copies`, the column `same_as` is left out.
    """
    manifest, people = results.manifest, people_with_refusals(results.store)
    copies, new_names = same_code(manifest), read_new_names(results.store.folder)
    divisions = [_DivisionGrades(standings, copies) for standings in results.divisions]
    places = [(person, *place) for person in people for place in divisions_of(person, manifest)]
    grades = [divisions[number].results(person, bot) for person, number, bot in places]
    first = dict.fromkeys([*FIRST, *(column for grade in grades for column in grade)])
    last = last_columns(people, has_groups=manifest.has_groups, has_mark=bool(manifest.mark))
    taken = {*first, *last}
    rows_by_division: list[list[tuple[str | None, dict[str, Any]]]] = [[] for _ in divisions]
    for (person, number, bot), grade in zip(places, grades, strict=True):
        last_cells = divisions[number].last_cells(person, bot)
        grade |= roster_cells(person, taken) | {column: last_cells[column] for column in last}
        _rename(grade, person, new_names)
        rows_by_division[number].append((bot, grade))
    if manifest.mark:
        for maker, rows in zip(divisions, rows_by_division, strict=True):
            maker.fill_marks(manifest.mark, rows)
    of_roster = {column: None for grade in grades for column in grade if column not in taken}
    columns = [*first, *of_roster, *(name for name in last if with_copies or name != "same_as")]
    grades = [grade for grade in grades if division in (None, grade["division"])]
    return columns, [[grade.get(column) for column in columns] for grade in grades]

"""This module checks, before any game, that a league's `mark` can be worked out for everybody."""

from collections.abc import Iterable, Sequence

from arena.common.text import listed, listed_briefly, unknown
from arena.config import grade_columns
from arena.config.division import DivisionConfig
from arena.config.formula import Formula, Use
from arena.config.roster import Roster
from arena.config.roster_columns import plain_heading
from arena.formats.gauntlet import Gauntlet
from arena.measures import MEASURES

_MOST_NAMED = 5


def parse_mark(
    text: str, divisions: Sequence[DivisionConfig], roster: Roster, *, has_groups: bool
) -> str:
    """Return a mark's expression. Raise ValueError if it has a mistake, or reads an unfit cell."""
    uses = dict.fromkeys(Formula(text.strip()).uses.values())
    wants_points = any(use.column == "points" for use in uses)
    filled = {division.terms.division: _results(division, wants_points) for division in divisions}
    last = grade_columns.last_columns(roster.people, has_groups=has_groups, has_mark=True)
    results = [column for columns in filled.values() for column in columns]
    arenas = dict.fromkeys([*grade_columns.FIRST, *results, *last])
    rows = [(person.name, grade_columns.roster_cells(person, arenas)) for person in roster.people]
    of_roster = {column: None for _, cells in rows for column in cells}
    for use in uses:
        if use.column in of_roster:
            _check_cells(use, rows)
        elif use.column in arenas and use.column != "mark":
            _check_kind(use)
            _check_no_lookalike(use.column, of_roster, has_groups=has_groups)
            if use.column in ("elo", "score", *results):
                _check_divisions(use, filled)
        elif not (use.column.startswith("vs ") and any(map(_lacks_reference, divisions))):
            known = [column for column in (*arenas, *of_roster) if column != "mark"]
            raise ValueError(unknown("column", use.column, known))
    return text.strip()


def _results(division: DivisionConfig, wants_points: bool) -> list[str]:
    """Return the columns that a division fills, of those that depend on its game and format."""
    game = division.terms.game
    columns = [] if game.has_one_side else ["elo", "score"]
    if wants_points:  # To find out whether a game has points, it may have to be played.
        try:
            MEASURES["points"].check_game(game)
        except ValueError:
            pass
        else:
            columns.append("points")
    references = division.against
    if division.format == Gauntlet.name and not references:
        references = tuple(bot.name for bot in division.bots[:1])
    return [*columns, *(f"vs {name}" for name in references)]


def _lacks_reference(division: DivisionConfig) -> bool:
    """Tell whether a division is a gauntlet whose reference bot is not known yet."""
    return division.format == Gauntlet.name and not (division.against or division.bots)


def _check_kind(use: Use) -> None:
    """Raise ValueError if a text of arena's is read as a number, or a number as a text."""
    if use.column in grade_columns.TEXTS and not use.is_text:
        raise ValueError(f'`{use.column}` is a text; compare it with one, as in {use.column} == ""')
    if use.column not in grade_columns.TEXTS and use.is_text:
        raise ValueError(f"`{use.column}` is a number, and cannot be compared with a text")


def _check_no_lookalike(column: str, of_roster: Iterable[str], *, has_groups: bool) -> None:
    """Raise ValueError if the roster has a column such as `Late`, which may have been meant."""
    if column == "late" or (column == "group" and not has_groups):
        for heading in of_roster:
            if plain_heading(heading) == column:
                raise ValueError(
                    f"`{column}` could be arena's column, or the roster's `{heading}`; write"
                    f" `{heading}` for the roster's, or give that another heading"
                )


def _check_divisions(use: Use, filled: dict[str, list[str]]) -> None:
    """Raise ValueError if a division leaves a column empty that the mark needs."""
    without = [name for name, columns in filled.items() if use.column not in columns]
    if without and not use.may_be_empty:
        raise ValueError(f"`{use.column}` is empty in {listed(without)}; {_how_to_fill(use)}")


def _check_cells(use: Use, rows: list[tuple[str, dict[str, str]]]) -> None:
    """Raise ValueError if a column of the roster cannot be read in that way for some people."""
    names_by_cause: dict[str, list[str]] = {}
    for name, cells in rows:
        try:
            use.read(cells.get(use.column))
        except ValueError as error:
            names_by_cause.setdefault(str(error), []).append(name)
    for cause, names in names_by_cause.items():
        advice = f", or {_how_to_fill(use)}" if cause.endswith("empty") else ""
        raise ValueError(
            f"{cause} for {listed_briefly(names, _MOST_NAMED)}; correct the roster{advice}"
        )


def _how_to_fill(use: Use) -> str:
    column = use.column if use.column.isidentifier() else f"`{use.column}`"
    return f"say what it counts as there, as in {column}.fillna(0)"

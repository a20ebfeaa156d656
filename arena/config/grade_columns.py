"""This module names the columns of the grades, for the league's `mark` and for the results."""

from collections.abc import Collection, Iterable

from arena.records.manifest import Person

FIRST = ("name", "id", "alias", "division", "rank", "elo", "score", "games", "faults", "problem")
# These come after the roster's columns, so that those keep the places that they had without them.
LAST = ("group", "late", "mark", "same_as")
TEXTS = ("name", "id", "alias", "division", "problem", "group", "same_as")


def last_columns(people: Iterable[Person], *, has_groups: bool, has_mark: bool) -> list[str]:
    """Return those of `LAST` that arena fills. A roster's own column of such a name may win."""
    of_roster = {heading for person in people for heading, _ in person.columns}
    is_set = {"group": has_groups, "mark": has_mark}
    return [column for column in LAST if column not in of_roster or is_set.get(column)]


def roster_cells(person: Person, taken: Collection[str]) -> dict[str, str]:
    """Return a person's cells of the roster by column. One with a `taken` name is renamed."""
    cells: dict[str, str] = {}
    for heading, cell in person.columns:
        while heading in taken or heading in cells:
            heading += " (roster)"
        cells[heading] = cell
    return cells

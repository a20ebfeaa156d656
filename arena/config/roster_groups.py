"""This module reads the cells of a roster's column of groups, and finds the mistakes in them."""

import re
from collections.abc import Iterator

from arena.common.text import slug
from arena.config.roster import group_key
from arena.records.manifest import Person

# Moodle's worksheet has the last two for people in no group, who must not become one.
_NO_GROUP = re.compile(
    r"|none|n-a|na|no-group|no-groups|no-team|alone|solo|individual|unassigned|tbd"
    r"|default-group|not-a-member-of-any-group.*"
)
_SEVERAL_IN_MOODLE = "member-of-more-than-one-group"


def group_in(cell: str) -> str:
    """Return the group that a cell names, or "" if it says that there is none."""
    # A column of numbers that has gaps is often saved with decimals.
    name = re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))
    is_symbol = not slug(name) and bool(name.strip("-\N{EN DASH}\N{EM DASH}?. "))
    return name if is_symbol or not _NO_GROUP.fullmatch(slug(name)) else ""


def with_one_spelling(people: dict[int, Person]) -> dict[int, Person]:
    """Return the people by line, with each group spelt as it is first. Case does not count."""
    spellings: dict[str, str] = {}
    return {
        line: person._replace(group=spellings.setdefault(person.group.casefold(), person.group))
        for line, person in people.items()
    }


def mistakes_in_groups(people: dict[int, Person]) -> Iterator[tuple[int, str]]:
    """Yield the line and the cause for each person in two groups, and each doubtful spelling."""
    groups = {person.group.casefold() for person in people.values() if person.group}
    first_lines: dict[str, int] = {}
    for line, person in people.items():
        if not (group := person.group):
            continue
        parts = {part.strip().casefold() for part in re.split("[,;]", group)}
        if (len(parts) > 1 and parts & groups) or slug(group).startswith(_SEVERAL_IN_MOODLE):
            yield line, f"{person.name} is in two groups ({group!r}); keep one"
        first_line = first_lines.setdefault(group_key(group), line)
        if (first := people[first_line].group) != group:
            doubt = f"the group {group!r} may be the same as {first!r} on line {first_line}"
            yield line, f"{doubt}; spell them alike, or give one another name"

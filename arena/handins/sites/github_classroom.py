"""GitHub Classroom's download is a folder of cloned repositories, one for each person or team.

`gh classroom` names a clone `ASSIGNMENT-LOGIN` or `ASSIGNMENT-TEAM`, and Classroom Assistant leaves
the assignment out. Only Classroom's roster says whose a login is, and who is in a team.

A clone's files are taken as they lie. Git is never run, since a clone's settings can name programs.
"""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.config.roster import Roster, cell_of
from arena.config.roster_file import read_roster
from arena.handins.sites.hand_ins import (
    Author,
    HandIn,
    Part,
    Reading,
    contents_of,
    name_as_text,
    name_of,
)
from arena.process.files import is_link

ROSTER = "classroom_roster.csv"


class _Owner(NamedTuple):
    """This is a person or a team that may have a repository."""

    authors: tuple[Author, ...]
    team: str = ""


def recognises(folder: Path, contents: list[Path], roster: Roster) -> bool:
    """Return whether these may be clones, and there is a roster with logins to tell by."""
    if folder / ROSTER in contents:
        return True
    return bool(_owners_of_clones(folder, contents, roster))


def read(folder: Path, contents: list[Path], roster: Roster) -> Reading:
    """Return a hand-in for each clone whose name is that of one person or one team."""
    if folder / ROSTER in contents:
        try:
            roster = read_roster(folder / ROSTER)
        except ArenaError as error:
            raise ArenaError(f"{error}; nothing was entered") from None
        contents = [path for path in contents if path.name != ROSTER]
        if len(contents) == 1 and contents[0].name.endswith("-submissions"):
            folder = contents[0]  # The roster was saved beside the folder that `gh` made.
            contents = contents_of(folder)
    owners = _owners_of_clones(folder, contents, roster)
    hand_ins = [
        HandIn(
            name=team or authors[0].name,
            id="" if team else authors[0].login,
            site="GitHub Classroom",
            parts=[Part(path=path, name="")],
            authors=list(authors),
            group=team,
        )
        for path, (authors, team) in owners.items()
    ]
    return Reading(hand_ins, [path for path in contents if path not in owners])


def _owners_of_clones(folder: Path, contents: list[Path], roster: Roster) -> dict[Path, _Owner]:
    """Return the owner of each clone that has one, by the reading of their names that fits most.

    An assignment is for teams or for people, never both.
    """
    clones = [path for path in contents if path.is_dir() and not is_link(path)]
    names = {path: name_of(path).casefold() for path in clones}
    teams, people = _owners_by_slug(roster)
    readings = []
    for prefix in _prefixes(folder, list(names.values())):
        rests = {
            path: name.removeprefix(prefix)
            for path, name in names.items()
            if name.startswith(prefix)
        }
        # Classroom Assistant keeps the blanks and accents of a team's name. A login has none.
        slugs = {path: _slug(rest) for path, rest in rests.items()}
        readings.append({path: teams[slug] for path, slug in slugs.items() if slug in teams})
        readings.append({path: people[rest] for path, rest in rests.items() if rest in people})
    best = max(readings, key=len)
    # Folders that are named after people are no clones, though a login may be somebody's name.
    named = [path for path in names if path not in best and roster.called(name_of(path))]
    return best if len(best) > len(named) else {}


def _prefixes(folder: Path, names: list[str]) -> list[str]:
    """Return what the clones' names may have before the login or the team.

    `gh` names the folder after the assignment. Otherwise the assignment is some start of a name
    that most names share, since both it and a login may have hyphens.
    """
    assignment = folder.name.casefold().removesuffix("submissions")
    if assignment.endswith("-") and any(name.startswith(assignment) for name in names):
        return [assignment]
    starts = Counter(name[: hyphen.end()] for name in names for hyphen in re.finditer("-", name))
    return ["", *(start for start, count in starts.items() if count > max(1, len(names) / 2))]


def _slug(name: str) -> str:
    """Return a login or a team's name much as Classroom spells it in a repository's name."""
    letters = re.sub("[\u0300-\u036f]", "", normalize("NFKD", name_as_text(name)))
    return re.sub(r"\W+", "-", letters.casefold()).strip("-")


def _owners_by_slug(roster: Roster) -> tuple[dict[str, _Owner], dict[str, _Owner]]:
    """Return the teams and the people of a roster, as far as it gives their logins."""
    members: dict[str, list[Author]] = {}
    people = []
    for person in roster.people:
        if login := cell_of(person, ["githubusername"]):
            email = person.id if "@" in person.id else ""
            author = Author(name=person.name, id=person.id, email=email, login=login)
            people.append((login, _Owner((author,))))
            if team := cell_of(person, ["groupname"]) or person.group:
                members.setdefault(team, []).append(author)
    teams = [(team, _Owner(tuple(authors), team)) for team, authors in members.items()]
    return _by_unique_slug(teams), _by_unique_slug(people)


def _by_unique_slug(owners: list[tuple[str, _Owner]]) -> dict[str, _Owner]:
    """Return owners by the slug of their names, without any who share one."""
    counts = Counter(_slug(name) for name, _ in owners)
    return {_slug(name): owner for name, owner in owners if counts[_slug(name)] == 1}

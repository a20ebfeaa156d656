"""This module tells from a roster's headings what each of its columns holds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from arena.common.text import listed, slug, unknown

# These are the headings that a column of each role may have, the surest first.
_HEADINGS = {
    "name": "name fullname studentname student".split(),
    "first": "firstname givenname givennames first forename".split(),
    "last": "lastname surname familyname last".split(),
    "id": "id idnumber studentid studentnumber userid sisuserid identifier".split(),
    "alias": ["alias"],
}
# These are Gradescope's, Brightspace's and Canvas's own words for an id. The grades carry such a
# column under its heading too, as the first releases did.
_SITES_IDS = ("sid", "orgdefinedid", "canvasuserid")
GROUP = ("group", "team", "groups", "teams", "groupname", "teamname")
EMAIL = ("email", "emailaddress", "mail")
LOGIN = ("username", "login", "loginid", "sisloginid", "githubusername", "github", "netid")
_CANVAS_LOGIN = "sisloginid"  # Every gradebook of Canvas's has this column.


class NamedColumns(NamedTuple):
    """This is what a league file says of its roster's columns. Each is given by its heading."""

    name: Sequence[str] = ()  # A name may be spread over several columns.
    id: str = ""
    group: str = ""
    has_groups: bool = False  # True if a column of groups counts, whether or not it is named.


@lru_cache(maxsize=1024)
def plain_heading(heading: str) -> str:
    """Return a heading as this module spells it, without case, blanks or punctuation."""
    return slug(heading).replace("-", "")


def _usual_columns(plain_headings: list[str]) -> dict[str, int]:
    """Return the column that has a usual heading for each role. First and last come as a pair."""
    columns = {}
    for role, spellings in _HEADINGS.items():
        if present := [spelling for spelling in spellings if spelling in plain_headings]:
            columns[role] = plain_headings.index(present[0])
    if "first" in columns and "last" in columns:
        return columns
    if "first" in columns and "name" in columns and plain_headings[columns["name"]] == "name":
        columns["last"] = columns.pop("name")  # Beside a first name, "name" is the family name.
        return columns
    return {role: column for role, column in columns.items() if role not in ("first", "last")}


def are_headings(cells: list[str], named: NamedColumns) -> bool:
    """Tell whether a row is that of the headings, because it has a column of names."""
    plain_headings = list(map(plain_heading, cells))
    if named.name:
        return any(plain_heading(heading) in plain_headings for heading in named.name)
    return not _usual_columns(plain_headings).keys().isdisjoint(("name", "first"))


class Columns:
    """This has the numbers of a roster's columns, by what they hold. A missing one is None.

    It raises ValueError if a column that the league names is missing, or if one is in doubt.
    """

    def __init__(self, headings: list[str], named: NamedColumns) -> None:
        self.headings = headings
        self._plain = plain = list(map(plain_heading, headings))
        usual = _usual_columns(plain)
        if named.name:
            self.name = [self._headed(heading) for heading in named.name]
            self.name_parts = []
        else:
            self.name = [usual["name"]] if "name" in usual else []
            # These give the name where a row has no whole one.
            self.name_parts = [usual[role] for role in ("first", "last") if role in usual]
        self.id = self._headed(named.id) if named.id else usual.get("id")
        self.alias = usual.get("alias")
        self.group = self._headed(named.group) if named.group else None
        if named.has_groups and not named.group:
            self.group = self._usual_group()
        own = {self.id, self.alias, self.group, *(self.name if len(self.name) == 1 else ())}
        self.carried = [column for column in range(len(headings)) if column not in own]
        if self.id is None:
            self.id = next((plain.index(id) for id in _SITES_IDS if id in plain), None)
        self.other_ids = [
            column for column in self.carried if plain[column] in (*_HEADINGS["id"], *_SITES_IDS)
        ]
        self.canvas_login = plain.index(_CANVAS_LOGIN) if _CANVAS_LOGIN in plain else None
        self.are_canvas = self.canvas_login is not None or headings[:2] == ["Student", "ID"]
        self.are_brightspace = "orgdefinedid" in plain
        self.are_classroom = plain[:2] == ["identifier", "githubusername"] and not named.name

    def _headed(self, heading: str) -> int:
        """Return the column that the league names. An exact spelling goes before a loose one."""
        heading = normalize("NFC", heading)
        columns = [column for column, text in enumerate(self.headings) if text == heading] or [
            column for column, text in enumerate(self._plain) if text == plain_heading(heading)
        ]
        if not columns:
            raise ValueError(unknown("column", heading, filter(None, self.headings[:30])))
        if len(columns) > 1:
            raise ValueError(f"several columns are headed {heading!r}; rename all but one")
        return columns[0]

    def _usual_group(self) -> int | None:
        columns = [column for column, heading in enumerate(self._plain) if heading in GROUP]
        if len(columns) > 1:
            choices = listed((repr(self.headings[column]) for column in columns), "or")
            raise ValueError(
                f"the groups could be in the column {choices}; say which, as in"
                " `roster: {path: FILE, group: COLUMN}`"
            )
        return columns[0] if columns else None

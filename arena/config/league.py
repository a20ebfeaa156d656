"""The league file as a whole."""

import os
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.common.text import parse_switch, parse_whole
from arena.config.bot_paths import locate
from arena.config.division import DIVISION_KEYS, DivisionConfig, read_division
from arena.config.document import Node
from arena.config.fields import Fields, Mistakes, parse_name
from arena.config.imports import Imported, read_imports
from arena.config.roster import Roster
from arena.config.roster_file import read_roster
from arena.config.stages import check_stages
from arena.config.units import parse_moment, parse_size
from arena.records.terms import Hosting

LEAGUE_KEYS = (
    *("seed", "workers", "sandbox", "submissions", "python", "publish_logs", "pin"),
    *("roster", "anonymous", "closes", "upload_size", "uploads_a_day"),
)
MAX_WORKERS = 1024
NO_ROSTER = Roster()


class UploadRules(NamedTuple):
    closes: float | None = None
    size: int = 20 * 2**20
    a_day: int = 50


class League(NamedTuple):
    name: str
    seed: str | None
    workers: int | None
    hosting: Hosting
    submissions: Path | None
    publish_logs: bool
    divisions: tuple[DivisionConfig, ...]
    roster: Roster = NO_ROSTER
    anonymous: bool = False
    imported: tuple[Imported, ...] = ()
    uploads: UploadRules = UploadRules()
    is_open: bool = False  # It is a ladder that still takes uploads, so its events wait.


def read_league(path: Path, *, playable: bool = True) -> League:
    """Raises ArenaError with every mistake. Unless `playable`, divisions may still lack bots."""
    folder = path.absolute().parent
    mistakes = Mistakes(path)
    keys = (*LEAGUE_KEYS, "divisions", *DIVISION_KEYS)
    top = Fields(mistakes.read(), "a league file", keys, mistakes)
    submissions = top.get("submissions", partial(_parse_folder, folder=folder), None)
    divisions = _read_divisions(top, folder, submissions, playable)
    private = {
        folder,
        Path.home(),
        *(bot.path.parent for one in divisions for bot in one.bots if not bot.is_installed),
    }
    if "seed" in top.nodes or any(bot.env for one in divisions for bot in one.bots):
        divisions = [
            one._replace(bots=tuple(bot._replace(withheld=path.absolute()) for bot in one.bots))
            for one in divisions
        ]
    league = League(
        top.get("name", parse_name, path.stem),
        top.get("seed", str.strip, None),
        top.get("workers", partial(parse_whole, low=1, high=MAX_WORKERS), None),
        Hosting(
            top.get("sandbox", _parse_sandbox, None),
            top.get("python", partial(parse_python, folder=folder), None),
            top.get("pin", parse_switch, True),
            tuple(sorted({os.path.realpath(place) for place in private})),
        ),
        submissions,
        top.get("publish_logs", parse_switch, True),
        tuple(divisions),
        top.get("roster", lambda text: read_roster(locate(text, folder)), NO_ROSTER),
        top.get("anonymous", parse_switch, False),
        read_imports(submissions),
        UploadRules(
            top.get("closes", parse_moment, None),
            top.get("upload_size", parse_size, UploadRules().size),
            top.get("uploads_a_day", partial(parse_whole, low=1), UploadRules().a_day),
        ),
    )
    mistakes.raise_if_any()
    return league


def _read_divisions(
    top: Fields, folder: Path, submissions: Path | None, playable: bool
) -> list[DivisionConfig]:
    if not top.is_mapping:
        return []
    if "divisions" in top.misspelt:  # Then what they would have said is not missing.
        top.misspelt |= set(DIVISION_KEYS)
    defaults = {key: top.nodes[key] for key in DIVISION_KEYS if key in top.nodes and key != "name"}
    divisions: dict[str, DivisionConfig] = {}
    are_all_read = True
    fields_of: dict[str, Fields] = {}
    for node in top.items("divisions") or [Node(top.line, {})]:
        fields = Fields(node, "a division", (*DIVISION_KEYS, *LEAGUE_KEYS), top.mistakes, defaults)
        for key in fields.given.keys() & LEAGUE_KEYS:
            top.mistakes.add(
                fields.key_lines[key], f"`{key}` belongs at the top, not in a division"
            )
        fields.misspelt |= top.misspelt
        division = read_division(fields, folder, submissions, playable=playable)
        if division and divisions.setdefault(division.terms.division, division) is not division:
            cause = f"two divisions are named {division.terms.division!r}; give each its own `name`"
            top.mistakes.add(node.line, cause)
        elif division:
            fields_of[division.terms.division] = fields
        are_all_read &= bool(division)
    if are_all_read:
        check_stages(divisions, fields_of, may_grow=bool(submissions))
    return list(divisions.values())


def _parse_sandbox(text: str) -> bool | None:
    try:
        return None if text.strip().lower() == "auto" else parse_switch(text)
    except ValueError:
        raise ValueError(f"expected auto, true or false, not {text!r}") from None


def _parse_folder(text: str, folder: Path) -> Path:
    path = locate(text, folder)
    if os.path.exists(path) and not os.path.isdir(path):
        raise ValueError(f"{text!r} is not a folder")
    return path


def parse_python(text: str, folder: Path) -> str:
    # Links are not followed: a virtual environment's python is one.
    found = shutil.which(os.path.abspath(locate(text, folder)) if "/" in text else text.strip())
    if not found:
        raise ValueError(f"there is no program {text!r}; name one, as in .venv/bin/python")
    return found

"""This module reads a whole league file: its own keys, and then each division."""

import os
import sysconfig
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.common.document import Node
from arena.common.errors import ArenaError
from arena.common.fields import Fields, FileMistakes, checked_fields, parse_name
from arena.common.text import parse_switch
from arena.config import ranges
from arena.config.bot_paths import checked_path, locate
from arena.config.division import DIVISION_KEYS, DivisionConfig, keeping_private, read_division
from arena.config.groups import Groups
from arena.config.harnesses import secrets_of_game
from arena.config.imports import Imported, read_imports
from arena.config.ladder import (
    LADDER_KEYS,
    SignUpRules,
    UploadRules,
    parse_about,
    read_signup_rules,
    read_upload_rules,
)
from arena.config.mapping import MappingMistakes
from arena.config.mark import parse_mark
from arena.config.roster import Roster
from arena.config.roster_columns import NamedColumns
from arena.config.roster_file import USUAL_COLUMNS, read_roster
from arena.config.sharing import game_folder
from arena.config.stages import check_stages
from arena.config.typed_paths import in_quotes
from arena.config.variables import require_secrets
from arena.process import system
from arena.records.bots import Hosting
from arena.records.study import Variant

LEAGUE_KEYS = (
    *("seed", "workers", "sandbox", "submissions", "python", "publish_logs", "pin"),
    *("roster", "anonymous", "groups", "mark"),
    *LADDER_KEYS,
)
UNNAMED = "Unnamed league"  # A mapping has no file to be named after.
NO_ROSTER = Roster()
NO_GROUPS = Groups(NO_ROSTER)


LeagueSource = Path | Mapping[str, object]  # A league file, or the keys that one would hold.


class League(NamedTuple):
    """This is all that a league file says, checked and with its defaults filled in."""

    name: str
    seed: str | None
    workers: int | None
    hosting: Hosting
    submissions: Path | None
    publish_logs: bool
    divisions: tuple[DivisionConfig, ...]
    roster: Roster = NO_ROSTER
    anonymous: bool = False
    imported: tuple[Imported, ...] = ()  # What `arena import` recorded of each hand-in.
    uploads: UploadRules = UploadRules()
    signup: SignUpRules | None = None  # With None, only the organisers make accounts.
    about: Path | None = None  # A Markdown file with the organiser's words for the rules page.
    is_open: bool = False  # The league is a ladder that still takes uploads, so its events wait.
    is_balance: bool = False  # True if `arena balance` made it up, and no file describes it.
    study: tuple[Variant, ...] = ()  # What `arena balance` plays these divisions for.
    file: Path | None = None  # The league file, as an absolute path.
    roster_file: Path | None = None
    roster_columns: NamedColumns = USUAL_COLUMNS
    sets_anonymous: bool = False  # True if the file has the key `anonymous`, with either value.
    has_groups: bool = False  # True if the people of a group share one entry.
    groups: Groups = NO_GROUPS
    mark: str = ""  # The expression that gives each person's mark, if the league has one.
    game_folders: tuple[Path, ...] = ()  # The real path of each game that is a folder.

    @property
    def shares(self) -> bool:
        """Tell whether a kit may hold the books and referees, which bots are never shown."""
        return bool(self.signup) or any(bot.is_shared for one in self.divisions for bot in one.bots)

    def has_harness_for(self, game: str) -> bool:
        """Tell whether a harness runs a game's submissions, so that a file of data may be one."""
        return any(one.harness and one.terms.game.name == game for one in self.divisions)


def read_league(source: LeagueSource, *, playable: bool = True) -> League:
    """Read a league file or a mapping, or raise an ArenaError that lists every mistake in it.

    A mapping's paths are relative to the current folder. Unless the league must be `playable`,
    its divisions may still lack bots.
    """
    mistakes: FileMistakes | MappingMistakes
    if isinstance(source, Mapping):
        mistakes = MappingMistakes(source)
        root, file, folder, name = mistakes.read_tree(), None, Path.cwd(), UNNAMED
    else:
        mistakes = FileMistakes(source)
        file = source.absolute()
        root, folder, name = mistakes.read_file(), file.parent, source.stem
    keys = (*LEAGUE_KEYS, "divisions", *DIVISION_KEYS)
    top = checked_fields(root, "a league file", keys, mistakes)
    league = _read_top_level(top, folder, name, playable=playable)
    mistakes.raise_if_any()
    mark = _read_mark(top, league)  # Its columns are known only if all the rest is right.
    mistakes.raise_if_any()
    return league._replace(file=file, mark=mark)


def _read_mark(top: Fields, league: League) -> str:
    parse = partial(
        parse_mark, divisions=league.divisions, roster=league.roster, has_groups=league.has_groups
    )
    return top.get("mark", parse, "")


def require_secrets_of(league: League) -> None:
    """Raise ArenaError if a bot's secret is not set. Only a command that plays the league asks."""
    require_secrets(bot for division in league.divisions for bot in division.bots)


def _read_top_level(top: Fields, folder: Path, default_name: str, *, playable: bool) -> League:
    """Return the league that the outermost mapping describes. Paths are relative to `folder`."""
    submissions = top.get("submissions", partial(_parse_folder, folder=folder), None)
    roster_file, roster_columns = _read_roster_setting(top, folder)
    divisions, games = _read_divisions(top, folder, submissions, roster_file, playable=playable)
    bots = [bot for division in divisions for bot in division.bots]
    signup = read_signup_rules(top)
    has_secret = "seed" in top.nodes or (signup and signup.code) or any(bot.env for bot in bots)
    if has_secret and (file := top.mistakes.file):
        divisions = [_withholding(file.absolute(), division) for division in divisions]
    bot_folders = [bot.path.parent for bot in bots if not bot.is_installed]
    bot_folders += [bot.harness.path.parent for bot in bots if bot.harness]
    private = _hidden_folders([folder, Path.home(), *bot_folders])
    secrets = tuple(sorted({name for bot in bots for name in bot.secrets}))
    roster = _read_roster(top, roster_file, roster_columns)
    imported = read_imports(submissions)
    cores = max((division.terms.limits.cores for division in divisions), default=1)
    return League(
        name=top.get("name", parse_name, default_name),
        seed=top.get("seed", str.strip, None),
        workers=read_workers(top),
        hosting=read_hosting(top, folder, private, secrets)._replace(cores=cores),
        submissions=submissions,
        publish_logs=top.get("publish_logs", parse_switch, True),
        divisions=tuple(divisions),
        roster=roster,
        anonymous=top.get("anonymous", parse_switch, False),
        imported=imported,
        uploads=read_upload_rules(top),
        signup=signup,
        game_folders=games,
        about=top.get("about", partial(parse_about, folder=folder), None),
        roster_file=roster_file,
        roster_columns=roster_columns,
        sets_anonymous="anonymous" in top.nodes,
        has_groups=roster_columns.has_groups,
        groups=Groups(roster, imported, [bot.name for bot in bots if not bot.submitted]),
    )


def _read_roster_setting(top: Fields, folder: Path) -> tuple[Path | None, NamedColumns]:
    """Return the roster's path, and what the keys `roster` and `groups` say of its columns."""
    has_groups = top.get("groups", parse_switch, None)
    if "roster" not in top.nodes or not isinstance(top.nodes["roster"].value, dict):
        path = top.get("roster", partial(checked_path, folder=folder), None)
        return path, NamedColumns(has_groups=bool(has_groups))
    fields = top.section("roster", ("path", "name", "id", "group"))
    fields.require("path", "name the roster's file, as in `path: class.csv`")
    group = fields.get("group", str.strip, "")
    if group and has_groups is False:
        top.complain("groups", "it is false, but `roster` names a `group` column; keep one of them")
    columns = NamedColumns(
        name=tuple(heading.strip() for heading in fields.texts("name")),
        id=fields.get("id", str.strip, ""),
        group=group,
        has_groups=bool(group or has_groups),
    )
    return fields.get("path", partial(checked_path, folder=folder), None), columns


def _read_roster(top: Fields, path: Path | None, columns: NamedColumns) -> Roster:
    try:
        return read_roster(path, columns) if path else NO_ROSTER
    except ArenaError as error:
        top.complain("roster", str(error))
        return NO_ROSTER


def _withholding(league_file: Path, division: DivisionConfig) -> DivisionConfig:
    """Return the division with its bots marked, so that no copy of one holds the league file."""
    bots = tuple(bot._replace(withheld=league_file) for bot in division.bots)
    return division._replace(bots=bots)


def _hidden_folders(folders: Sequence[Path]) -> tuple[str, ...]:
    """Return the real paths of folders that a sandbox must hide, once each and in order."""
    return tuple(sorted({os.path.realpath(folder) for folder in folders}))


def read_workers(fields: Fields) -> int | None:
    """Return how many games to play at a time, or None to go by the machine's cores."""
    return fields.get("workers", ranges.WORKERS.parse, None)


def read_hosting(
    fields: Fields, folder: Path, private: tuple[str, ...], secrets: tuple[str, ...]
) -> Hosting:
    """Return how bots are to be run, with the folders and the variables to hide from them."""
    return Hosting(
        sandbox=fields.get("sandbox", _parse_sandbox, None),
        python=fields.get("python", partial(_parse_python, folder=folder), None),
        pin=fields.get("pin", parse_switch, True),
        private=private,
        secrets=secrets,
        cores=fields.get("cores", ranges.CORES.parse, 1),
    )


def _read_divisions(
    top: Fields, folder: Path, submissions: Path | None, roster_file: Path | None, *, playable: bool
) -> tuple[list[DivisionConfig], tuple[Path, ...]]:
    """Return the divisions that can be read, and the folders of their games.

    Without `divisions`, the top level is the only one.
    """
    if not top.is_mapping:
        return [], ()
    if "divisions" in top.misspelt:  # The keys that it would have held are then not missing.
        top.misspelt |= set(DIVISION_KEYS)
    divisions: dict[str, DivisionConfig] = {}
    fields_by_name: dict[str, Fields] = {}
    are_all_read = True
    for node in top.items("divisions") or [Node(line=top.line, value={})]:
        fields = _division_fields(node, top)
        division = read_division(fields, folder, submissions, playable=playable)
        if not division:
            are_all_read = False
        elif (name := division.terms.division) in divisions:
            cause = f"two divisions are named {name!r}; give each its own `name`"
            top.mistakes.add(node.line, cause)
        else:
            divisions[name] = division
            fields_by_name[name] = fields
    if are_all_read:
        check_stages(divisions, fields_by_name, may_grow=bool(submissions))
    private = [top.mistakes.file, submissions, roster_file]
    for fields in fields_by_name.values():
        private += secrets_of_game(fields, folder)
    games = dict.fromkeys(game_folder(fields, folder) for fields in fields_by_name.values())
    kept = [keeping_private(division, private) for division in divisions.values()]
    return kept, tuple(filter(None, games))


def _division_fields(node: Node, top: Fields) -> Fields:
    """Return a division's fields, with the defaults that it inherits from the top level."""
    defaults = {key: top.nodes[key] for key in DIVISION_KEYS if key in top.nodes and key != "name"}
    keys = (*DIVISION_KEYS, *LEAGUE_KEYS)
    fields = checked_fields(node, "a division", keys, top.mistakes, defaults)
    for key in fields.given.keys() & LEAGUE_KEYS:
        top.mistakes.add(fields.key_lines[key], f"`{key}` belongs at the top, not in a division")
    fields.misspelt |= top.misspelt
    return fields


def _parse_sandbox(text: str) -> bool | None:
    """Return whether bots must be sandboxed, or None for `auto`."""
    try:
        return None if text.strip().lower() == "auto" else parse_switch(text)
    except ValueError:
        raise ValueError(f"expected auto, true or false, not {text!r}") from None


def _parse_folder(text: str, folder: Path) -> Path:
    """Return the path of a folder, which need not exist yet."""
    path = locate(text, folder)
    if os.path.exists(path) and not os.path.isdir(path):
        raise ValueError(f"{text!r} is not a folder")
    return path


def _parse_python(text: str, folder: Path) -> str:
    """Return the interpreter that `text` names: a path from `folder`, or a name on the PATH."""
    # Links are not followed, because a virtual environment's python is one.
    path = checked_path(text, folder)
    program = system.find_program(os.path.abspath(path) if os.path.dirname(text) else text.strip())
    if not program:
        example = f".venv/{Path(sysconfig.get_path('scripts', 'venv')).name}/python"
        raise ValueError(f"there is no program {in_quotes(text)}; name one, as in {example}")
    return program

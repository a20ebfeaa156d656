"""This module is the Python API: `arena.run`, `arena.versus`, `arena.load` and `arena.rate`."""

import json
import os
import warnings
from collections.abc import Mapping
from functools import cached_property
from inspect import currentframe
from pathlib import Path
from traceback import walk_stack
from typing import Any

import pandas as pd

from arena.cli import versus as versus_cli
from arena.cli.duels import json_with_report
from arena.cli.keywords import parse_call
from arena.cli.options import PLAYING_OPTIONS
from arena.commands.arguments import GameOptions
from arena.commands.check import explain
from arena.commands.run import default_out, run_league
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.records.games import BotError
from arena.report.notebook import standings_html
from arena.report.site import write_report
from arena.results.export import GAME_COLUMNS, exported_games, league_moves
from arena.results.moves import MOVE_COLUMNS
from arena.results.pairs import Pair, pairs_of
from arena.results.rate_dataframe import rate
from arena.results.standings import LeagueResults, Row
from arena.store.reader import Store

__all__ = ["Results", "load", "rate", "run", "versus"]

# These columns may hold None, from which pandas would guess the wrong type.
_DECIMALS = "elo low high score above_next points points_low points_high".split()
_STANDINGS_TYPES = {"rank": "Int64", "separated": "boolean", **dict.fromkeys(_DECIMALS, "float64")}
_MOVES_TYPES = {"ply": "int64", "seat": "int64", "seconds": "float64"}
_MOVES_TYPES |= dict.fromkeys(("evaluation", "depth", "nodes"), "Int64")


class Results:
    """This holds an output folder's `games`, `moves`, `standings` and `pairs`, as DataFrames."""

    def __init__(self, results: LeagueResults) -> None:
        for warning in results.warnings:
            warnings.warn(warning, stacklevel=3)
        self._out = results.store.folder.absolute()
        self._manifest = results.manifest
        rows = pd.DataFrame(results.rows, columns=list(Row._fields))
        self.standings = rows.astype(_STANDINGS_TYPES)
        pairs = [pair for standings in results.divisions for pair in pairs_of(standings).values()]
        self.pairs = pd.DataFrame(pairs, columns=list(Pair._fields))
        self._html = standings_html(results)  # Its store is closed by the time that it is shown.

    def __repr__(self) -> str:
        return f"<arena.Results in {self._out}: games, moves, standings, pairs>"

    def _repr_html_(self) -> str:
        """Return the standings as a notebook shows them."""
        return self._html

    @cached_property
    def games(self) -> pd.DataFrame:
        """Return a row for each game that counts. They are read on first use, being many."""
        with Store(self._out) as store:
            games = list(exported_games(store, self._manifest))
        return pd.DataFrame(games, columns=list(GAME_COLUMNS))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """Return a row for each move of the games that count. They are read on first use."""
        with Store(self._out) as store:
            moves = list(league_moves(store, self._manifest))
        return pd.DataFrame(moves, columns=list(MOVE_COLUMNS)).astype(_MOVES_TYPES)


class _Warner(Observer):
    """This observer turns a run's warnings into Python's, and says nothing else."""

    def warn(self, text: str) -> None:
        # Python shows a text once for each line that it is charged to, so that must be the user's.
        modules = [frame.f_globals.get("__name__") for frame, _ in walk_stack(currentframe())]
        warnings.warn(text, stacklevel=len(modules) - modules[::-1].index(__name__) + 1)


def run(
    file: str | os.PathLike[str] | Mapping[str, Any], out: str | os.PathLike[str] | None = None
) -> Results:
    """Play what `out` lacks of a league, and write its report.

    `file` is a league file, or a mapping with the same keys, whose paths are relative to the
    current folder. `out` defaults to `reports/` and the file's stem or the mapping's `name`.
    """
    source = file if isinstance(file, Mapping) else Path(file)
    folder = default_out(source) if out is None else Path(out)
    with run_league(source, folder, _Warner()) as results:
        write_report(results, unless_current=True)
        return Results(results)


def versus(
    new: str | os.PathLike[str], old: str | os.PathLike[str], **flags: Any
) -> dict[str, Any]:
    """Test whether the bot `new` is stronger than `old`. Return what `arena versus --json` prints.

    Each flag of that command is a keyword, as in `game="anirac", max_games=200`. A flag that can be
    repeated takes a list or a dict, as in `rules={"size": 5}`. Raise ArenaError for a mistake, or
    if either bot cannot play.
    """
    arguments = parse_call(versus_cli.versus, {"new": new, "old": old}, flags)
    del arguments["as_json"]
    options = GameOptions(**{key: arguments.pop(key) for key in PLAYING_OPTIONS})
    try:
        with versus_cli.play_versus(_Warner(), options=options, **arguments) as (verdict, results):
            report = write_report(results, unless_current=True)
    except BotError as error:
        raise ArenaError(explain(error.problem)) from None
    return dict(json.loads(json_with_report(verdict.public_fields(), report)))


def load(out: str | os.PathLike[str]) -> Results:
    """Open the results that a run left in the folder `out`."""
    with Store(Path(out)) as store:
        return Results(LeagueResults(store))

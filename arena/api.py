"""This module is the Python API: `arena.run`, `arena.load` and `arena.rate`."""

import os
import warnings
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.commands.run import default_out, run_league
from arena.common.observer import Observer
from arena.report.site import write_report
from arena.results.export import GAME_COLUMNS, exported_games
from arena.results.pairs import Pair, pairs_of
from arena.results.rate_dataframe import rate
from arena.results.standings import LeagueResults, Row
from arena.store.reader import Store

__all__ = ["Results", "load", "rate", "run"]

# These columns may hold None, from which pandas would guess the wrong type.
_DECIMALS = "elo low high score above_next points points_low points_high".split()
_STANDINGS_TYPES = {"rank": "Int64", "separated": "boolean", **dict.fromkeys(_DECIMALS, "float64")}


class Results:
    """This holds an output folder's `games`, `standings` and `pairs`, each as a DataFrame."""

    def __init__(self, results: LeagueResults) -> None:
        for warning in results.warnings:
            warnings.warn(warning, stacklevel=3)
        self._out = results.store.folder.absolute()
        self._manifest = results.manifest
        rows = pd.DataFrame(results.rows, columns=list(Row._fields))
        self.standings = rows.astype(_STANDINGS_TYPES)
        pairs = [pair for standings in results.divisions for pair in pairs_of(standings).values()]
        self.pairs = pd.DataFrame(pairs, columns=list(Pair._fields))

    def __repr__(self) -> str:
        return f"<arena.Results in {self._out}: games, standings, pairs>"

    @cached_property
    def games(self) -> pd.DataFrame:
        """Return a row for each game that counts. They are read on first use, being many."""
        with Store(self._out) as store:
            games = list(exported_games(store, self._manifest))
        return pd.DataFrame(games, columns=list(GAME_COLUMNS))


class _Warner(Observer):
    """This observer turns a run's warnings into Python's, and says nothing else."""

    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=1)


def run(file: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Results:
    """Play what `out` lacks of the league in `file`, and write its report."""
    folder = default_out(Path(file)) if out is None else Path(out)
    with run_league(Path(file), folder, _Warner()) as results:
        write_report(results, unless_current=True)
        return Results(results)


def load(out: str | os.PathLike[str]) -> Results:
    """Open the results that a run left in the folder `out`."""
    with Store(Path(out)) as store:
        return Results(LeagueResults(store))

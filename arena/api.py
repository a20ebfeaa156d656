"""The Python API: `arena.run`, `arena.load` and `arena.rate`."""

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


class Results:
    """The games that count in an output folder, and what follows from them."""

    def __init__(self, results: LeagueResults) -> None:
        for warning in results.warnings:
            warnings.warn(warning, stacklevel=3)
        self._out = results.store.folder.absolute()
        self._manifest = results.manifest
        rows = pd.DataFrame(results.rows, columns=list(Row._fields))
        decimals = dict.fromkeys(
            "elo low high score above_next points points_low points_high".split(), "float64"
        )
        self.standings = rows.astype({"rank": "Int64", "separated": "boolean", **decimals})
        pairs = [pair for one in results.divisions for pair in pairs_of(one).values()]
        self.pairs = pd.DataFrame(pairs, columns=list(Pair._fields))

    def __repr__(self) -> str:
        return f"<arena.Results in {self._out}: games, standings, pairs>"

    @cached_property
    def games(self) -> pd.DataFrame:
        """Read when first used, since it may be large."""
        with Store(self._out) as store:
            games = list(exported_games(store, self._manifest))
        return pd.DataFrame(games, columns=list(GAME_COLUMNS))


class _Warner(Observer):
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

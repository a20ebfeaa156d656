"""`arena rate` rates players from the results in PGN files."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from arena.common.errors import ArenaError
from arena.common.pgn_reader import read_games
from arena.common.text import counted, listed
from arena.results.rate_dataframe import rate

_SCORES = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5), "½-½": (0.5, 0.5)}
_UNNAMED = frozenset({"", "?"})


def rate_pgn(files: Sequence[Path], anchor: str | None) -> pd.DataFrame:
    """Return a table of ratings, and warn of games that lack a result or two named players.

    Games are taken as independent, since PGN does not say which share an opening.
    """
    games = []
    skipped = 0
    for path in files:
        try:
            with path.open("rb") as file:
                for _, tags, _ in read_games(file):
                    white = tags.get("White", "").strip()
                    black = tags.get("Black", "").strip()
                    scores = _SCORES.get(tags.get("Result", "").strip())
                    if scores and white != black and _UNNAMED.isdisjoint((white, black)):
                        games.append(((white, black), scores))
                    else:
                        skipped += 1
        except OSError as error:
            raise ArenaError(f"cannot read {path}: {error.strerror}") from None
    if not games:
        raise ArenaError(
            f"no game in {listed(files)} has two players and a result; is it PGN, in UTF-8?"
        )
    if skipped:
        warnings.warn(
            f"left out {counted(skipped, 'game')} without a result or two players", stacklevel=1
        )
    return rate(pd.DataFrame(games, columns=["bots", "scores"]), anchor)

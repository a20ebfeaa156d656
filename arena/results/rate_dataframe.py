"""Rating games that come as a DataFrame, from arena or from anywhere else."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from math import inf, isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from arena.common.errors import ArenaError
from arena.common.text import listed, listed_briefly
from arena.config.anchor import parse_elo
from arena.games.outcome import PAIRS, shares_by
from arena.results.cautions import misfit_caution
from arena.results.gaps import gaps_in
from arena.stats import ratings
from arena.stats.misfit import misfit_of_elo
from arena.stats.placings import are_pairwise, rounds_of_pairs
from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, gather_games, gather_rounds

_SUM_TOLERANCE = 0.011  # Lets 0.33, 0.33 and 0.33 be a draw.
MAX_BOTS = 5000
_MOST_NAMED = 5  # A warning names so many groups, and so many bots of each.
_MOST_COMPARED = 1000  # Comparing every two of more bots would double the time and the memory.


class CannotRate(ArenaError, ValueError):
    """The games cannot be rated. The message says which row or column is in the way."""


def rate(games: pd.DataFrame, anchor: object = None) -> pd.DataFrame:
    """Return the Elo rating of each bot in `games`, strongest first.

    The columns are `rank`, `bot`, `elo`, `low`, `high`, `games`, `score`, `above_next` and
    `separated`. The last two are as in the standings, but are missing with over 1,000 bots.
    `games` has `bots` and `scores`, each a list by seat. Games that share a `deal` are taken to
    share their luck, and those with `points` are rated by each pair's result.
    Without `scores`, the order of the `points` decides each game, and None or NaN comes last.
    The bot named as `anchor` gets 1500; otherwise the mean does. `{NAME: ELO}` or "NAME=ELO" gives
    it another rating.
    A warning names any results that one rating for each bot cannot describe.
    """
    return rate_repeated(games, None, anchor)


def rate_repeated(games: pd.DataFrame, copies: Ints | None, anchor: object) -> pd.DataFrame:
    """Rate games as `rate` does, with each row standing for so many `copies` of itself.

    With `copies`, the games may have neither `deal` nor `points`.
    """
    names, bots, scores = _by_seat(games)
    fixed = None if anchor is None else _find_anchor(anchor, names)
    if "division" in games and games["division"].astype(str).nunique() > 1:
        warnings.warn("these games are from several divisions, and are rated as one", stacklevel=3)
    rounds = _rounds(games, bots, scores, len(names))._replace(copies=copies)
    compares = len(names) <= _MOST_COMPARED
    rated = ratings.rate(rounds, gaps=compares)
    if lonely := [names[bot] for bot in np.flatnonzero(np.isnan(rated.value))]:
        raise CannotRate(f"{listed(lonely)} never met another bot, and cannot be rated")
    if len(set(rated.group)) > 1:
        warnings.warn(_groups_caution(names, rated.group), stacklevel=3)
    misfit = misfit_of_elo(rounds, rated.value)
    if caution := misfit_caution(misfit, names):
        warnings.warn(caution, stacklevel=3)
    if fixed:
        rated = rated.anchored(*fixed)
    seated = bots != EMPTY
    weights = (seated if copies is None else seated * copies[:, None])[seated]
    played = np.bincount(bots[seated], weights).astype(np.int64)
    table = pd.DataFrame(
        {
            "bot": names,
            "elo": rated.value,
            "low": rated.value - rated.margin,
            "high": rated.value + rated.margin,
            "games": played,
            "score": np.bincount(bots[seated], weights * scores[seated]) / played,
        }
    ).sort_values("elo", ascending=False, kind="stable")
    table.insert(0, "rank", table["elo"].round(6).rank(method="min", ascending=False).astype(int))
    gaps = gaps_in(table.index.tolist(), rated, misfit) if compares else []
    table = table.reset_index(drop=True)
    table["above_next"] = pd.Series([gap.above_next for gap in gaps], dtype="float64")
    table["separated"] = pd.Series([gap.is_break for gap in gaps], dtype="boolean")
    return table


def _find_anchor(anchor: object, names: Sequence[object]) -> tuple[int, float]:
    """Return the anchor's position among `names`, and its rating. A bot's exact name wins."""
    if isinstance(anchor, Hashable) and anchor in names:
        return names.index(anchor), ratings.MEAN_ELO
    name: object
    if isinstance(anchor, Mapping):
        if len(anchor) != 1:
            raise CannotRate("the anchor must be one bot with its rating, as in {'old': 2800}")
        ((name, elo),) = anchor.items()
    elif isinstance(anchor, str) and "=" in anchor:
        name, _, elo = anchor.rpartition("=")
    else:
        raise CannotRate(f"the anchor {anchor!r} is not among the bots")
    if name not in names:
        nor = f", nor is {anchor!r}" if isinstance(anchor, str) else ""
        raise CannotRate(f"the anchor {name!r} is not among the bots{nor}")
    try:
        return names.index(name), parse_elo(str(elo))
    except ValueError as error:
        raise CannotRate(f"the anchor {name!r}: {error}") from None


def _groups_caution(names: Sequence[object], group_of: Ints) -> str:
    """Name the first few bots of the largest few groups that no game links."""
    members: dict[int, list[object]] = {}
    for name, group in zip(names, group_of.tolist(), strict=True):
        members.setdefault(group, []).append(name)
    groups = sorted(members.values(), key=len, reverse=True)
    spelt = [f"({listed_briefly(group, _MOST_NAMED)})" for group in groups]
    return (
        f"the bots form {len(groups):,} groups that never meet, and cannot be compared:"
        f" {listed_briefly(spelt, _MOST_NAMED)}. Check whether a name is spelt in two ways"
    )


def _rounds(games: pd.DataFrame, bots: Ints, scores: Floats, bot_count: int) -> Rounds:
    """Gather the games into rounds, as duels if their shares came from comparing each pair."""
    deals = _deals(games)
    if "points" in games:
        has_points = games["points"].map(_is_list).to_numpy(bool)
        for sides, shares in ((bots, scores), _by_team(bots, scores)):
            if are_pairwise(shares[has_points], sides[has_points] != EMPTY):
                return rounds_of_pairs(*gather_games(sides, shares, deals, bot_count))
    return gather_rounds(bots, scores, deals, bot_count)


def _by_team(bots: Ints, scores: Floats) -> tuple[Ints, Floats]:
    """Return the games with each bot only in the first of its seats, and all its shares there."""
    same = bots[:, :, None] == bots[:, None]
    is_first = same.argmax(axis=2) == np.arange(bots.shape[1])
    return np.where(is_first, bots, EMPTY), (same * scores[:, None]).sum(axis=2) * is_first


def _is_list(cell: object) -> bool:
    return isinstance(cell, list | tuple) or (isinstance(cell, np.ndarray) and cell.ndim == 1)


def _by_seat(games: pd.DataFrame) -> tuple[list[object], Ints, Floats]:
    """Return the bots' names, and arrays by game and seat of their numbers and their shares.

    Raises CannotRate for games that are not in the documented form.
    """
    if not isinstance(games, pd.DataFrame):
        raise CannotRate(f"expected a DataFrame of games, not {type(games).__name__}")
    if "bots" not in games:
        raise CannotRate("the games have no column `bots`")
    if "scores" not in games and "points" not in games:
        raise CannotRate("the games have no column `scores` or `points`")
    results = "scores" if "scores" in games else "points"
    for column in ("bots", "scores", "deal", "division", "points"):
        if column in games and isinstance(games[column], pd.DataFrame):
            raise CannotRate(f"the games have more than one column `{column}`")
    if games.empty:
        raise CannotRate("there are no games to rate")

    def refuse(bad: Flags, cause: str) -> None:
        if bad.any():
            raise CannotRate(f"row {games.index[int(bad.argmax())]}: {cause}")

    sizes = []
    for column in ("bots", results):
        cells = games[column].tolist()
        size = [len(cell) if _is_list(cell) else -1 for cell in cells]
        sizes.append(np.array(size))
        refuse(sizes[-1] < 0, f"`{column}` is not a list; parse a CSV's with json.loads")
    refuse(sizes[0] != sizes[1], f"`bots` and `{results}` differ in length")
    refuse(sizes[0] < 2, "a game needs at least two bots")
    seated = np.arange(sizes[0].max()) < sizes[0][:, None]
    bots, scores = np.full(seated.shape, EMPTY), np.zeros(seated.shape)
    try:
        flat = pd.Series(list(chain.from_iterable(games["bots"])), dtype=object)
        bots[seated], names = pd.factorize(flat, sort=True)
        shares = games["scores"] if results == "scores" else map(_shares_of, games["points"])
        scores[seated] = np.array(list(chain.from_iterable(shares)), float)
    except (TypeError, ValueError, OverflowError) as error:
        raise CannotRate(f"`bots` must hold names, and `{results}` numbers: {error}") from None
    refuse(((bots == EMPTY) & seated).sum(axis=1) > 0, "a bot has no name")
    refuse(~(scores.min(axis=1) >= 0), "a score is missing or negative")
    total = scores.sum(axis=1)
    refuse(
        np.abs(total - 1) > _SUM_TOLERANCE,
        "`scores` must be shares that sum to 1; call the column `points` if it holds rewards",
    )
    if len(names) > MAX_BOTS:
        raise CannotRate(f"{len(names):,} bots is over the limit of {MAX_BOTS:,}")
    return list(names), bots, scores / total[:, None]


def _shares_of(points: Sequence[Any]) -> tuple[float, ...]:
    """Return the shares that a game's points earn. A seat with none made a fault, and is last."""
    numbers = [nan if number is None or number is pd.NA else float(number) for number in points]
    return shares_by(PAIRS, [-inf if isnan(number) else number for number in numbers])


def _deals(games: pd.DataFrame) -> Ints | None:
    """Return a number for each game's deal. A game without a deal gets a number of its own."""
    if "deal" not in games:
        return None
    try:
        deals, known = pd.factorize(games["deal"])
    except TypeError as error:
        raise CannotRate(f"`deal` must hold a name or a number for each game: {error}") from None
    return np.where(deals < 0, len(known) + np.cumsum(deals < 0), deals)

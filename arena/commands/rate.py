"""`arena rate` rates players from the results in PGN files."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pandas as pd

from arena.common.errors import ArenaError
from arena.common.lines import line_numbers_in
from arena.common.pgn_reader import Flaw, PgnGame, read_games
from arena.common.text import counted, listed
from arena.common.unpacked import STDIN, open_unpacked
from arena.results.rate_dataframe import rate_repeated
from arena.stats.advantage import first_players_advantage

_SCORES = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5), "½-½": (0.5, 0.5)}
_UNNAMED = frozenset({"", "?"})
_ONE_NAME = "in which White and Black have the same name"
_MOST_NAMED = 100  # This is for each file and cause.

_RatedGame = tuple[tuple[str, str], tuple[float, float]]  # The two players, and their scores.


class RatedGames(NamedTuple):
    """This holds the ratings that some games give, and what those games show as a whole."""

    table: pd.DataFrame  # It has the columns that `arena.rate` returns.
    games: int
    draws: int
    whites_points: float
    advantage: float | None  # White's, in Elo. None if the games cannot tell it from the ratings.

    def summary(self) -> list[str]:
        """Return a line on the first player's advantage, and one on the share of draws."""
        advantage = "unknown, since these games cannot tell it from the ratings"
        if self.advantage is not None:
            advantage = f"{round(self.advantage, 1) + 0.0:+.1f} Elo"  # Zero must not be -0.0.
        return [
            f"White's advantage: {advantage} (White scored {self.whites_points / self.games:.1%})",
            f"Draws: {self.draws / self.games:.1%} of {counted(self.games, 'game')}",
        ]


class _Remarks:
    """This gathers the games of one file that the user must be told of, by what is to be said."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._counts: Counter[tuple[str, str]] = Counter()
        self._places: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)

    def add(self, verb: str, cause: str, game: PgnGame, offset: int | None = None) -> None:
        """Note what was done with a game and why. `offset` says where in it the cause lies."""
        self._counts[verb, cause] += 1
        if self._counts[verb, cause] <= _MOST_NAMED:
            self._places[verb, cause].append((game.offset, offset or game.offset))

    def has_left_out(self, cause: str) -> bool:
        return ("left out", cause) in self._counts

    def sentences(self, file: BinaryIO) -> Iterator[str]:
        """Yield a sentence for each cause, with its games' lines in `file`, which it closes."""
        offsets = {offset for places in self._places.values() for at in places for offset in at}
        file.seek(0)
        line_of = line_numbers_in(file, offsets)
        for (verb, cause), count in self._counts.items():
            lines = [
                f"{line_of[start]}"
                + (f" (see line {line_of[flaw]})" if line_of[flaw] != line_of[start] else "")
                for start, flaw in self._places[verb, cause]
            ]
            if count > _MOST_NAMED:
                lines.append(f"{count - _MOST_NAMED:,} more")
            where = f"{'line' if count == 1 else 'lines'} {listed(lines)}"
            yield f"{self._file_name}: {verb} {counted(count, 'game')} {cause}, at {where}"


def _rated_game(game: PgnGame, remarks: _Remarks) -> _RatedGame | None:
    """Return a game's players and scores. If it cannot count, add the reason to `remarks`."""
    for flaw in (Flaw.OPEN_COMMENT, Flaw.OPEN_VARIATION):
        if flaw in game.flaws:
            remarks.add("left out", f"with {flaw.value}", game, game.flaws[flaw])
            return None
    white, black, result = (game.tags.get(tag, "").strip() for tag in ("White", "Black", "Result"))
    results = {_SCORES[text] for text in (result, game.marker) if text in _SCORES}
    if len(results) > 1:
        remarks.add("left out", "with one result in the tags and another after the moves", game)
        return None
    if not results or not _UNNAMED.isdisjoint((white, black)):
        if (offset := game.flaws.get(Flaw.BROKEN_TAG)) is not None:
            remarks.add("left out", f"with {Flaw.BROKEN_TAG.value}", game, offset)
        else:
            remarks.add("left out", "without a result or two players", game)
        return None
    if white == black:
        remarks.add("left out", _ONE_NAME, game)
        return None
    if game.moves and not game.marker:
        remarks.add("counted", "whose moves break off without a result", game)
    for flaw, offset in game.flaws.items():
        remarks.add("counted", f"with {flaw.value}", game, offset)
    return (white, black), results.pop()


def _warn_of_repeats(files: Sequence[Path]) -> None:
    """Warn of each file that is given more than once, under whatever paths."""
    seen = set()
    for path in files:
        if path == STDIN or not os.path.isfile(path):  # A pipe gives its games only once.
            continue
        if (real_path := os.path.realpath(path)) in seen:
            warnings.warn(f"{path} is given again, so its games count again", stacklevel=1)
        seen.add(real_path)


def rate_pgn(files: Sequence[Path], anchor: str | None) -> RatedGames:
    """Rate the games in some files, and warn, by line, of those that are left out.

    Games are taken as independent, since PGN does not say which share an opening. So only the
    count of each result between each two players is kept.
    """
    games: Counter[_RatedGame] = Counter()
    hint = "is it PGN, in UTF-8?"
    if files.count(STDIN) > 1:
        raise ArenaError("- is given twice, but stdin can be read only once")
    _warn_of_repeats(files)
    for path in files:
        name = _name_of(path)
        remarks = _Remarks(name)
        games_before = games.total()
        try:
            with open_unpacked(path) as file:
                games.update(
                    filter(None, (_rated_game(game, remarks) for game in read_games(file)))
                )
                sentences = list(remarks.sentences(file))
        except OSError as error:
            raise ArenaError(f"cannot read {name}: {error.strerror or error}") from None
        if games.total() == games_before and not sentences and len(files) > 1:
            sentences.append(f"{name} holds no game")
        if remarks.has_left_out(_ONE_NAME):
            hint = "White and Black must have different names"
        for sentence in sentences:
            warnings.warn(sentence, stacklevel=1)
    if not games:
        names = listed([_name_of(path) for path in files])
        raise ArenaError(f"no game in {names} has two players and a result; {hint}")
    return _rate_counted(games, anchor)


def _name_of(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


def _rate_counted(games: Counter[_RatedGame], anchor: str | None) -> RatedGames:
    copies = np.array(list(games.values()))
    table = rate_repeated(pd.DataFrame(list(games), columns=["bots", "scores"]), copies, anchor)
    number_of = {name: number for number, name in enumerate(table["bot"])}
    white, black = np.array([[number_of[name] for name in names] for names, _ in games]).T
    scores = np.array([score for _, (score, _) in games], float)
    return RatedGames(
        table=table,
        games=games.total(),
        draws=int(copies[scores == 0.5].sum()),
        whites_points=float(copies @ scores),
        advantage=first_players_advantage(white, black, copies.astype(float), copies * scores),
    )

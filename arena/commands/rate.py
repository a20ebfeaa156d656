"""`arena rate` rates players from the results in PGN files."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from arena.common.errors import ArenaError
from arena.common.lines import line_numbers
from arena.common.pgn_reader import Flaw, PgnGame, read_games
from arena.common.text import counted, listed
from arena.results.rate_dataframe import rate

_SCORES = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5), "½-½": (0.5, 0.5)}
_UNNAMED = frozenset({"", "?"})
_ONE_NAME = "in which White and Black have the same name"
_MOST_NAMED = 100  # This is for each file and cause.

_RatedGame = tuple[tuple[str, str], tuple[float, float]]  # The two players, and their scores.


class _Remarks:
    """This gathers the games of one file that the user must be told of, by what is to be said."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._counts: Counter[tuple[str, str]] = Counter()
        self._places: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)

    def add(self, verb: str, cause: str, game: PgnGame, offset: int | None = None) -> None:
        """Note what was done with a game and why. `offset` says where in it the cause lies."""
        self._counts[verb, cause] += 1
        if self._counts[verb, cause] <= _MOST_NAMED:
            self._places[verb, cause].append((game.offset, offset or game.offset))

    def has_left_out(self, cause: str) -> bool:
        return ("left out", cause) in self._counts

    def sentences(self) -> Iterator[str]:
        """Yield a sentence for each cause, with the lines of its games."""
        offsets = {offset for places in self._places.values() for at in places for offset in at}
        line_of = line_numbers(self._path, offsets)
        for (verb, cause), count in self._counts.items():
            lines = [
                f"{line_of[start]}"
                + (f" (see line {line_of[flaw]})" if line_of[flaw] != line_of[start] else "")
                for start, flaw in self._places[verb, cause]
            ]
            if count > _MOST_NAMED:
                lines.append(f"{count - _MOST_NAMED:,} more")
            where = f"{'line' if count == 1 else 'lines'} {listed(lines)}"
            yield f"{self._path}: {verb} {counted(count, 'game')} {cause}, at {where}"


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
        if (real_path := os.path.realpath(path)) in seen:
            warnings.warn(f"{path} is given again, so its games count again", stacklevel=1)
        seen.add(real_path)


def rate_pgn(files: Sequence[Path], anchor: str | None) -> pd.DataFrame:
    """Return a table of ratings, and warn, by line, of the games that are left out.

    Games are taken as independent, since PGN does not say which share an opening.
    """
    games: list[_RatedGame] = []
    hint = "is it PGN, in UTF-8?"
    _warn_of_repeats(files)
    for path in files:
        remarks = _Remarks(path)
        games_before = len(games)
        try:
            with path.open("rb") as file:
                games += filter(None, (_rated_game(game, remarks) for game in read_games(file)))
            sentences = list(remarks.sentences())
        except OSError as error:
            raise ArenaError(f"cannot read {path}: {error.strerror or error}") from None
        if len(games) == games_before and not sentences and len(files) > 1:
            sentences.append(f"{path} holds no game")
        if remarks.has_left_out(_ONE_NAME):
            hint = "White and Black must have different names"
        for sentence in sentences:
            warnings.warn(sentence, stacklevel=1)
    if not games:
        raise ArenaError(f"no game in {listed(files)} has two players and a result; {hint}")
    return rate(pd.DataFrame(games, columns=["bots", "scores"]), anchor)

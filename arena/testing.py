"""The conformance suite that every game must pass."""

import os
import warnings
from collections.abc import Mapping

from arena.games import Game
from arena.games.spec import GameChoice, load_game
from arena.records.terms import GameSpec
from arena.referee.conformance import examine

__all__ = ["check_game"]


def check_game(
    game: type[Game] | Game | str | os.PathLike[str],
    *,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    games: int = 20,
    seed: int = 0,
) -> None:
    """Play random games, and raise AssertionError at the first breach of the `Game` contract.
    What is playable but unwise gets a warning.

    `game` is a `Game` or its class, a file, a folder or a name. Without `players`, every number
    of seats up to four (or the smallest) is tried.
    """
    tables: list[tuple[Game, GameSpec | None]] = []
    if isinstance(game, Game):
        tables.append((game, None))
    else:
        choice = GameChoice(os.fspath(game)) if isinstance(game, str | os.PathLike) else None
        kind = choice.kind if choice else game
        assert isinstance(kind, type)
        sizes = [size for size in kind.seats if size <= max(4, min(kind.seats))]
        for size in [players] if players else sizes:
            spec = choice.specify(size, rules or {}) if choice else None
            tables.append((load_game(spec) if spec else kind(size, rules), spec))
    for warning in dict.fromkeys(text for table in tables for text in examine(*table, games, seed)):
        warnings.warn(warning, stacklevel=2)

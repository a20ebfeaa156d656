"""`check_game` runs the conformance suite that every game must pass."""

import os
import warnings
from collections.abc import Mapping

from arena.games import Game, HostedGame
from arena.games.spec import GameChoice, load_game
from arena.records.terms import GameSpec
from arena.referee.conformance import examine
from arena.referee.hosted_trials import examine_hosted

__all__ = ["check_game"]

_MOST_SEATS_TRIED = 4


def check_game(
    game: type[Game] | Game | str | os.PathLike[str],
    *,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    games: int = 20,
    seed: int = 0,
) -> None:
    """Play random games, and raise AssertionError at the first breach of the `Game` contract.

    Whatever is playable but unwise gets a warning.

    `game` is a `Game` class, a file, a folder or a name, to be played with the options in `rules`.
    Without `players`, every number of seats up to four is tried, or else the smallest that the
    game allows. A `Game` instance is checked as it is. `games` are played for each number of
    seats, and another `seed` gives other games.
    """
    cautions = []
    for variant, spec in _variants(game, players, rules):
        if isinstance(variant, HostedGame):
            cautions += examine_hosted(variant, games, seed)
        else:
            cautions += examine(variant, spec, games, seed)
    for caution in dict.fromkeys(cautions):
        warnings.warn(caution, stacklevel=2)


def _variants(
    game: type[Game] | Game | str | os.PathLike[str],
    players: int | None,
    rules: Mapping[str, object] | None,
) -> list[tuple[Game, GameSpec | None]]:
    """Return the game for each number of seats to be tried, with its spec if it was named."""
    if isinstance(game, Game):
        return [(game, None)]
    if isinstance(game, str | os.PathLike):
        choice = GameChoice(os.fspath(game))
        specs = (
            choice.specify(size, rules or {}) for size in _seat_counts(choice.game_class, players)
        )
        return [(load_game(spec), spec) for spec in specs]
    assert isinstance(game, type)
    return [(game(size, rules), None) for size in _seat_counts(game, players)]


def _seat_counts(game_class: type[Game], players: int | None) -> list[int]:
    """Return the numbers of seats to try: `players` if it is given, or else the smaller ones."""
    if players:
        return [players]
    most = max(_MOST_SEATS_TRIED, min(game_class.seats))
    return [size for size in game_class.seats if size <= most]

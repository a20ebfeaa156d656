"""This module turns a game into a `GameSpec`, which can be sent and stored, and back."""

import sys
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path

from arena.common.errors import ArenaError
from arena.games import folders, lookup
from arena.games.base import PETTINGZOO, Game
from arena.games.blame import blaming
from arena.games.referees import files
from arena.games.traits import fix_traits, traits_of
from arena.records.terms import GameSpec


class GameChoice:
    """This is the game that a user in `folder` calls `name`, before its options are chosen.

    Making one finds and loads the game's class, and raises ArenaError if that fails.
    """

    def __init__(self, name: str, folder: Path = Path()) -> None:
        self.reference = lookup.resolve(name, str(folder))
        self.source: bytes | None = None  # The contents of a user's file, or a folder's.
        self.folder: Path | None = None  # The game's own folder, if it is one.
        if lookup.is_file(self.reference):
            path = folder / Path(self.reference).expanduser()
            self.source = lookup.read_source(str(path))
            self.reference = path.name
        elif file := lookup.environment_file(self.reference, str(folder)):
            path = folder / Path(file).expanduser()
            self.source = lookup.read_source(str(path))
            self.reference = PETTINGZOO + path.name
        elif lookup.is_folder(self.reference):
            self.folder = (folder / Path(self.reference).expanduser()).resolve()
            is_referee = folders.has_referee(self.folder)
            self.source = files.take(self.folder) if is_referee else folders.pack(self.folder)
            self.reference = f"{self.folder.name}/"
        self.game_class = lookup.load_class(self.reference, self.source)

    def specify(self, players: int | None, rules: Mapping[str, object]) -> GameSpec:
        """Return the game's spec for these seats and options, or raise ValueError if it refuses."""
        with blaming(self.game_class.name, ValueError):
            try:
                game = self.game_class(players, rules)
            except ValueError as refusal:
                # A game may refuse its options. Raised afresh, that is not blamed on its code.
                raise ValueError(str(refusal)) from None
            traits = traits_of(game)
        return GameSpec(
            name=game.name,
            reference=self.reference,
            revision=_revision(self.game_class, self.reference, self.source),
            players=game.players,
            rules=tuple(game.rules.items()),
            source=self.source,
            teams=traits.teams,
            rank_by=traits.rank_by,
        )


def _revision(game_class: type[Game], reference: str, source: bytes | None) -> str:
    """Return the game's `revision`, joined to a hash of its code if that is a user's."""
    if lookup.is_package(reference):
        source = Path(sys.modules[game_class.__module__].__file__ or "").read_bytes()
    elif folders.is_index(source):
        source = files.identity(source)
    if source is None:
        return str(game_class.revision)
    return f"{game_class.revision}-{sha256(source).hexdigest()[:16]}"


@cache
def load_game(spec: GameSpec) -> Game:
    """Return the game that a spec describes, or raise ArenaError if its code has changed."""
    game_class = lookup.load_class(spec.reference, spec.source)
    if (revision := _revision(game_class, spec.reference, spec.source)) != spec.revision:
        raise ArenaError(
            f"these games need revision {spec.revision} of {spec.name}, but {revision} is installed"
        )
    if spec.ends_as_fastchess:
        from arena.games.chess.fastchess import FastchessChess  # It needs the chess extra.

        game_class = FastchessChess
    with blaming(spec.name):
        game = game_class(spec.players, dict(spec.rules))
        fix_traits(game, spec.teams)
    return game


def package_path(spec: GameSpec) -> Path | None:
    """Return the top-level module or package of an installed game, or None for any other game."""
    if not lookup.is_package(spec.reference):
        return None
    top = sys.modules[type(load_game(spec)).__module__.partition(".")[0]]
    if package_folders := getattr(top, "__path__", None):
        return Path(next(iter(package_folders)))
    return Path(str(top.__file__))

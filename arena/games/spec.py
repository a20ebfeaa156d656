"""Turning a game into a value that can be sent and stored, and back."""

import sys
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path

from arena.common.errors import ArenaError
from arena.games import folders, lookup
from arena.games.base import Game
from arena.games.blame import blaming
from arena.games.traits import fix_traits, traits_of
from arena.records.terms import GameSpec


class GameChoice:
    """A game that has been found, before its options are chosen."""

    def __init__(self, name: str, folder: Path = Path()) -> None:
        self.reference = lookup.resolve(name, str(folder))
        self.source = self.folder = None
        if lookup.is_file(self.reference):
            path = folder / Path(self.reference).expanduser()
            self.source = lookup.read_source(str(path))
            self.reference = path.name
        elif lookup.is_folder(self.reference):
            self.folder = (folder / Path(self.reference).expanduser()).resolve()
            self.source, self.reference = folders.pack(self.folder), f"{self.folder.name}/"
        self.kind = lookup.load_class(self.reference, self.source)

    def specify(self, players: int | None, rules: Mapping[str, object]) -> GameSpec:
        """Raises ValueError if the game cannot be played so."""
        with blaming(self.kind.name, ValueError):
            try:
                game = self.kind(players, rules)
            except ValueError as refusal:  # How a game refuses its options.
                raise ValueError(str(refusal)) from None
            traits = traits_of(game)
        revision = _revision(self.kind, self.reference, self.source)
        rule_pairs = tuple(game.rules.items())
        kind = (traits.teams, traits.rank_by)
        return GameSpec(
            game.name, self.reference, revision, game.players, rule_pairs, self.source, *kind
        )


def _revision(kind: type[Game], reference: str, source: bytes | None) -> str:
    if lookup.is_package(reference):
        source = Path(sys.modules[kind.__module__].__file__ or "").read_bytes()
    if source is None:
        return str(kind.revision)
    return f"{kind.revision}-{sha256(source).hexdigest()[:16]}"


@cache
def load_game(spec: GameSpec) -> Game:
    kind = lookup.load_class(spec.reference, spec.source)
    if (revision := _revision(kind, spec.reference, spec.source)) != spec.revision:
        raise ArenaError(
            f"these games need revision {spec.revision} of {spec.name}, but {revision} is installed"
        )
    with blaming(spec.name):
        game = kind(spec.players, dict(spec.rules))
        fix_traits(game, spec.teams)
    return game


def package_path(spec: GameSpec) -> Path | None:
    """The top-level module or package that an installed game comes from."""
    if not lookup.is_package(spec.reference):
        return None
    top = sys.modules[type(load_game(spec)).__module__.partition(".")[0]]
    return Path(next(iter(getattr(top, "__path__", None) or [str(top.__file__)])))

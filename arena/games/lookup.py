"""Finding a game by its name: built in, a file or folder, an installed package, or OpenSpiel's.

Bots import this module, so whatever only plugins need is imported when they are used.
"""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

from arena.common.errors import ArenaError
from arena.common.text import slug, unknown
from arena.games.base import OPENSPIEL, Game
from arena.games.blame import blaming
from arena.protocol import RESERVED_KEYS

ENTRY_POINTS = "arena.games"
# Only these are guessed from a bot, or beat an installed game of their name.
FIRST_GAMES = ("anirac", "prime-rummy")
GAME_VARIABLE = "ARENA_GAME"  # Tells a bot's SDK which game to load before it says `ready`.


@cache
def built_in_names() -> list[str]:
    """Each folder here that has a `rules.py` is a game."""
    here = os.path.dirname(__file__)
    return sorted(
        slug(entry) for entry in os.listdir(here) if os.path.exists(f"{here}/{entry}/rules.py")
    )


def installed_games() -> dict[str, str]:
    """The names of other packages' games, and their `module:Class` references."""
    from importlib.metadata import entry_points

    return {slug(entry.name): entry.value for entry in entry_points(group=ENTRY_POINTS)}


def is_file(reference: str) -> bool:
    return reference.lower().endswith(".py")


def is_folder(reference: str) -> bool:
    return reference.endswith("/")


def is_package(reference: str) -> bool:
    is_arenas = reference in built_in_names() or reference.startswith(OPENSPIEL)
    return not (is_arenas or is_file(reference) or is_folder(reference))


def resolve(name: str, folder: str = ".") -> str:
    """The reference that `load_class` takes, for a game as a user types it in `folder`."""
    name = name.strip()
    if name.lower().startswith(OPENSPIEL):
        return OPENSPIEL + name[len(OPENSPIEL) :].strip().lower()
    if is_file(name):
        return name
    path = os.path.join(folder, os.path.expanduser(name))
    has_game = os.path.isfile(f"{path}/game.py")
    if not (has_game and "/" in name):
        if slug(name) in FIRST_GAMES:
            return slug(name)
        if installed := installed_games().get(slug(name)):
            return installed
        if slug(name) in built_in_names():
            return slug(name)
    if has_game:
        return f"{name.rstrip('/')}/"
    if os.path.isdir(path):
        raise ArenaError(f"the folder {name} has no game.py")
    raise ArenaError(unknown("game", name, [*built_in_names(), *installed_games()]))


def read_source(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise ArenaError(f"cannot read the game file {path}: {error.strerror}") from None


@cache
def load_class(reference: str, source: bytes | None = None) -> type[Game]:
    """The game that `reference` names. `source` stands in for a file's or a folder's contents."""
    if reference.startswith(OPENSPIEL):
        from arena.games.adapters.openspiel import game_class

        return game_class(reference.removeprefix(OPENSPIEL))
    if reference in built_in_names():
        built_in: type[Game] = import_module(f"arena.games.{reference.replace('-', '_')}").GAME
        return built_in
    with blaming(reference):
        is_own = is_file(reference) or is_folder(reference)
        found = _run_own(reference, source) if is_own else _import_package(reference)
    return _checked(found, reference)


def _run_own(reference: str, source: bytes | None) -> ModuleType:
    from arena.games import modules

    if is_file(reference):
        return modules.run_file(reference, read_source(reference) if source is None else source)
    if source is None:
        return modules.run_folder(reference, reference)
    from arena.games.folders import unpacked

    return modules.run_folder(str(unpacked(source)), reference)


def _import_package(reference: str) -> object:
    module, _, attribute = reference.partition(":")
    return getattr(import_module(module), attribute) if attribute else import_module(module)


def _checked(found: object, reference: str) -> type[Game]:
    candidates = [found]
    if isinstance(found, ModuleType):
        candidates = [
            item
            for item in vars(found).values()
            if str(getattr(item, "__module__", "")).startswith(found.__name__)
        ]
    games = {item for item in candidates if isinstance(item, type) and issubclass(item, Game)}
    if not games and isinstance(found, ModuleType) and found.__package__:  # A helper may define it.
        games = {
            item
            for item in vars(found).values()
            if isinstance(item, type)
            and issubclass(item, Game)
            and item.__module__.startswith(found.__package__)
        }
    if len(games) != 1:
        raise ArenaError(
            f"{reference} must define one subclass of arena.games.Game, and has {len(games)}"
        )
    game = games.pop()
    name = getattr(game, "name", None)
    if not isinstance(name, str) or name.split() != [name]:
        raise ArenaError(f"the game in {reference} needs a `name` of one word")
    if reserved := sorted(game.options.keys() & RESERVED_KEYS):
        raise ArenaError(f"{name} has an option {reserved[0]!r}, a key that the protocol uses")
    return game

"""This module finds a game's class from the name that a user gives it.

A name is first resolved to a *reference*, whose form says where the game is: `anirac` is built in,
`stones.py` is a file, `hangman/` is a folder, `package.module:Class` is installed, and
`openspiel:hex` is another library's, which the adapter of that name brings in.

Bots import this module, so whatever only plugins need is imported when they are used.
"""

import os
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TypeGuard

from arena.common.errors import ArenaError
from arena.common.paths import with_slashes
from arena.common.text import slug, unknown
from arena.games.base import KAGGLE, OPENSPIEL, PETTINGZOO, Game
from arena.games.blame import blaming
from arena.protocol import RESERVED_KEYS

ENTRY_POINTS = "arena.games"  # The group in which an installed package offers its games.
# Only these built-in games are guessed from a bot, or win over an installed game of their name.
FIRST_GAMES = ("anirac", "prime-rummy")
# This variable tells a bot's SDK which game to load before it says `ready`.
GAME_VARIABLE = "ARENA_GAME"
LIBRARIES = (OPENSPIEL, KAGGLE, PETTINGZOO)


@cache
def built_in_names() -> list[str]:
    """Return the names of the built-in games. Each folder here that has a `rules.py` is one."""
    here = os.path.dirname(__file__)
    return sorted(
        slug(entry) for entry in os.listdir(here) if os.path.exists(f"{here}/{entry}/rules.py")
    )


def installed_games() -> dict[str, str]:
    """Return the `module:Class` reference of each game that another package offers, by name."""
    from importlib.metadata import entry_points

    return {slug(entry.name): entry.value for entry in entry_points(group=ENTRY_POINTS)}


def is_file(reference: str) -> bool:
    """Say whether a reference names a user's game file."""
    return reference.lower().endswith(".py") and not reference.startswith(LIBRARIES)


def is_folder(reference: str) -> bool:
    """Say whether a reference names a user's game folder."""
    return reference.endswith("/")


def is_package(reference: str) -> bool:
    """Say whether a reference names a game in another installed package."""
    is_arenas = reference in built_in_names() or reference.startswith(LIBRARIES)
    return not (is_arenas or is_file(reference) or is_folder(reference))


def resolve(name: str, folder: str = ".") -> str:
    """Return the reference for a game that a user in `folder` calls `name`.

    This raises ArenaError if there is no such game.
    """
    name = name.strip()
    if name.lower().startswith(LIBRARIES):
        library, _, rest = name.partition(":")
        reference = f"{library.lower()}:{rest.strip()}"
        return reference if reference.startswith(PETTINGZOO) else reference.lower()
    name = with_slashes(name)
    if is_file(name):
        return name
    if os.path.basename(name) == "game.yaml":
        name = f"{os.path.dirname(name) or '.'}/"
    path = os.path.join(folder, os.path.expanduser(name))
    has_game = os.path.isfile(f"{path}/game.py") or os.path.isfile(f"{path}/game.yaml")
    is_written_as_path = has_game and "/" in name
    if not is_written_as_path:  # A game's name wins over a folder's.
        if slug(name) in FIRST_GAMES:
            return slug(name)
        if installed := installed_games().get(slug(name)):
            return installed
        if slug(name) in built_in_names():
            return slug(name)
    if has_game:
        return f"{name.rstrip('/')}/"
    if os.path.isdir(path):
        raise ArenaError(f"the folder {name} has no game.py, nor a game.yaml")
    if "/" in name:
        raise ArenaError(f"there is no game at {name}; give the path of its folder or its .py file")
    if _is_kaggles(name):
        raise ArenaError(f"unknown game {name!r}; did you mean '{KAGGLE}{name}'?")
    raise ArenaError(unknown("game", name, [*built_in_names(), *installed_games()]))


def environment_file(reference: str, folder: str = ".") -> str | None:
    """Return the path, from `folder`, of the user's own file that a PettingZoo reference names."""
    if not reference.startswith(PETTINGZOO):
        return None
    name = reference.removeprefix(PETTINGZOO)
    if name.endswith(".py"):
        return name
    is_beside = "." not in name and os.path.isfile(os.path.join(folder, f"{name}.py"))
    return f"{name}.py" if is_beside else None


def _is_kaggles(name: str) -> bool:
    """Say whether kaggle-environments is installed and has this game, without importing it."""
    from importlib.util import find_spec

    library = find_spec("kaggle_environments")
    folders = (library.submodule_search_locations or ()) if library else ()
    return any(os.path.isfile(f"{folder}/envs/{name}/{name}.py") for folder in folders)


def read_source(path: str) -> bytes:
    """Return the contents of a game file, or raise ArenaError if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise ArenaError(f"cannot read the game file {path}: {error.strerror}") from None


@cache
def load_class(reference: str, source: bytes | None = None) -> type[Game]:
    """Return the class of the game that `reference` names, or raise ArenaError.

    `source`, if it is given, is used in place of the file or the packed folder.
    """
    if reference.startswith(LIBRARIES):
        library, _, name = reference.partition(":")
        make = import_module(f"arena.games.adapters.{library}").game_class
        adapted: type[Game] = make(name) if source is None else make(name, source)
        return adapted
    if reference in built_in_names():
        built_in: type[Game] = import_module(f"arena.games.{reference.replace('-', '_')}").GAME
        return built_in
    if source and is_folder(reference):
        from arena.games.folders import is_index

        if is_index(source):
            refereed: type[Game] = import_module("arena.games.adapters.referee").game_class(source)
            return refereed
    with blaming(reference):
        if is_file(reference) or is_folder(reference):
            loaded: object = _run_file_or_folder(reference, source)
        else:
            loaded = _import_package(reference)
    return _checked_game_class(loaded, reference)


def _run_file_or_folder(reference: str, source: bytes | None) -> ModuleType:
    """Run a user's game file or folder, from `source` if it is given, and return its module."""
    from arena.games import modules

    if is_file(reference):
        return modules.run_file(reference, read_source(reference) if source is None else source)
    if source is None:
        return modules.run_folder(reference, reference)
    from arena.games.folders import unpacked

    return modules.run_folder(str(unpacked(source)), reference)


def _import_package(reference: str) -> object:
    """Import the module, or the attribute, that a reference such as `module:Class` names."""
    module, _, attribute = reference.partition(":")
    return getattr(import_module(module), attribute) if attribute else import_module(module)


def _is_game_class(value: object) -> TypeGuard[type[Game]]:
    return isinstance(value, type) and issubclass(value, Game)


def _game_classes_in(loaded: object) -> set[type[Game]]:
    """Return the games that a module defines, or `loaded` itself if it is a game's class.

    A module that defines none may offer one that it imports from its own package.
    """
    if not isinstance(loaded, ModuleType):
        return {loaded} if _is_game_class(loaded) else set()
    visible = {value for value in vars(loaded).values() if _is_game_class(value)}
    games = {game for game in visible if game.__module__.startswith(loaded.__name__)}
    if not games and loaded.__package__:
        return {game for game in visible if game.__module__.startswith(loaded.__package__)}
    return games


def _checked_game_class(loaded: object, reference: str) -> type[Game]:
    """Return the one game in what was loaded, or raise ArenaError if it is missing or unfit."""
    games = _game_classes_in(loaded)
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

"""Finding a game by its name: built in, a file, an installed package, or OpenSpiel's.

Bots import this module, so whatever only plugins need is imported when they are used.
"""

import os
import sys
from functools import cache
from importlib import import_module
from types import ModuleType

from arena.errors import ArenaError
from arena.games.base import OPENSPIEL, Game
from arena.games.blame import FILE_MODULE, blaming
from arena.protocol import RESERVED_KEYS
from arena.text import slug, unknown

ENTRY_POINTS = "arena.games"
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


def is_package(reference: str) -> bool:
    return not (
        reference in built_in_names() or reference.startswith(OPENSPIEL) or is_file(reference)
    )


def resolve(name: str) -> str:
    """The reference that `load_class` takes, for a game's name as a user types it."""
    name = name.strip()
    if name.lower().startswith(OPENSPIEL):
        return OPENSPIEL + name[len(OPENSPIEL) :].strip().lower()
    if is_file(name):
        return name
    if slug(name) in built_in_names():
        return slug(name)
    installed = installed_games()
    if slug(name) not in installed:
        raise ArenaError(unknown("game", name, [*built_in_names(), *installed]))
    return installed[slug(name)]


def read_source(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise ArenaError(f"cannot read the game file {path}: {error.strerror}") from None


@cache
def load_class(reference: str, source: bytes | None = None) -> type[Game]:
    """The game that `reference` names. `source` stands in for a game file's contents."""
    if reference.startswith(OPENSPIEL):
        from arena.games.openspiel import game_class

        return game_class(reference.removeprefix(OPENSPIEL))
    if reference in built_in_names():
        built_in: type[Game] = import_module(f"arena.games.{reference.replace('-', '_')}").GAME
        return built_in
    if is_file(reference) and source is None:
        source = read_source(reference)
    with blaming(reference):
        found = _import_package(reference) if source is None else _run_file(reference, source)
    return _checked(found, reference)


def _import_package(reference: str) -> object:
    module, _, attribute = reference.partition(":")
    return getattr(import_module(module), attribute) if attribute else import_module(module)


def _run_file(path: str, source: bytes) -> ModuleType:
    import linecache
    from importlib.util import decode_source
    from zlib import crc32

    module = ModuleType(f"{FILE_MODULE}{crc32(source):x}")
    sys.modules[module.__name__] = module
    # In a bot that searches with the rules, stdout is the protocol's.
    vars(module)["print"] = lambda *words, **how: print(*words, **{"file": sys.stderr} | how)
    # Tracebacks show the lines that ran, even where the file is absent or has changed.
    linecache.cache[path] = (len(source), None, decode_source(source).splitlines(True), path)
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def _checked(found: object, reference: str) -> type[Game]:
    candidates = [found]
    if isinstance(found, ModuleType):
        candidates = [
            item
            for item in vars(found).values()
            if str(getattr(item, "__module__", "")).startswith(found.__name__)
        ]
    games = {item for item in candidates if isinstance(item, type) and issubclass(item, Game)}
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

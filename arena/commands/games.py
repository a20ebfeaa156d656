"""`arena games` lists the games that can be played, and their options."""

from collections.abc import Iterator
from importlib import import_module

from arena.common.errors import ArenaError, GameError
from arena.common.text import listed
from arena.games import Option, lookup
from arena.games.spec import GameChoice
from arena.protocol import spell


def describe_all() -> Iterator[str]:
    """Yield the lines that describe every built-in and installed game."""
    for name in dict.fromkeys([*lookup.built_in_names(), *lookup.installed_games()]):
        try:
            yield from describe(name)
        except ArenaError as error:
            # A GameError holds a whole traceback, which ends with the cause.
            cause = str(error).splitlines()[-1] if isinstance(error, GameError) else error
            yield f"{name}: cannot be loaded: {cause}"
        yield ""
    yield "Also: FILE.py, and a folder with game.py or game.yaml."
    yield "`arena games LIBRARY` lists those of openspiel, kaggle or pettingzoo."


def describe(name: str) -> Iterator[str]:
    """Yield the lines that describe one game or, for a library such as `kaggle`, list its games."""
    if f"{(library := name.rstrip(':'))}:" in lookup.LIBRARIES:
        yield from import_module(f"arena.games.adapters.{library}").listing()
        return
    game_class = GameChoice(name).game_class
    if seats := game_class.seats:
        noun = "players" if max(seats) > 1 else "player"
        yield f"{game_class.name} ({listed(seats, 'or')} {noun})"
    else:  # Only its rules can tell.
        yield game_class.name
    if game_class.summary():
        yield f"  {game_class.summary()}"
    for key, option in game_class.options.items():
        yield _describe_option(key, option)


def _describe_option(key: str, option: Option) -> str:
    """Return a line with an option's default, its help, and the values that it allows."""
    setting = key if option.default is None else f"{key}={spell(option.default)}"
    line = f"  {setting:20} {option.help}"
    if option.low is not None and option.high is not None:
        return f"{line} ({option.low} to {option.high:,})"
    if option.choices:
        return f"{line} ({listed(option.choices, 'or')})"
    return line.rstrip()

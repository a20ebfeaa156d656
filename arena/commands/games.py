"""`arena games`: the games that can be played, and their options."""

from collections.abc import Iterator

from arena.common.errors import ArenaError, GameError
from arena.common.text import listed
from arena.games import lookup
from arena.games.base import OPENSPIEL
from arena.games.spec import GameChoice
from arena.protocol import spell


def describe_all() -> Iterator[str]:
    for name in dict.fromkeys([*lookup.built_in_names(), *lookup.installed_games()]):
        try:
            yield from describe(name)
        except ArenaError as error:
            cause = str(error).splitlines()[-1] if isinstance(error, GameError) else error
            yield f"{name}: cannot be loaded: {cause}"
        yield ""
    yield "Also: FILE.py, a folder with game.py, and openspiel:NAME (`arena games openspiel`)."


def describe(name: str) -> Iterator[str]:
    if f"{name.rstrip(':')}:" == OPENSPIEL:
        from arena.games.openspiel import playable_names

        yield from (OPENSPIEL + one for one in playable_names())
        return
    kind = GameChoice(name).kind
    yield f"{kind.name} ({listed(kind.seats, 'or')} player{'s' * (max(kind.seats) > 1)})"
    if kind.summary():
        yield f"  {kind.summary()}"
    for key, option in kind.options.items():
        setting = key if option.default is None else f"{key}={spell(option.default)}"
        allowed = listed(option.choices, "or") if option.choices else ""
        if option.low is not None and option.high is not None:
            allowed = f"{option.low} to {option.high:,}"
        yield f"  {setting:20} {option.help}{f' ({allowed})' if allowed else ''}".rstrip()

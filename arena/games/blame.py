"""An exception in a game's code is the game's error, and never a bot's fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import ArenaError, GameError
from arena.games.base import Game, State


@contextmanager
def blaming(name: str, *allowed: type[Exception]) -> Iterator[None]:
    """An `allowed` error passes, unless it was raised under one of the game's own methods."""
    try:
        yield
    except ArenaError:
        raise
    except (Exception, SystemExit) as error:
        from traceback import format_exception, walk_tb

        selves = [frame.f_locals.get("self") for frame, _ in walk_tb(error.__traceback__)]
        if isinstance(error, allowed) and not any(isinstance(s, Game | State) for s in selves):
            raise
        trace = "".join(format_exception(error)).rstrip()
        raise GameError(f"the game {name} failed; no bot is to blame.\n{trace}") from None

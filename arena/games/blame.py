"""Whatever goes wrong in a game's code is the game's error, and never a bot's fault."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from time import perf_counter
from types import FrameType

from arena.common.errors import ArenaError, GameError
from arena.common.waits import own_wait
from arena.games.base import Game, SimultaneousState, State
from arena.games.hooks import Hooks
from arena.process.ticks import ticking

FILE_MODULE = "arena_game_"  # The start of the module name that a user's game file is given.
STUCK_SECONDS = 20


class _HostCalls:
    """This counts the waits for a bot that hosted games have begun, and those that have ended."""

    begun = 0
    ended = 0


class GameStuck(GameError):
    """One call of a game's code has taken too long. The message shows where it had got to."""


class Breach(AssertionError):
    """A method of a game does not keep to the interface."""

    def __init__(self, owner: Game | State, method: str, text: str) -> None:
        super().__init__(f"{where(owner, method)} {text}")


class StuckInterrupt(BaseException):
    """This is raised inside a game's code to stop a call that has taken too long.

    It is not an `Exception`, so that the game's own `except Exception` does not swallow it.
    """


def where(owner: Game | State, method: str) -> str:
    """Name a method for an error message, with its file and line.

    A state writes either `apply` or `play`. Asking for `apply` names the one that it wrote.
    """
    owner_class = type(owner)
    inherited = (State.apply, SimultaneousState.apply)
    if method == "apply" and getattr(owner_class, "apply", None) in inherited:
        method = "play"
    code = getattr(getattr(owner_class, method, None), "__code__", None)
    location = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
    return f"{owner_class.__name__}.{method}(){location}"


def is_in_game(frame: FrameType) -> bool:
    """Say whether a frame runs a user's game file, or a method of a game, its state or hooks."""
    if str(frame.f_globals.get("__name__")).startswith(FILE_MODULE):
        return True
    is_method = frame.f_code.co_varnames[:1] == ("self",)
    return is_method and isinstance(frame.f_locals.get("self"), Game | State | Hooks)


def _outermost_game_call(frame: FrameType | None) -> FrameType | None:
    """Return the frame through which arena entered a game's code, if the stack has one."""
    call = None
    while frame:
        if is_in_game(frame):
            call = frame
        frame = frame.f_back
    return call


@contextmanager
def outside_the_game() -> Iterator[None]:
    """Mark a wait for a bot within a hosted game's call. The game's time starts anew after it."""
    _HostCalls.begun += 1
    try:
        yield
    finally:
        _HostCalls.ended += 1


@contextmanager
def stopping_when_stuck() -> Iterator[None]:
    """Raise StuckInterrupt inside any call of a game's code that lasts over `STUCK_SECONDS`.

    A timer looks at the stack each second. Time spent waiting for a core is not charged. Nor is
    more than a second between two looks, which allows for a machine that is paused. Nothing is
    watched off the main thread, or if a caller is using the timer.
    """
    last_call: tuple[FrameType | None, int] = (None, 0)
    last_look = charged = 0.0

    def look(_: int, frame: FrameType | None) -> None:
        """Handle a tick of the timer: raise if one call of the game has lasted too long."""
        nonlocal last_call, last_look, charged
        is_waiting = _HostCalls.begun > _HostCalls.ended
        call = (None if is_waiting else _outermost_game_call(frame), _HostCalls.ended)
        now = perf_counter() - own_wait()
        charged = charged + min(1, now - last_look) if call[0] and call == last_call else 0
        last_call, last_look = call, now
        if charged >= STUCK_SECONDS:
            raise StuckInterrupt(f"one call has taken over {STUCK_SECONDS} s")

    with ticking(look):
        yield


@contextmanager
def blaming(name: str, *allowed: type[Exception], quiet: bool = True) -> Iterator[None]:
    """Turn whatever goes wrong in the block into a GameError that blames the game `name`.

    A call that never returns becomes a GameStuck. An ArenaError passes unchanged, and so does an
    `allowed` error unless the game's own code raised it. With `quiet`, whatever is printed in the
    block goes to stderr.
    """
    try:
        with stopping_when_stuck(), redirect_stdout(sys.stderr if quiet else sys.stdout):
            yield
    except ArenaError:
        raise
    except (Exception, SystemExit, StuckInterrupt) as error:
        game_traceback = error.__traceback__
        while game_traceback and not is_in_game(game_traceback.tb_frame):
            game_traceback = game_traceback.tb_next
        if isinstance(error, allowed) and not game_traceback:
            raise
        cause = _explain(error.with_traceback(game_traceback or error.__traceback__))
        error_class = GameStuck if isinstance(error, StuckInterrupt) else GameError
        raise error_class(failure_message(name, cause)) from None


def failure_message(name: str, cause: str) -> str:
    """Return the message of a GameError for the game `name`."""
    return f"the game {name} failed; no bot is to blame.\n{cause}"


def _explain(error: BaseException) -> str:
    """Describe an error to the game's author, with a traceback unless it names its own line."""
    from traceback import format_exception, format_tb

    if isinstance(error, StuckInterrupt):
        without_timer = format_tb(error.__traceback__)[:-1]
        return f"It is stuck: {error}, and is here:\n{''.join(without_timer).rstrip()}"
    if isinstance(error, Breach):
        return "\n".join([str(error), *getattr(error, "__notes__", ())])
    return "".join(format_exception(error)).rstrip()

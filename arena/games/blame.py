"""Whatever goes wrong in a game's code is the game's error, and never a bot's fault."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import FrameType

from arena.common.errors import ArenaError, GameError
from arena.games.base import Game, SimultaneousState, State

FILE_MODULE = "arena_game_"  # Starts the name of a game file's module.
STUCK_SECONDS = 20


class Breach(AssertionError):
    """A game does not keep to the interface."""

    def __init__(self, owner: Game | State, method: str, text: str) -> None:
        super().__init__(f"{where(owner, method)} {text}")


class Stuck(BaseException):
    """A game's `except Exception` must not swallow it."""


def where(owner: Game | State, method: str) -> str:
    """A method by its name, file and line. Of `apply` and `play`, the one that the game wrote."""
    kind = type(owner)
    if method == "apply" and getattr(kind, "apply", None) in (State.apply, SimultaneousState.apply):
        method = "play"
    code = getattr(getattr(kind, method, None), "__code__", None)
    place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
    return f"{kind.__name__}.{method}(){place}"


def is_in_game(frame: FrameType) -> bool:
    if str(frame.f_globals.get("__name__")).startswith(FILE_MODULE):
        return True
    is_method = frame.f_code.co_varnames[:1] == ("self",)
    return is_method and isinstance(frame.f_locals.get("self"), Game | State)


@contextmanager
def stopping_when_stuck() -> Iterator[None]:
    """Look at the stack each second. Counting looks, and not time, allows for a paused machine."""
    last_call, looks = None, 0

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal last_call, looks
        call = None
        while frame:
            call, frame = frame if is_in_game(frame) else call, frame.f_back
        last_call, looks = call, looks + 1 if call and call is last_call else 1
        if looks > STUCK_SECONDS:
            raise Stuck(f"one call has taken over {STUCK_SECONDS} s")

    earlier = None
    if not any(signal.getitimer(signal.ITIMER_REAL)):  # Else a caller has it.
        with suppress(ValueError):  # Only the main thread gets signals.
            earlier = signal.signal(signal.SIGALRM, look)
            signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        if earlier is not None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, earlier)


@contextmanager
def blaming(name: str, *allowed: type[Exception], quiet: bool = True) -> Iterator[None]:
    """An `allowed` error passes, unless the game's own code raised it. While `quiet`, whatever
    is printed goes to stderr."""
    try:
        with stopping_when_stuck(), redirect_stdout(sys.stderr if quiet else sys.stdout):
            yield
    except ArenaError:
        raise
    except (Exception, SystemExit, Stuck) as error:
        inner = error.__traceback__
        while inner and not is_in_game(inner.tb_frame):
            inner = inner.tb_next
        if isinstance(error, allowed) and not inner:
            raise
        cause = _explain(error.with_traceback(inner or error.__traceback__))
        raise GameError(f"the game {name} failed; no bot is to blame.\n{cause}") from None


def _explain(error: BaseException) -> str:
    from traceback import format_exception, format_tb

    if isinstance(error, Stuck):
        stack = "".join(format_tb(error.__traceback__)[:-1]).rstrip()
        return f"It is stuck: {error}, and is here:\n{stack}"
    if isinstance(error, Breach):
        return "\n".join([str(error), *getattr(error, "__notes__", ())])
    return "".join(format_exception(error)).rstrip()

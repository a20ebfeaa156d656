"""Several waits can go on at once, each in a side thread that lasts only as long as its wait.

Little of arena is made for threads. So a side thread hands back to the thread that started it
whatever is marked `in_first_thread` or `as_chores`.
"""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, wraps
from queue import Empty, SimpleQueue
from typing import Any, Generic, ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")
_CHORES_EVERY = 0.05  # The seconds between rounds of chores, while side threads wait.


class _Abandoned(BaseException):
    """This ends a side thread whose result is no longer wanted."""


class Call(Generic[_T]):
    """A call is made in one thread, and its result is taken in another."""

    _value: _T

    def __init__(self, function: Callable[[], _T]) -> None:
        self._function = function
        self._error: Exception | None = None
        self.is_done = threading.Event()

    def make(self) -> None:
        """Call the function, and keep its value or its error."""
        try:
            self._value = self._function()
        except Exception as error:
            self._error = error
        self.is_done.set()

    def result(self) -> _T:
        """Return what the function returned, or raise what it raised."""
        if self._error:
            raise self._error
        return self._value


class _Group:
    """A group holds what the first thread shares with its side threads."""

    def __init__(self) -> None:
        self.handed_back: SimpleQueue[Call[Any] | None] = SimpleQueue()  # None ends a thread.
        self.chores: Callable[[], None] = lambda: None
        self.is_abandoned = False


class _SideThread(threading.Thread):
    """A side thread makes one call."""

    def __init__(self, group: _Group, call: Call[Any]) -> None:
        super().__init__(daemon=True)
        self.group = group
        self._call = call

    def run(self) -> None:
        try:
            with suppress(_Abandoned):
                self._call.make()
        finally:
            self.group.handed_back.put(None)


def _own_group() -> _Group | None:
    """Return the calling thread's group, if it is a side thread."""
    thread = threading.current_thread()
    return thread.group if isinstance(thread, _SideThread) else None


def has_side_threads() -> bool:
    """Tell whether any side thread is running."""
    return any(isinstance(thread, _SideThread) for thread in threading.enumerate())


def check_abandoned() -> None:
    """End a side thread whose result is no longer wanted. Its every long wait must call this."""
    if (group := _own_group()) and group.is_abandoned:
        raise _Abandoned


def in_first_thread(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Mark a function that a side thread has the first thread call, while it waits."""

    @wraps(function)
    def marked(*args: _P.args, **keys: _P.kwargs) -> _T:
        if not (group := _own_group()):
            return function(*args, **keys)
        call = Call(partial(function, *args, **keys))
        group.handed_back.put(call)
        while not call.is_done.wait(_CHORES_EVERY):
            check_abandoned()
        return call.result()

    return marked


def as_chores(chores: Callable[[], None]) -> None:
    """Do `chores`. A side thread leaves them to the first thread, which does them regularly."""
    if group := _own_group():
        group.chores = chores
        check_abandoned()
    else:
        chores()


def side_by_side(functions: Mapping[int, Callable[[], _T]]) -> dict[int, Call[_T]]:
    """Call the functions at once, and return the finished calls under the same keys.

    One function's error does not stop the others. An error in the chores, or Ctrl-C, stops them
    all. No thread is left either way. A function for which the system has no thread is left out.
    """
    group = _Group()
    calls = {}
    threads = []
    try:
        for key, function in functions.items():
            call = Call(function)
            threads.append(_SideThread(group, call))
            with suppress(RuntimeError):
                threads[-1].start()
                calls[key] = call
        running = len(calls)
        while running:
            with suppress(Empty):
                if handed_back := group.handed_back.get(timeout=_CHORES_EVERY):
                    handed_back.make()
                else:
                    running -= 1
            group.chores()
    finally:
        group.is_abandoned = True
        for thread in threads:
            if thread.is_alive():
                thread.join()
    return calls

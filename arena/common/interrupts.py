"""Taking Ctrl-C at a moment when it can do no harm."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_caught: list[int] = []


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def is_interrupted() -> bool:
    return bool(_caught) and _on_main_thread()


def check_interrupt() -> None:
    """Every loop that may wait long calls this."""
    if is_interrupted():
        raise KeyboardInterrupt


@contextmanager
def deferred_interrupts() -> Iterator[None]:
    """Hold back Ctrl-C and SIGTERM until `check_interrupt`, so that they never land in the middle
    of a message or a transaction."""
    earlier = {
        number: signal.signal(number, lambda number, _: _caught.append(number))
        for number in ((signal.SIGINT, signal.SIGTERM) if _on_main_thread() else ())
    }
    try:
        yield
        check_interrupt()
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
            _caught.clear()

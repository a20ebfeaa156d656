"""This module holds back Ctrl-C until a moment when it can do no harm."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# These all act as Ctrl-C does. SIGBREAK is Windows's Ctrl-Break.
SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
_caught: list[int] = []  # The signals that are being held back.


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def is_interrupted() -> bool:
    """Return whether a signal is being held back. Only the main thread is ever interrupted."""
    return bool(_caught) and _on_main_thread()


def check_interrupt() -> None:
    """Raise KeyboardInterrupt if a signal is being held back. Every long wait must call this."""
    if is_interrupted():
        raise KeyboardInterrupt


@contextmanager
def deferred_interrupts() -> Iterator[None]:
    """Hold back all of `SIGNALS` until `check_interrupt` or the end of the block.

    They then never land in the middle of a message or a transaction.
    """
    earlier_handlers = {}
    if _on_main_thread():
        for number in SIGNALS:
            earlier_handlers[number] = signal.signal(number, lambda sent, _: _caught.append(sent))
    try:
        yield
    finally:
        for number, handler in earlier_handlers.items():
            signal.signal(number, handler)
        # Only now can no more signals be held back. An earlier look could miss the last one.
        if was_interrupted := is_interrupted():
            _caught.clear()
    if was_interrupted:
        raise KeyboardInterrupt

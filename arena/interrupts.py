"""Taking Ctrl-C at a moment when it can do no harm."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], None]]:
    """Hold back Ctrl-C and SIGTERM until the function that this gives is called, so that they
    never land in the middle of a message or a transaction."""
    caught: list[int] = []

    def check() -> None:
        if caught:
            raise KeyboardInterrupt

    numbers = (signal.SIGINT, signal.SIGTERM)
    on_main_thread = threading.current_thread() is threading.main_thread()
    earlier = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in (numbers if on_main_thread else ())
    }
    try:
        yield check
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
    check()

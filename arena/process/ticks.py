"""A tick interrupts the main thread's Python code once a second, to see where it has got to.

Bots import this module with their game, so it stands apart from `system`, which is slower to load.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

Handler = Callable[[int, FrameType | None], None]


@contextmanager
def ticking(handler: Handler) -> Iterator[None]:
    """Call `handler` each second, unless this is not the main thread, or the timer is in use."""
    with ExitStack() as stop:
        with suppress(ValueError):  # Only the main thread gets signals.
            _start(handler, stop)
        yield


if sys.platform == "win32":
    import _thread
    import threading

    _SIGNAL = signal.SIGABRT  # Windows has no timer's signal, so a thread feigns this one.

    def _start(handler: Handler, stop: ExitStack) -> None:
        """Start the ticks, and have `stop` end them."""
        if signal.getsignal(_SIGNAL) != signal.SIG_DFL:
            return
        stop.callback(signal.signal, _SIGNAL, signal.signal(_SIGNAL, handler))
        is_over = threading.Event()

        def tick() -> None:
            while not is_over.wait(1):
                _thread.interrupt_main(_SIGNAL)

        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        stop.callback(ticker.join)
        stop.callback(is_over.set)

else:

    def _start(handler: Handler, stop: ExitStack) -> None:
        """Start the ticks, and have `stop` end them."""
        if any(signal.getitimer(signal.ITIMER_REAL)):
            return
        if (earlier_handler := signal.signal(signal.SIGALRM, handler)) is not None:
            stop.callback(signal.signal, signal.SIGALRM, earlier_handler)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
        stop.callback(signal.setitimer, signal.ITIMER_REAL, 0)

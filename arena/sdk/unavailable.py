"""A bot raises `Unavailable` when a service that it needs is down."""

import os
import sys
from types import TracebackType

from arena.protocol import NETWORK_VARIABLE, unavailable_line

MAY_WAIT = NETWORK_VARIABLE in os.environ  # The referee waits only for a bot with `network`.


class Unavailable(Exception):
    """A service that the bot needs is down. `retry_after` asks for a pause of so many seconds.

    If it is raised in a turn, a bot with `network: true` is asked for the same move later. If it
    is raised before `run`, such a bot is started again later. For any other bot it is a crash.
    """

    def __init__(self, reason: object = "", retry_after: float | None = None) -> None:
        super().__init__(str(reason))
        self.reason = str(reason)
        self.retry_after = None if retry_after is None else float(retry_after)


def report_if_uncaught() -> None:
    """Make an `Unavailable` that ends the program before `run` its answer to the greeting."""
    show_error = sys.excepthook

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, Unavailable):
            line = unavailable_line(error.reason, error.retry_after)
            print(f"\nready uses=unavailable {line}", flush=True)
        show_error(kind, error, trace)

    sys.excepthook = report

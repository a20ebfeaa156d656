"""An agent is a function in a user's file, as other libraries have them. This runs one as a bot."""

import os
import sys
from collections.abc import Callable
from typing import TextIO

from arena.sdk.loop import converse
from arena.sdk.turn import Turn


def take_over_streams() -> tuple[TextIO, TextIO]:
    """Return the referee's two streams, and leave the agent an empty stdin and a stdout that logs.

    Call this before any of the agent's code runs.
    """
    from_referee = os.fdopen(os.dup(0), encoding="utf-8")
    to_referee = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return from_referee, to_referee


def serve(streams: tuple[TextIO, TextIO], choose: Callable[[Turn], str]) -> None:
    """Play games on the streams from `take_over_streams`, without being sent the legal moves."""
    from_referee, to_referee = streams

    def send(line: str) -> None:
        to_referee.write(f"{line}\n")
        to_referee.flush()

    converse(from_referee, send, choose, greeting="ready skip=legal")

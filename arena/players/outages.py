"""A bot whose service is down is waited for, with growing pauses and up to a limit."""

import os
from collections.abc import Callable
from math import inf, nan
from time import perf_counter, sleep

from arena.common.errors import ArenaError, Outage
from arena.common.text import duration

LIMIT_VARIABLE = "ARENA_OUTAGE_SECONDS"  # It replaces the limit, and scales the pauses with it.
_LIMIT = 300.0
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 30.0
_CHORES_EVERY = 0.025


def _limit() -> float:
    """Return the seconds for which one move or one start may stay unavailable."""
    text = os.environ.get(LIMIT_VARIABLE)
    try:
        seconds = float(text or _LIMIT)
    except ValueError:
        seconds = nan
    if not 0 < seconds < inf:
        raise ArenaError(f"{LIMIT_VARIABLE} must be a number of seconds above 0, not {text!r}")
    return seconds


class Wait:
    """A wait lasts from a bot's first `unavailable` until it gives that move, or gets ready."""

    def __init__(self, name: str, announce: Callable[[str], None]) -> None:
        """Begin a wait for the bot called `name`. `announce` is given a warning at each pause."""
        self._name = name
        self._announce = announce
        self._limit = _limit()
        self._ends = perf_counter() + self._limit
        scale = min(1.0, self._limit / _LIMIT)
        self._pause = _FIRST_PAUSE * scale
        self._longest_pause = _LONGEST_PAUSE * scale

    def pause(self, reason: str, retry_after: float, do_chores: Callable[[], None]) -> None:
        """Return when it is time to ask again, or raise Outage if the limit has passed.

        The pause lasts at least `retry_after` seconds, unless the limit comes first.
        """
        now = perf_counter()
        limit = duration(self._limit)
        if now >= self._ends:
            raise Outage(self._name, reason, limit)
        # Only a warning's first line decides whether it has been given before.
        self._announce(f"{self._name} is unavailable; waiting up to {limit} for it\n  {reason}")
        until = min(self._ends, now + max(self._pause, retry_after))
        self._pause = min(2 * self._pause, self._longest_pause)
        while (left := until - perf_counter()) > 0:
            sleep(min(left, _CHORES_EVERY))
            do_chores()

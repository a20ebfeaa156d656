"""How much time each seat has left in one game."""

from collections.abc import Sequence

from arena.protocol import go_line
from arena.records.played import pack_times, unpack_times
from arena.records.terms import TimeControl


class Clocks:
    def __init__(self, controls: Sequence[TimeControl]) -> None:
        self._controls = controls
        self._left_ms = [float(control.base_ms) for control in controls]

    def allowance(self, seat: int) -> tuple[str, float]:
        """The seat's `go` line, and its limit in seconds."""
        left = self._left_ms[seat]
        return go_line(int(left), self._controls[seat].increment_ms), left / 1000

    def charge(self, seat: int, seconds: float) -> None:
        if (increment := self._controls[seat].increment_ms) is not None:
            # Rounded as it will be stored, so that a transcript gives the same `go` lines.
            (seconds,) = unpack_times(pack_times([seconds]))
            self._left_ms[seat] = max(0, self._left_ms[seat] - 1000 * seconds) + increment

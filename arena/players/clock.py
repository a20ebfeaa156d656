"""A clock keeps one seat's time through a game."""

from struct import Struct

from arena.records.time_control import TimeControl

_pack_single, _unpack_single = Struct("f").pack, Struct("f").unpack


class Clock:
    """A clock holds the time that a seat has left, and the number of moves that it has made.

    Under a limit for each move it stands still, and `left_ms` is always that limit. With a bank,
    `left_ms` is the limit and what is left of the bank together. A move may take `margin_ms`
    longer than `left_ms`. Such a move empties the clock, which then gains its increment as usual.
    """

    __slots__ = ("control", "first_ms", "left_ms", "margin_ms", "moves_made", "runs_down")

    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.runs_down = control.is_game_clock or bool(control.bank_ms)  # Moves are to be charged.
        head_start_ms = (control.increment_ms or 0) if control.starts_with_increment else 0
        self.first_ms = control.base_ms + control.bank_ms + head_start_ms
        self.left_ms: float = self.first_ms
        self.margin_ms = control.margin_ms or 0
        self.moves_made = 0  # The moves that were charged in this game.

    def reset(self) -> None:
        """Set the clock for the start of a game."""
        self.left_ms = self.first_ms
        self.moves_made = 0

    def charge(self, seconds: float) -> None:
        """Take off a move's time, and add what the move earns. The clock must run down."""
        base_ms, increment_ms, period, bank_ms, _, _, _ = self.control
        self.moves_made += 1
        # The time is rounded as a record keeps it, so that a transcript shows the same clocks.
        left_ms = self.left_ms - 1000 * _unpack_single(_pack_single(seconds))[0]
        left_ms = (left_ms if left_ms > 0 else 0) + (increment_ms or 0)
        if bank_ms:
            left_ms = min(self.left_ms, left_ms + base_ms)
        if period and self.moves_made % period == 0:
            left_ms += base_ms
        self.left_ms = left_ms

    @property
    def allowed_seconds(self) -> float:
        """Return how long the next move may take before it is a fault."""
        return (self.left_ms + self.margin_ms) / 1000

    @property
    def announced_ms(self) -> float:
        """Return the time that a bot is told it has for a move, which leaves out any bank."""
        return self.control.base_ms if self.control.bank_ms else self.left_ms

    @property
    def moves_to_go(self) -> int | None:
        """Count the moves until the clock gains its base time again. None means never."""
        period = self.control.moves
        return period - self.moves_made % period if period else None

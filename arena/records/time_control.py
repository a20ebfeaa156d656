"""A time control says how long a bot may think."""

from typing import NamedTuple


def spell_milliseconds(milliseconds: int) -> str:
    return f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s"


class TimeControl(NamedTuple):
    """A time control is a limit for each move or, with an increment, a clock for the whole game."""

    base_ms: int  # The limit for a move, or what a game clock starts with.
    increment_ms: int | None = None  # What a game clock gains after each move.
    moves: int | None = None  # The number of moves after which the clock gains `base_ms` again.
    bank_ms: int = 0  # A reserve for the whole game, by which moves may run over their limit.
    # How late any move may be without a fault. With a margin, even of 0, a UCI engine is told its
    # whole limit for a move.
    margin_ms: int | None = None
    is_unlimited: bool = False  # True for `time: none`, whose `base_ms` only guards against a hang.
    starts_with_increment: bool = False  # True if a game clock gains one before its first move.

    def __str__(self) -> str:
        if self.is_unlimited:
            return "none"
        if self == REFEREES_TIME:
            return "the referee's limits"
        if self.bank_ms:
            return f"{self.without_bank()} with a bank of {spell_milliseconds(self.bank_ms)}"
        if self.moves:
            gain = f"+{spell_milliseconds(self.increment_ms)}" if self.increment_ms else ""
            return f"{self.moves}/{spell_milliseconds(self.base_ms)}{gain}"
        return "+".join(spell_milliseconds(part) for part in self[:2] if part is not None)

    @property
    def stored(self) -> tuple[int | None, ...]:
        """Return the fields that are hashed and stored. The later ones count only when set."""
        if self.starts_with_increment:
            return self
        if self.margin_ms is not None or self.is_unlimited:
            return self[:6]
        return self[: 4 if self.bank_ms else 3 if self.moves else 2]

    @property
    def is_game_clock(self) -> bool:
        """Tell whether the time is for a whole game, and not for each move."""
        return self.increment_ms is not None

    def without_bank(self) -> "TimeControl":
        """Return this control without its bank, so that it is spelt as the key `time` is."""
        return self._replace(bank_ms=0)

    def with_allowances_of(self, other: "TimeControl") -> "TimeControl":
        """Return this control with the bank of `other`, and its margin unless this has one.

        Only a limit for each move takes a bank.
        """
        return self._replace(
            bank_ms=0 if self.is_game_clock or self.is_unlimited else other.bank_ms,
            margin_ms=other.margin_ms if self.margin_ms is None else self.margin_ms,
        )

    def in_words(self) -> str:
        """Return a phrase such as "1s a move, and a bank of 60s"."""
        if self == REFEREES_TIME:
            return "the time that the referee allows"
        if self.is_unlimited:
            return "no time limit"
        phrase = f"{self.without_bank()} {'a game' if self.is_game_clock else 'a move'}"
        bank = f", and a bank of {spell_milliseconds(self.bank_ms)}" if self.bank_ms else ""
        margin = f" with a margin of {spell_milliseconds(self.margin_ms)}" if self.margin_ms else ""
        return phrase + margin + bank

    def typical_move(self) -> float:
        """Return the seconds that a move may take. A game clock is spread over `moves`, or 20."""
        if self.increment_ms is None:
            return self.base_ms / 1000
        return (self.base_ms / (self.moves or 20) + self.increment_ms) / 1000


REFEREES_TIME = TimeControl(0)  # This stands for the limits of a referee that keeps its own clocks.
NO_CLOCK = TimeControl(3_600_000, is_unlimited=True)  # This is `time: none`.

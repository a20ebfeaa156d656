"""The clocks of a stored game are worked out again from the time of each move."""

from collections.abc import Iterator

from arena.players.clock import Clock
from arena.store.reader import StoredGame


def clocks_after(game: StoredGame) -> Iterator[float | None]:
    """Yield the seconds that the mover had left after each move.

    A move of the opening, or of a seat without a game clock, yields None.
    """
    record = game.record
    clocks = [Clock(bot.time or game.terms.limits.time) for bot in game.seated]
    for ply, (seat, seconds) in enumerate(zip(record.movers, record.seconds, strict=True)):
        clock = clocks[seat]
        if clock.control.is_game_clock and ply >= record.opening:
            clock.charge(seconds)
            yield clock.left_ms / 1000
        else:
            yield None

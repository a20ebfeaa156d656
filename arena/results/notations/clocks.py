"""What the clocks showed in a stored game."""

from collections.abc import Iterator

from arena.store.reader import StoredGame


def clocks_after(game: StoredGame) -> Iterator[float | None]:
    """The seconds left to its seat after each move; None without a game clock, or in the book."""
    record = game.record
    times = [bot.time or game.terms.limits.time for bot in game.seated]
    left_ms, made = [float(time.base_ms) for time in times], [0] * len(times)
    for ply, (seat, seconds) in enumerate(zip(record.movers, record.seconds, strict=True)):
        if ply < record.opening or times[seat].increment_ms is None:
            yield None
        else:
            made[seat] += 1
            left_ms[seat] = times[seat].after(left_ms[seat], seconds, made[seat])
            yield left_ms[seat] / 1000

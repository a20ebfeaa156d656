"""This module fills in the result block of a test with two sides, so that it suits the verdict.

The block's lead and ratio come from the results that the test weighed. Who won each game is only
a part of those in a game with fractional scores, or in one that ranks by points.
"""

from itertools import zip_longest
from pathlib import Path

from arena.records.bots import Bot
from arena.records.time_control import TimeControl
from arena.results.block import Block, spell_condition
from arena.runner.engine_sizes import stored_sizes
from arena.runner.versus import VersusRounds
from arena.stats.llr import Sprt
from arena.stats.sequential import Hypotheses
from arena.store.reader import Store


def block_of(played: VersusRounds, hypotheses: Hypotheses, book: Path | None) -> Block:
    """Return the block of a finished test, whose game must have two sides."""
    new, old, test = played.duel.new, played.duel.old, played.test
    conditions = _conditions(new, old, played.setup.context.terms.limits.time, played.setup.store)
    return Block(
        first=new.name,
        second=old.name,
        conditions=[*conditions, book.name] if book else conditions,
        counts=played.pairs.counts,
        lead=test.plain_estimate(),
        points=None if played.setup.measure.needs_points else played.pairs.points,
        sprt=Sprt(hypotheses.elo0, hypotheses.elo1, hypotheses.alpha, hypotheses.beta),
        llr=test.llr,
    )


def _conditions(new: Bot, old: Bot, usual_time: TimeControl, store: Store) -> list[str]:
    """Return the bots' limits, and their threads and hash if either is a UCI engine."""
    of_new, of_old = (
        [_limits_of(bot, usual_time), *stored_sizes(store, bot)] for bot in (new, old)
    )
    return [spell_condition(*pair) for pair in zip_longest(of_new, of_old, fillvalue="NULL")]


def _limits_of(bot: Bot, usual_time: TimeControl) -> str:
    """Return what ends a bot's search. A time that only guards against a hang is left out."""
    search = {"nodes": bot.engine.nodes, "plies": bot.engine.depth}
    limits = [f"{limit} {unit}" for unit, limit in search.items() if limit]
    time = bot.time or usual_time
    is_sent = time.is_game_clock or (time.margin_ms is not None and not time.is_unlimited)
    if bot.time or is_sent or not limits:
        limits.insert(0, _spell_time(time))
    return " and ".join(limits)


def _spell_time(time: TimeControl) -> str:
    """Return a game clock in seconds, as in `40/60+0.6`, and any other limit as arena writes it."""
    if time.is_unlimited:
        return "no clock"
    if not time.is_game_clock:
        return str(time)
    moves = f"{time.moves}/" if time.moves else ""
    increment = f"+{time.increment_ms / 1000:.10g}" if time.increment_ms else ""
    return f"{moves}{time.base_ms / 1000:.10g}{increment}"

"""This module fills in the result block of a test with two sides, so that it suits the verdict.

The block's lead and ratio come from the results that the test weighed. Who won each game is only
a part of those in a game with fractional scores, or in one that ranks by points.
"""

from pathlib import Path

from arena.records.bots import Bot
from arena.records.time_control import TimeControl
from arena.results.block import Block, spell_condition
from arena.runner.versus import VersusRounds
from arena.stats.llr import Sprt
from arena.stats.sequential import Hypotheses

_UNITS_OF_OPTIONS = {"threads": "t", "hash": "MB"}


def block_of(played: VersusRounds, hypotheses: Hypotheses, book: Path | None) -> Block:
    """Return the block of a finished test, whose game must have two sides."""
    new, old, test = played.duel.new, played.duel.old, played.test
    conditions = _conditions(new, old, played.setup.context.terms.limits.time)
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


def _conditions(new: Bot, old: Bot, usual_time: TimeControl) -> list[str]:
    """Return the bots' limits, and their threads and hash if either engine's were set."""
    conditions = [spell_condition(_limits_of(new, usual_time), _limits_of(old, usual_time))]
    for name, unit in _UNITS_OF_OPTIONS.items():
        values = [_uci_option(bot, name) for bot in (new, old)]
        if any(values):
            spelt = [value + unit if value else "default" for value in values]
            conditions.append(spell_condition(*spelt))
    return conditions


def _uci_option(bot: Bot, name: str) -> str:
    """Return the value that an engine is given for an option, or "" if it is given none."""
    options = bot.engine.options if bot.engine.protocol == "uci" else ()
    return {key.lower(): value for key, value in options}.get(name, "")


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

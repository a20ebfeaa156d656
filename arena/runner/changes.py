"""Saying what a run will play, and why an earlier run's games are not enough."""

from collections.abc import Sequence

from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.formats import format_of
from arena.records.manifest import Division, Manifest
from arena.records.terms import Terms
from arena.runner.division import DivisionRun

_MAX_NAMED = 5


def _settings(terms: Terms) -> dict[str, object]:
    game = terms.game
    return {
        "the game": game.name,
        "the game's code": game.revision,
        "`players`": game.players,
        "`rules`": sorted(game.rules),
        "`openings`": terms.openings,
        "`deals`": terms.common_deals,
        "`book`": terms.book,
        "`adjudicate`": terms.adjudicate,
        "`time`": terms.limits.time,
        "`startup`": terms.limits.startup_ms,
        "`memory`": terms.limits.memory,
    }


def _names(names: list[str]) -> str:
    return listed(names) if len(names) <= _MAX_NAMED else counted(len(names), "bot")


def _changes(before: Division, now: Division) -> list[str]:
    if before.waits_for:
        return []
    if before.context != now.context:
        old, new = _settings(before.terms), _settings(now.terms)
        return [f"{listed([key for key in new if old[key] != new[key]] or ['the seed'])} changed"]
    known = {entrant.id.name: entrant.id for entrant in before.entrants}
    reasons = []
    if added := [bot.name for bot in now.playing if bot.name not in known]:
        reasons.append(f"new: {_names(added)}")
    if edited := [one.name for one in now.playing if known.get(one.name, one) != one]:
        reasons.append(f"changed: {_names(edited)}")
    for key in ("format", "pairings", format_of(now).size_key):
        if getattr(before, key) != getattr(now, key):
            reasons.append(f"`{key}` went from {getattr(before, key)} to {getattr(now, key)}")
    return reasons


def announce(
    run: DivisionRun, before: Manifest | None, redo: Sequence[str], observer: Observer
) -> None:
    division, missing = run.division, run.planned - run.stored
    if division.waits_for:
        observer.note(f"{division.name}: {run.format.obstacle()}")
        return
    for bot, _, left_out, *_ in division.entrants:
        if left_out:
            observer.warn(f"{division.name}: {bot.name} is left out: {left_out.cause}")
    plan = f"{counted(missing, 'game')} to play" if missing else "nothing to play"
    if run.stored:
        plan = f"reusing {counted(run.stored, 'stored game')}, {plan}"
    reasons = [f"--redo {name}" for name in redo if name in run.playing]
    for earlier in before.divisions if before else ():
        reasons += _changes(earlier, division) if earlier.name == division.name else []
    observer.note(f"{division.name}: {plan}" + (f" ({'; '.join(reasons)})" if reasons else ""))
    if missing and (advice := run.format.advice()):
        observer.note(f"{division.name}: {advice}")

"""This module says what a run will play, and why an earlier run's games are not enough."""

from collections.abc import Sequence

from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.formats import format_of
from arena.records.manifest import Division, Manifest
from arena.records.terms import Terms
from arena.runner.division import DivisionPlan

_MAX_NAMED = 5


def announce(
    plan: DivisionPlan, previous: Manifest | None, redo: Sequence[str], observer: Observer
) -> None:
    """Tell the user who is left out of a division, how many games it will play, and why."""
    division, workload = plan.division, plan.workload
    if division.waits_for:
        observer.note(f"{division.name}: {workload.format.obstacle()}")
        return
    for entrant in division.entrants:
        if problem := entrant.left_out:
            observer.warn(f"{division.name}: {entrant.id.name} is left out: {problem.cause}")
    missing = workload.planned - workload.stored
    summary = f"{counted(missing, 'game')} to play" if missing else "nothing to play"
    if workload.stored:
        summary = f"reusing {counted(workload.stored, 'stored game')}, {summary}"
    playing = {bot.name for bot in division.playing}
    reasons = [f"--redo {name}" for name in redo if name in playing]
    if previous:
        reasons += changes_since(previous, division)
    if reasons:
        summary += f" ({'; '.join(reasons)})"
    observer.note(f"{division.name}: {summary}")
    if missing and (advice := workload.format.advice()):
        observer.note(f"{division.name}: {advice}")


def changes_since(previous: Manifest, division: Division) -> list[str]:
    """Return a phrase for each way in which a division differs from its namesake in `previous`."""
    before = next((old for old in previous.divisions if old.name == division.name), None)
    if before is None or before.waits_for:
        return []
    if before.context != division.context:
        return [f"{listed(_changed_terms(before.terms, division.terms) or ['the seed'])} changed"]
    old_ids = {entrant.id.name: entrant.id for entrant in before.entrants}
    changes = []
    if added := [bot.name for bot in division.playing if bot.name not in old_ids]:
        changes.append(f"new: {_names_or_count(added)}")
    if edited := [bot.name for bot in division.playing if old_ids.get(bot.name, bot) != bot]:
        changes.append(f"changed: {_names_or_count(edited)}")
    for key in ("format", "pairings", format_of(division).size_key):
        old_value, new_value = getattr(before, key), getattr(division, key)
        if old_value != new_value:
            changes.append(f"`{key}` went from {old_value} to {new_value}")
    return changes


def _changed_terms(before: Terms, after: Terms) -> list[str]:
    """Return the names of the settings that differ."""
    old, new = _settings(before), _settings(after)
    return [name for name in new if old[name] != new[name]]


def _settings(terms: Terms) -> dict[str, object]:
    """Return each setting in `terms`, under the name that a message gives it."""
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


def _names_or_count(names: list[str]) -> str:
    """Return bots' names as a phrase, or only their number if there are many."""
    return listed(names) if len(names) <= _MAX_NAMED else counted(len(names), "bot")

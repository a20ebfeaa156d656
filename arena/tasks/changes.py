"""Saying why games that an earlier run stored no longer count, or are not enough."""

from arena.records.manifest import Division
from arena.records.terms import Terms
from arena.text import counted, listed

_MAX_NAMED = 5


def _settings(terms: Terms) -> dict[str, object]:
    game = terms.game
    return {
        "the game": game.name,
        "the game's code": game.revision,
        "`players`": game.players,
        "`rules`": sorted(game.rules),
        "`openings`": terms.openings,
        "`time`": terms.limits.time,
        "`startup`": terms.limits.startup_ms,
        "`memory`": terms.limits.memory,
    }


def _names(names: list[str]) -> str:
    return listed(names) if len(names) <= _MAX_NAMED else counted(len(names), "bot")


def explain_changes(before: Division, now: Division) -> list[str]:
    if before.context != now.context:
        old, new = _settings(before.terms), _settings(now.terms)
        return [f"{listed([key for key in new if old[key] != new[key]] or ['the seed'])} changed"]
    known = {entrant.member.name: entrant.member for entrant in before.entrants}
    reasons = []
    if added := [member.name for member in now.playing if member.name not in known]:
        reasons.append(f"new: {_names(added)}")
    if edited := [one.name for one in now.playing if known.get(one.name, one) != one]:
        reasons.append(f"changed: {_names(edited)}")
    for key in ("format", "games" if now.format == "adaptive" else "rounds"):
        if getattr(before, key) != getattr(now, key):
            reasons.append(f"`{key}` went from {getattr(before, key)} to {getattr(now, key)}")
    return reasons

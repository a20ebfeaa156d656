"""This module compares a division with what the last run made of it, and says what has changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.formats import format_of
from arena.formats.versus import Versus
from arena.records.manifest import Division, Manifest
from arena.records.terms import GameSpec, Terms
from arena.runner.division import DivisionPlan
from arena.runner.parts import describe_difference, parts_of_game
from arena.runner.versions import Versions, gained_rules

_MAX_NAMED = 5
_GAMES_CODE = "the game's code"


class Change(NamedTuple):
    """A change is one way in which a division differs from the last run's."""

    text: str  # A clause such as "the bot alpha changed (alpha.py differs)".
    bot: str = ""  # The bot that it is about, if any.
    to_keep: str = ""  # The name to give `--keep`, if that can keep the stored games.
    only_adds: bool = False  # True if it calls for new games, but cannot end the stored ones.
    can_be_undone: bool = True  # False if it is no edit, so that there is nothing to change back.
    is_kept: bool = False  # True if the user has asked for it with a keep.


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
            # A wrong address or key is the organiser's to put right, and only the bot can name it.
            cause = problem.detail if entrant.network else problem.cause
            observer.warn(f"{division.name}: {entrant.id.name} is left out: {cause}")
    observer.note(describe_workload(division, workload.planned, workload.stored, previous, redo))
    if workload.stored < workload.planned and (advice := workload.format.advice()):
        observer.note(f"{division.name}: {advice}")


def describe_played(cup: Division) -> str:
    """Say in one line that a cup is over."""
    return f"{cup.name}: this cup has been played, and stays as it is"


def describe_workload(
    division: Division, planned: int, stored: int, previous: Manifest | None, redo: Sequence[str]
) -> str:
    """Say in one line how many of a division's games are stored, how many are not, and why."""
    missing = planned - stored
    summary = f"{counted(missing, 'game')} to play" if missing else "nothing to play"
    if stored:
        summary = f"reusing {counted(stored, 'stored game')}, {summary}"
    playing = {bot.name for bot in division.playing}
    reasons = [f"--redo {name}" for name in redo if name in playing]
    if previous and (before := namesake_in(previous, division)) and not before.waits_for:
        reasons += _brief_changes(before, division)
    return f"{division.name}: {summary}" + (f" ({'; '.join(reasons)})" if reasons else "")


def namesake_in(manifest: Manifest, division: Division) -> Division | None:
    """Return the division of `manifest` that has the same name as `division`."""
    return next((other for other in manifest.divisions if other.name == division.name), None)


def _brief_changes(before: Division, after: Division) -> list[str]:
    """Return a few words for each reason why a division has games to play."""
    if before.context != after.context:
        return [f"{listed(_changed_terms(before.terms, after.terms) or ['the seed'])} changed"]
    old_ids = {entrant.id.name: entrant.id for entrant in before.entrants}
    changes = []
    if added := [bot.name for bot in after.playing if bot.name not in old_ids]:
        changes.append(f"new: {_names_or_count(added)}")
    if edited := [bot.name for bot in after.playing if old_ids.get(bot.name, bot) != bot]:
        changes.append(f"changed: {_names_or_count(edited)}")
    return changes + list(_changed_keys(before, after, ("format", "pairings", _size_key(after))))


def _size_key(division: Division) -> str:
    """Return the key that says how much a division plays: `rounds` or `games`."""
    return format_of(division._replace(waits_for="")).size_key


def _changed_keys(before: Division, after: Division, keys: Sequence[str]) -> Iterator[str]:
    for key in keys:
        old_value, new_value = getattr(before, key), getattr(after, key)
        if old_value != new_value:
            yield f"`{key}` went from {old_value} to {new_value}"


def changes_between(before: Division, after: Division, versions: Versions) -> list[Change]:
    """Return every difference between two states of a division that can affect its standings."""
    changes = list(changes_of_terms(before, after, versions))
    if not (before.waits_for or after.waits_for):
        changes += _changes_of_bots(before, after, versions)
    if after.format != Versus.name:  # A test's rounds are a result, and not a setting.
        size_key = _size_key(after)
        is_larger = getattr(after, size_key) > getattr(before, size_key)
        for text in _changed_keys(before, after, [size_key]):
            changes.append(Change(text, only_adds=is_larger and not format_of(after).is_staged))
    changes += map(Change, _changed_keys(before, after, ("format", "pairings", "rank_by")))
    changes += [Change(text, only_adds=True) for text in _changed_keys(before, after, ["anchor"])]
    if after.anchor and before.anchor_elo != after.anchor_elo:
        text = f"the anchor's rating went from {before.anchor_elo:g} to {after.anchor_elo:g}"
        changes.append(Change(text, only_adds=True))
    if before.sources != after.sources:
        changes.append(Change("`from` changed"))
    if before.against != after.against:
        changes.append(Change("`against` changed"))
    return changes


def changes_of_terms(before: Division, after: Division, versions: Versions) -> Iterator[Change]:
    """Yield the differences that give a division another context, and so other games."""
    if before.context == after.context:
        return
    old_game, new_game = before.terms.game, after.terms.game
    names = _changed_terms(before.terms, after.terms)
    if before.at != after.at:
        yield Change("`at` changed")
    elif old_game.name != new_game.name:
        yield Change(f"the game went from {old_game.name} to {new_game.name}")
    elif names:
        if _GAMES_CODE in names:
            names.remove(_GAMES_CODE)
            if versions.is_being_kept("game", new_game.name):
                yield _gives_way(f"the game {new_game.name}")
            else:
                parts = describe_difference(parts_of_game(old_game), parts_of_game(new_game))
                yield Change(f"the game {new_game.name} changed ({parts})", to_keep=new_game.name)
            if "`rules`" in names and _only_gained_rules(old_game, new_game):
                names.remove("`rules`")
        if names:
            yield Change(f"{listed(names)} changed")
    elif after.terms.shares_deals and (moment := versions.ladder_moment(after.name)):
        yield Change(
            f"the ladder has {moment}, which draws other shared deals", can_be_undone=False
        )
    else:
        yield Change("the seed changed")


def _only_gained_rules(before: GameSpec, after: GameSpec) -> bool:
    """Tell whether a game's rules differ only by new options that have their defaults."""
    return set(after.rules) - set(gained_rules(before, after)) == set(before.counted_rules)


def _gives_way(what: str) -> Change:
    """Describe a keep that comes after a run has already played the changed bot or game."""
    return Change(f"the kept games of {what} take their place", can_be_undone=False, is_kept=True)


def change_of_bot(division: str, name: str, versions: Versions) -> Change:
    """Describe a bot that has another version than in the last run."""
    if harness := versions.kept_with_harness.get(name):
        return _gives_way(f"the harness {harness}")._replace(bot=name)
    if versions.is_being_kept("bot", name):
        return _gives_way(f"the bot {name}")._replace(bot=name)
    if changed := versions.changed_harness(division, name):
        harness, parts = changed
        return Change(f"the harness {harness} changed ({parts})", bot=name, to_keep=harness)
    parts = versions.changed_parts(division, name) or "its files or its settings differ"
    return Change(f"the bot {name} changed ({parts})", bot=name, to_keep=name)


def _changes_of_bots(before: Division, after: Division, versions: Versions) -> Iterator[Change]:
    entrants = {entrant.id.name: entrant for entrant in after.entrants}
    had_played = {bot.name: bot for bot in before.playing}
    for name, old in had_played.items():
        if not (entrant := entrants.get(name)):
            gone = "no longer qualifies" if after.sources else "is no longer in it"
            yield Change(f"the bot {name} {gone}", bot=name)
        elif entrant.left_out:
            yield Change(f"the bot {name} is left out", bot=name)
        else:
            if entrant.id.version != old.version:
                yield change_of_bot(after.name, name, versions)
            if entrant.id.time != old.time:
                yield Change(f"the `time` of {name} changed", bot=name)
    is_staged = format_of(after).is_staged  # Then a newcomer changes who meets whom.
    was_left_out = {entrant.id for entrant in before.entrants if entrant.left_out}
    for bot in after.playing:
        if bot.name not in had_played:
            news = "can now play" if bot in was_left_out else "is new"
            yield Change(f"the bot {bot.name} {news}", bot=bot.name, only_adds=not is_staged)
    old_order, new_order = (
        [bot.name for bot in division.by_seed if bot] for division in (before, after)
    )
    if old_order != new_order and sorted(old_order) == sorted(new_order):
        yield Change("the bots are in another order", only_adds=not is_staged)


def _changed_terms(before: Terms, after: Terms) -> list[str]:
    """Return the names of the settings that differ."""
    old, new = _settings(before), _settings(after)
    return [name for name in new if old[name] != new[name]]


def _settings(terms: Terms) -> dict[str, object]:
    """Return each setting in `terms`, under the name that a message gives it."""
    game = terms.game
    return {
        "the game": game.name,
        _GAMES_CODE: game.counted_revision,
        "the game's `teams`": game.teams,
        "`players`": game.players,
        "`rules`": game.counted_rules,
        "`openings`": terms.openings,
        "`deals`": terms.common_deals,
        "`repeat`": terms.repeat,
        "`book`": terms.book and terms.book.digest,
        "the order of the book's lines": (terms.book and terms.book.stored[2:]) or None,
        "`adjudicate`": terms.adjudicate,
        "`time`": str(terms.limits.time.without_bank()),
        "`time_bank`": terms.limits.time.bank_ms,
        "`time_margin`": terms.limits.time.margin_ms,
        "`cores`": terms.limits.cores,
        "`startup`": terms.limits.startup_ms,
        "`memory`": terms.limits.memory,
    }


def _names_or_count(names: list[str]) -> str:
    """Return bots' names as a phrase, or only their number if there are many."""
    return listed(names) if len(names) <= _MAX_NAMED else counted(len(names), "bot")

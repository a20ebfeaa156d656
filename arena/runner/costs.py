"""This module tells the user what bots have used, and what their missing games may take."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from math import ceil
from typing import NamedTuple

from arena.common.text import counted, listed, spell_points
from arena.records.manifest import Division
from arena.results.counted import counted_tables
from arena.results.unfinished import unfinished
from arena.runner.allowances import Allowances
from arena.runner.division import DivisionPlan
from arena.store.reader import ALL_ROUNDS, Store

_GAMES_READ = 100  # An estimate reads at most so many games of each table.
_TABLES_READ = 100  # And so many tables of each bot in a division.
_MOST_NAMED = 10  # The line of totals names at most so many bots.


class _Sample(NamedTuple):
    """A sample holds what a bot counted in each of some stored games."""

    games: list[Counter[str]]
    is_outdated: bool  # Whether an earlier version of the bot played them.


def games_to_play(plan: DivisionPlan, store: Store, redo: Collection[str] = ()) -> Counter[str]:
    """Return how many games each bot lacks. Those that are not yet drawn are shared evenly."""
    format, division = plan.workload.format, plan.division
    if plan.is_played or not (planned := format.planned_games()):
        return Counter()
    tables = counted_tables(store, format)
    stored = {
        table.bots: games
        for (table, _), games in zip(tables, store.counts(tables), strict=True)
        if not any(bot.name in redo for bot in table.bots)
    }
    lacking: Counter[str] = Counter()
    undrawn = planned - sum(stored.values())
    for table in unfinished(format, stored):
        games = table.rounds * division.terms.games_in_a_round - stored.get(table.bots, 0)
        lacking.update(dict.fromkeys((bot.name for bot in table.bots), games))
        undrawn -= games
    if undrawn > 0:
        share = ceil(undrawn * min(1, division.places / len(format.playing)))
        lacking.update({bot.name: share for bot in format.playing})
    return lacking


def describe_totals(allowances: Allowances, divisions: Iterable[Division]) -> str:
    """Say in one line what a league's bots have used, or return "" if none counts anything."""
    names = _spenders(allowances, divisions)
    totals = [f"{name} {_spell_use(allowances, name)}" for name in names[:_MOST_NAMED]]
    if more := len(names[_MOST_NAMED:]):
        totals.append(f"and {counted(more, 'other bot')}")
    return f"Used over all runs: {'; '.join(totals)}" if totals else ""


def describe_costs(
    allowances: Allowances, plans: Collection[DivisionPlan], store: Store, redo: Collection[str]
) -> Iterator[str]:
    """Yield the lines of `--dry-run` for each bot that has a budget, or has counted anything."""
    if not (names := _spenders(allowances, (plan.division for plan in plans))):
        return
    lacking = [games_to_play(plan, store, redo) for plan in plans]
    waiting = [plan.division.name for plan in plans if plan.division.waits_for]
    for name in names:
        games = [in_division[name] for in_division in lacking]
        pairs = zip(plans, games, strict=True)
        about = "about " if any(plan.workload.format.is_staged for plan, n in pairs if n) else ""
        rest = f"{about}{counted(sum(games), 'game')}" if any(games) else "nothing"
        apart = f", apart from any games in {listed(waiting)}" if waiting else ""
        yield f"{name} has used {_spell_use(allowances, name)}, and has {rest} to play{apart}"
        samples = [_sample(store, plan.division, name) for plan in plans]
        if any(games):
            yield from (f"  {line}" for line in _estimate(allowances, name, games, samples))
        if any(sample.games for sample in samples):
            yield from (f"  warning: {warning}" for warning in allowances.uncounted(name))


def _spenders(allowances: Allowances, divisions: Iterable[Division]) -> list[str]:
    """Return the names of the bots that have a budget, and then of the others that count."""
    names = dict.fromkeys(bot.id.name for division in divisions for bot in division.entrants)
    spenders = [
        name for name in names if allowances.budget_of(name) or allowances.spending.of(name)
    ]
    return sorted(spenders, key=lambda name: not allowances.budget_of(name))


def _spell_use(allowances: Allowances, bot: str) -> str:
    """Return a phrase such as "1,200 of 5,000 tokens and 3 illegal"."""
    used, budget = allowances.spending.of(bot), allowances.budget_of(bot)
    phrases = [
        f"{spell_points(used.get(counter, 0))} of {spell_points(limit)} {counter}"
        for counter, limit in budget.items()
    ]
    others = {counter: total for counter, total in used.items() if counter not in budget}
    return listed([*phrases, *_spell_amounts(others)])


def _spell_amounts(amounts: Mapping[str, float]) -> list[str]:
    return [f"{spell_points(amount)} {counter}" for counter, amount in amounts.items()]


def _sample(store: Store, division: Division, name: str) -> _Sample:
    """Return what a bot counted in a division's games: as it is now, or else in any version."""
    tables = [
        table
        for table in store.tables(division.context)
        if any(bot.name == name for bot in table.bots)
    ]
    present = {entrant.id for entrant in division.entrants if entrant.id.name == name}
    sample: list[Counter[str]] = []
    for chosen in ([table for table in tables if present & set(table.bots)], tables):
        for table in chosen[-_TABLES_READ:]:
            for record in islice(store.records(table, ALL_ROUNDS), _GAMES_READ):
                sample.append(Counter())
                for place, counts in zip(record.seating, record.counts, strict=False):
                    if table.bots[place].name == name:
                        sample[-1].update(counts)
        if sample:
            break
    return _Sample(games=sample, is_outdated=chosen is tables)


def _estimate(
    allowances: Allowances, name: str, games: list[int], samples: list[_Sample]
) -> Iterator[str]:
    """Yield what a bot's missing `games` may take. Both lists have an item for each division."""
    spent = allowances.spent_budget(name)
    if not (everywhere := [game for sample in samples for game in sample.games]):
        yield "it has no stored game to estimate from; play a few on a small `budget` first"
    needed: dict[str, float] = {}
    for missing, sample in zip(games, samples, strict=True):
        for game in (known := sample.games or everywhere):
            for counter, amount in game.items():
                needed[counter] = needed.get(counter, 0) + amount * missing / len(known)
    if needed:
        basis = counted(len(everywhere), "stored game")
        if outdated := sum(len(sample.games) for sample in samples if sample.is_outdated):
            some = "" if outdated == len(everywhere) else f", {outdated:,} of them"
            basis += f"{some} of an earlier version"
        yield f"going by {basis}, those take about {listed(_spell_amounts(needed))}"
    for counter, limit in allowances.budget_of(name).items():
        total = allowances.spending.of(name).get(counter, 0) + needed.get(counter, 0)
        if counter in needed and total > limit:
            yield f"to play them all, it needs a budget of about {spell_points(total)} {counter}"
    if spent:
        yield "it has reached its budget, and plays nothing until that is raised"

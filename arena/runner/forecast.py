"""A forecast says what a run of a league would do, without playing or writing anything."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.common.observer import Observer
from arena.common.text import counted
from arena.config.league import League
from arena.formats import format_of
from arena.records.bots import BotId
from arena.records.manifest import Division, Entrant, Manifest
from arena.runner.changes import changes_between, describe_played, describe_workload, namesake_in
from arena.runner.copies import BotCopies
from arena.runner.cups import Cups
from arena.runner.division import DivisionPlan
from arena.runner.inputs import changes_of_roster
from arena.runner.keep_check import check_keeps
from arena.runner.losses import Loss, counted_games, games_lost, losses_of
from arena.runner.planning import plan_league, with_settled_stages
from arena.runner.versions import Versions
from arena.store.reader import Store


class Forecast(NamedTuple):
    """A league's divisions, worked out as far as the stored games allow."""

    store: Store
    previous: Manifest | None  # The manifest that the last run left.
    versions: Versions
    cups: Cups
    first_plans: dict[str, DivisionPlan]  # In these, every later stage still waits.
    # In these, a stage waits only for games that are missing, and a bot that failed its trial in
    # the last run is taken to fail again.
    plans: dict[str, DivisionPlan]
    redo: Sequence[str]

    def losses(self, expected: Sequence[str] = ()) -> list[Loss]:
        """Return the stored games that would stop counting, but for the `expected` bots' games."""
        divisions = [plan.division for plan in self.plans.values()]
        # The games of a bot that is redone are deleted, which `describe_redone` says.
        passed_over = {*expected, *(set(self.redo) - _changed_names(self.plans, self.versions))}
        return losses_of(self.store, self.previous, divisions, self.versions, expected=passed_over)

    def games_to_redo(self, plan: DivisionPlan) -> int:
        """Return how many of a division's stored games `--redo` would delete."""
        division = plan.division
        if not self.redo or plan.is_played:
            return 0
        if division.waits_for:  # Its bots are not known yet, but those of its stored games are.
            before = namesake_in(self.previous, division) if self.previous else None
            if not before or before.context != division.context:
                return 0
            division = before
        remaining = counted_games(self.store, division, without=self.redo)
        return games_lost(counted_games(self.store, division), remaining)

    def describe(self) -> Iterator[str]:
        """Yield what `arena run --dry-run` prints: each division's games, and then the losses."""
        for name, plan in self.plans.items():
            division = plan.division
            if plan.is_played:
                yield describe_played(division)
                continue
            if division.waits_for:
                games = counted(_games_once_started(division), "game")
                yield f"{name}: it waits for {division.waits_for}, and then has about {games}"
                continue
            for entrant in division.entrants:
                if entrant.left_out:
                    yield f"{name}: {entrant.id.name} is left out: {entrant.left_out.cause}"
            stored = plan.workload.stored - self.games_to_redo(plan)
            yield describe_workload(
                division, plan.workload.planned, stored, self.previous, self.redo
            )
        yield from self.describe_redone()
        yield from map(str, losses := self.losses())
        if not self.previous:
            yield f"{self.store.folder} holds no results yet. Name another folder with --out."
        elif not (losses or any(map(self.games_to_redo, self.plans.values()))):
            yield "No stored game would stop counting."

    def describe_redone(self) -> Iterator[str]:
        """Yield a line for each division of which `--redo` deletes games."""
        for name, plan in self.plans.items():
            if games := self.games_to_redo(plan):
                yield f"{name}: --redo deletes {counted(games, 'stored game')}, to play them again"


def forecast(
    league: League,
    seed: str,
    store: Store,
    copies: BotCopies,
    observer: Observer,
    *,
    keep: Sequence[str] = (),
    redo: Sequence[str] = (),
) -> Forecast:
    """Copy a league's bots, and work out its divisions. Raise ArenaError if `keep` is untrue."""
    cups = Cups(store)
    just_changed: set[str] = set()
    if keep:
        unkept = Versions(store, copies)
        just_changed = _changed_names(
            plan_league(league, seed, store, copies, unkept, cups), unkept
        )
    versions, previous = Versions(store, copies, keep, just_changed), store.last_manifest()
    first_plans = plan_league(league, seed, store, copies, versions, cups, redo)
    plans = {
        name: _with_earlier_failures(plan, previous, store, redo)
        for name, plan in first_plans.items()
    }
    plans = with_settled_stages(league, plans, seed, store, copies, versions, redo)
    check_keeps(versions, store, observer)
    return Forecast(store, previous, versions, cups, first_plans, plans, redo)


def _changed_names(divisions: Iterable[str], versions: Versions) -> set[str]:
    """Return the names of the bots that count as another version in any of these divisions."""
    return {name for division in divisions for name in versions.changed_bots(division)}


def _with_earlier_failures(
    plan: DivisionPlan, previous: Manifest | None, store: Store, redo: Sequence[str]
) -> DivisionPlan:
    """Return a plan without the unchanged bots that the last run had to leave out."""
    division = plan.division
    before = namesake_in(previous, division) if previous else None
    if plan.is_played or not before or before.context != division.context:
        return plan
    playing = set(division.playing)
    for entrant in before.entrants:
        if entrant.left_out and entrant.id in playing and entrant.id.name not in redo:
            division = division.leaving_out(entrant.id.name, entrant.left_out)
    return plan if division == plan.division else plan._replace(division=division).recounted(store)


def differences_from_frozen(league: League, seed: str, store: Store) -> list[str]:
    """Return a line for each way in which a league differs from the results in `store`."""
    frozen, lines = store.manifest(), []
    with BotCopies(Observer()) as copies:
        planned = forecast(league, seed, store, copies, Observer())
        for name, plan in planned.plans.items():
            if before := namesake_in(frozen, plan.division):
                changes = changes_between(before, plan.division, planned.versions)
                lines += [f"{name}: {change.text}" for change in changes]
            else:
                lines.append(f"the division {name} is new")
    gone = [division.name for division in frozen.divisions if division.name not in planned.plans]
    lines += [f"the division {name} is gone" for name in gone]
    for key in ("name", "anonymous", "mark"):
        if getattr(league, key) != getattr(frozen, key):
            lines.append(f"`{key}` changed")
    if league.has_groups != frozen.has_groups:
        lines.append("`groups` changed")
    return list(dict.fromkeys([*lines, *changes_of_roster(store)]))


def _games_once_started(division: Division) -> int:
    """Return how many games a waiting division has if every place in it is filled."""
    qualifiers = sum(how_many for _, how_many in division.sources)
    stand_ins = tuple(Entrant(BotId(f"\0{number}", "", None)) for number in range(qualifiers))
    filled = division._replace(entrants=(*division.entrants, *stand_ins), waits_for="")
    return format_of(filled).planned_games()

"""This module works out a whole league: its divisions, its later stages and its manifest.

It only reads the store, and starts no bot.
"""

from collections.abc import Collection, Mapping, Sequence

from arena.common.text import listed
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.formats import LEAGUE_FORMATS
from arena.formats.event import Event
from arena.records.manifest import Division, Manifest, Person
from arena.runner.copies import BotCopies
from arena.runner.cups import Cups
from arena.runner.division import DivisionPlan, plan_division
from arena.runner.qualifiers import seeded_by_lot, with_qualifiers
from arena.runner.versions import Versions
from arena.store.reader import Store
from arena.version import VERSION


def plan_league(
    league: League,
    seed: str,
    store: Store,
    copies: BotCopies,
    versions: Versions,
    cups: Cups,
    redo: Collection[str] = (),
) -> dict[str, DivisionPlan]:
    """Return the plan of each of a league's divisions, by name.

    A division that takes its bots `from` others is planned as waiting. Once those have finished,
    plan it again from the configuration that `with_qualifiers` returns.
    """
    plans = {}
    for config in league.divisions:
        if cups.is_cup(config):
            plans[config.terms.division] = cups.plan(config, league, seed, copies, versions)
            continue
        config = config._replace(at=None)
        if league.anonymous and _is_event(config) and not config.sources:
            config = seeded_by_lot(config, seed)
        plans[config.terms.division] = plan_division(
            config, seed, store, copies, versions, waits_for=_waits_for(config, league), redo=redo
        )
    return plans


def with_settled_stages(
    league: League,
    plans: Mapping[str, DivisionPlan],
    seed: str,
    store: Store,
    copies: BotCopies,
    versions: Versions,
    redo: Collection[str] = (),
) -> dict[str, DivisionPlan]:
    """Return `plans`, with each waiting division planned whose qualifiers the store already has."""
    plans = dict(plans)

    def is_finished(name: str) -> bool:
        division, workload = plans[name].division, plans[name].workload
        is_redone = not plans[name].is_played and any(bot.name in redo for bot in division.playing)
        return not (division.waits_for or is_redone) and workload.stored >= workload.planned

    def can_start(division: Division) -> bool:
        if division.at or not division.waits_for:  # Only a ladder starts a cup.
            return False
        return all(is_finished(name) for name, _ in division.sources)

    while not league.is_open:
        if not (ready := [plan for plan in plans.values() if can_start(plan.division)]):
            break
        for plan in ready:
            config = with_qualifiers(plan.config, league, plans, store)
            plans[plan.division.name] = plan_division(
                config, seed, store, copies, versions, redo=redo
            )
    return plans


def _is_event(config: DivisionConfig) -> bool:
    """Return whether a division's bots meet in ties, as in a Swiss or a knockout."""
    return issubclass(LEAGUE_FORMATS[config.format], Event)


def waits_for_close(config: DivisionConfig) -> bool:
    """Return whether a ladder plays a division that is no cup only once it has closed."""
    return bool(config.sources) or _is_event(config)


def _waits_for(config: DivisionConfig, league: League) -> str:
    """Return what must happen before a division can start, or "" if it can start at once."""
    if league.is_open and waits_for_close(config):
        return "the ladder to close"
    if config.sources:
        return f"{listed([name for name, _ in config.sources])} to finish"
    return ""


def manifest_of(
    league: League, plans: Sequence[DivisionPlan], people: tuple[Person, ...]
) -> Manifest:
    """Return the manifest that tells readers of the store what this league calls for."""
    return Manifest(
        name=league.name,
        arena_version=VERSION,
        seeded=league.seed is not None,
        publish_logs=league.publish_logs,
        pin=league.hosting.pin,
        divisions=tuple(
            plan.division if plan.is_played else _with_harness(plan.division, league)
            for plan in plans
        ),
        anonymous=league.anonymous,
        people=people,
        takes_submissions=bool(league.submissions),
        is_balance=league.is_balance,
        study=league.study,
        has_groups=league.has_groups,
        mark=league.mark,
        roster=league.roster.file if league.mark else None,
    )


def _with_harness(division: Division, league: League) -> Division:
    """Note a division's harness, so that a feedback page can say how to try an entry in it."""
    configs = {config.terms.division: config for config in league.divisions}
    config = configs[division.name]
    while config.sources:  # A qualifier keeps the harness that it came with.
        config = configs[config.sources[0][0]]
    if not (harness := config.harness):
        return division
    return division._replace(
        harness=harness.name, hand_in=harness.hand_in, whole_programs=harness.whole_programs
    )

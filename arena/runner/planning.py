"""This module works out a whole league: its divisions, its later stages and its manifest.

It only reads the store, and starts no bot.
"""

from collections.abc import Collection, Mapping, Sequence

from arena.common.text import listed
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.formats import LEAGUE_FORMATS
from arena.formats.event import Event
from arena.process.staging import digest
from arena.records.bots import BotSource
from arena.records.manifest import Division, Manifest, Person
from arena.results.outcomes import contenders_in
from arena.results.standings import Standings
from arena.runner.copies import BotCopies
from arena.runner.division import DivisionPlan, plan_division
from arena.runner.versions import Versions
from arena.store.reader import Store
from arena.version import VERSION


def plan_league(
    league: League,
    seed: str,
    store: Store,
    copies: BotCopies,
    versions: Versions,
    redo: Collection[str] = (),
) -> dict[str, DivisionPlan]:
    """Return the plan of each of a league's divisions, by name.

    A division that takes its bots `from` others is planned as waiting. Once those have finished,
    plan it again from the configuration that `with_qualifiers` returns.
    """
    plans = {}
    for config in league.divisions:
        if league.anonymous and _is_event(config) and not config.sources:
            config = _seeded_by_lot(config, seed)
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
        is_redone = any(bot.name in redo for bot in division.playing)
        return not (division.waits_for or is_redone) and workload.stored >= workload.planned

    def can_start(division: Division) -> bool:
        return bool(division.waits_for) and all(is_finished(name) for name, _ in division.sources)

    while not league.is_open:
        if not (ready := [plan for plan in plans.values() if can_start(plan.division)]):
            break
        for plan in ready:
            config = with_qualifiers(plan.config, plans, store)
            plans[plan.division.name] = plan_division(
                config, seed, store, copies, versions, redo=redo
            )
    return plans


def _is_event(config: DivisionConfig) -> bool:
    """Return whether a division's bots meet in ties, as in a Swiss or a knockout."""
    return issubclass(LEAGUE_FORMATS[config.format], Event)


def _waits_for(config: DivisionConfig, league: League) -> str:
    """Return what must happen before a division can start, or "" if it can start at once."""
    if league.is_open and (config.sources or _is_event(config)):
        return "the ladder to close"
    if config.sources:
        return f"{listed([name for name, _ in config.sources])} to finish"
    return ""


def _seeded_by_lot(config: DivisionConfig, secret: str) -> DivisionConfig:
    """Shuffle the bots that came from a glob or from the submissions, and keep the rest in place.

    Seeds are public, and would otherwise give away the alphabetical order of hidden names.
    """
    unnamed = {bot for bot in config.bots if not (bot.is_exact or bot.is_installed)}
    in_order = [bot for bot in config.bots if bot in unnamed]
    drawn = iter(sorted(in_order, key=lambda bot: digest(secret, bot.name)))
    bots = tuple(next(drawn) if bot in unnamed else bot for bot in config.bots)
    return config._replace(bots=bots)


def with_qualifiers(
    config: DivisionConfig, plans: Mapping[str, DivisionPlan], store: Store
) -> DivisionConfig:
    """Return `config` with the bots that have qualified from the divisions in its `from`.

    They are added division by division, the best first. A bot that qualifies twice plays once.
    """
    bots = {bot.name: bot for bot in config.bots}
    for division_name, how_many in config.sources:
        earlier = plans[division_name]
        # Of two bots with one name, it is the first that played.
        by_name = {bot.name: bot for bot in reversed(earlier.config.bots)}
        for name in list(contenders_in(Standings(store, earlier.division)))[:how_many]:
            bots.setdefault(name, _with_search_limits(by_name[name], earlier.config, config))
    return config._replace(bots=tuple(bots.values()))


def _with_search_limits(
    bot: BotSource, earlier: DivisionConfig, later: DivisionConfig
) -> BotSource:
    """Give a qualifier the later division's `nodes` and `depth`, unless it has its own."""
    engine = bot.engine
    nodes = later.engine.nodes if engine.nodes == earlier.engine.nodes else engine.nodes
    depth = later.engine.depth if engine.depth == earlier.engine.depth else engine.depth
    return bot._replace(engine=engine._replace(nodes=nodes, depth=depth))


def manifest_of(
    league: League, divisions: Sequence[Division], people: tuple[Person, ...]
) -> Manifest:
    """Return the manifest that tells readers of the store what this league calls for."""
    return Manifest(
        name=league.name,
        arena_version=VERSION,
        seeded=league.seed is not None,
        publish_logs=league.publish_logs,
        pin=league.hosting.pin,
        divisions=tuple(_with_harness(division, league) for division in divisions),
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

"""This module works out which bots a later stage takes from the divisions in its `from`."""

from collections.abc import Mapping

from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.process.staging import digest
from arena.records.bots import BotSource
from arena.results.outcomes import contenders_in
from arena.results.standings import Standings
from arena.runner.division import DivisionPlan
from arena.store.reader import Store


def with_qualifiers(
    config: DivisionConfig, league: League, plans: Mapping[str, DivisionPlan], store: Store
) -> DivisionConfig:
    """Return `config` with the bots that have qualified from the divisions in its `from`.

    They are added division by division, the best first. A bot that qualifies twice plays once.
    A place that was won in a cup goes to the bot that has the winner's name in `league`.
    """
    bots = {bot.name: bot for bot in config.bots}
    for division_name, how_many in config.sources:
        earlier = plans[division_name]
        if config.at or earlier.division.at:
            by_name = bots_reaching(division_name, league)
        else:
            by_name = _by_name(earlier.config)
        contenders = contenders_in(Standings(store, earlier.division))
        names = [name for name in contenders if name in by_name and by_name[name].qualifies]
        for name in names[:how_many]:
            bots.setdefault(name, _with_search_limits(by_name[name], earlier.config, config))
    return config._replace(bots=tuple(bots.values()))


def bots_reaching(division: str, league: League) -> dict[str, BotSource]:
    """Return by name each of a league's bots that could play in a division, as it would there."""
    configs = {config.terms.division: config for config in league.divisions}
    bots = _by_name(config := configs[division])
    for source, _ in config.sources:
        for name, bot in bots_reaching(source, league).items():
            if bot.qualifies:
                bots.setdefault(name, _with_search_limits(bot, configs[source], config))
    return bots


def _by_name(config: DivisionConfig) -> dict[str, BotSource]:
    """Return a division's bots by name. Of two bots with one name, it is the first that plays."""
    return {bot.name: bot for bot in reversed(config.bots)}


def _with_search_limits(
    bot: BotSource, earlier: DivisionConfig, later: DivisionConfig
) -> BotSource:
    """Give a qualifier the later division's `nodes` and `depth`, unless it has its own."""
    engine = bot.engine
    nodes = later.engine.nodes if engine.nodes == earlier.engine.nodes else engine.nodes
    depth = later.engine.depth if engine.depth == earlier.engine.depth else engine.depth
    return bot._replace(engine=engine._replace(nodes=nodes, depth=depth))


def seeded_by_lot(config: DivisionConfig, secret: str) -> DivisionConfig:
    """Shuffle the bots that came from a glob or from the submissions, and keep the rest in place.

    Seeds are public, and would otherwise give away the alphabetical order of hidden names.
    """
    unnamed = {bot for bot in config.bots if not (bot.is_exact or bot.is_installed)}
    in_order = [bot for bot in config.bots if bot in unnamed]
    drawn = iter(sorted(in_order, key=lambda bot: digest(secret, bot.name)))
    bots = tuple(next(drawn) if bot in unnamed else bot for bot in config.bots)
    return config._replace(bots=bots)

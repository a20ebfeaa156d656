"""Who plays in a division that takes its bots `from` others."""

from collections.abc import Mapping

from arena.config.division import DivisionConfig
from arena.records.terms import BotSource
from arena.results.standings import Standings
from arena.runner.division import DivisionRun
from arena.store.reader import Store


def with_qualifiers(
    config: DivisionConfig, runs: Mapping[str, DivisionRun], store: Store
) -> DivisionConfig:
    """The best first, division by division. A bot that qualifies twice plays once."""
    bots = {bot.name: bot for bot in config.bots}
    for name, count in config.sources:
        source = runs[name]
        known = {bot.name: bot for bot in reversed(source.config.bots)}
        for best in list(Standings(store, source.division).placings)[:count]:
            bots.setdefault(best, _under(known[best], source.config, config))
    return config._replace(bots=tuple(bots.values()))


def _under(bot: BotSource, before: DivisionConfig, now: DivisionConfig) -> BotSource:
    """With the new division's search limits, unless it has its own."""
    engine = bot.engine
    nodes = now.engine.nodes if engine.nodes == before.engine.nodes else engine.nodes
    depth = now.engine.depth if engine.depth == before.engine.depth else engine.depth
    return bot._replace(engine=engine._replace(nodes=nodes, depth=depth))

"""`from`: a division whose bots are the best of others."""

from collections.abc import Iterator, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter

from arena.common.text import counted, unknown
from arena.config.division import DivisionConfig
from arena.config.fields import Fields
from arena.records.terms import BotSource, Engine


def _candidates(name: str, divisions: Mapping[str, DivisionConfig]) -> Iterator[BotSource]:
    """The listed bots that could reach a division, without what is their own division's."""
    names = [name]
    for division in filter(None, map(divisions.get, names)):  # The list grows on the way.
        names += [source for source, _ in division.sources if source not in names]
        for bot in (bot for bot in division.bots if not bot.submitted):
            yield bot._replace(engine=Engine(options=bot.engine.options), label="", is_exact=False)


def check_stages(
    divisions: Mapping[str, DivisionConfig], fields: Mapping[str, Fields], *, may_grow: bool
) -> None:
    """With `may_grow`, a division may have more bots than it has now."""
    for name, division in divisions.items():
        complain = partial(fields[name].complain, "from")
        known: dict[str, BotSource] = {}
        for bot in _candidates(name, divisions) if division.sources else ():
            if known.setdefault(bot.name, bot) != bot:
                complain(f"two different bots are named {bot.name!r}; give one a `name`")
        for source_name, count in division.sources:
            if not (source := divisions.get(source_name)):
                complain(unknown("division", source_name, divisions))
                continue
            if (game := source.terms.game.name) != division.terms.game.name:
                complain(f"the bots of {source_name} play {game}, not {division.terms.game.name}")
            size = len(source.bots) + sum(count for _, count in source.sources)
            if 0 < size < count and (source.sources or not may_grow):
                complain(f"{source_name} has only {counted(size, 'bot')}, so it has no top {count}")
    try:
        TopologicalSorter({name: dict(one.sources) for name, one in divisions.items()}).prepare()
    except CycleError as error:
        circle = error.args[1]
        cause = f"{' waits for '.join(circle[::-1])}, so it could never start"
        fields[circle[0]].complain("from", cause)

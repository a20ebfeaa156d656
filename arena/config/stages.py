"""`from`: a division whose bots are the best of others."""

from collections.abc import Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter

from arena.config.division import DivisionConfig
from arena.config.fields import Fields
from arena.text import counted, unknown


def check_stages(
    divisions: Mapping[str, DivisionConfig], fields: Mapping[str, Fields], *, may_grow: bool
) -> None:
    """With `may_grow`, a division may have more bots than it has now."""
    for name, division in divisions.items():
        complain = partial(fields[name].complain, "from")
        known: dict[str, object] = {bot.name: bot.path for bot in division.bots}
        for source_name, count in division.sources:
            if not (source := divisions.get(source_name)):
                complain(unknown("division", source_name, divisions))
                continue
            if (game := source.terms.game.name) != division.terms.game.name:
                complain(f"the bots of {source_name} play {game}, not {division.terms.game.name}")
            size = len(source.bots) + sum(count for _, count in source.sources)
            if 0 < size < count and (source.sources or not may_grow):
                complain(f"{source_name} has only {counted(size, 'bot')}, so it has no top {count}")
            for bot in (bot for bot in source.bots if not bot.submitted):
                if known.setdefault(bot.name, bot.path) != bot.path:
                    complain(f"two different bots are named {bot.name!r}; give one a `name`")
    try:
        TopologicalSorter({name: dict(one.sources) for name, one in divisions.items()}).prepare()
    except CycleError as error:
        circle = error.args[1]
        cause = f"{' waits for '.join(circle[::-1])}, so it could never start"
        fields[circle[0]].complain("from", cause)

"""This module says how many threads and how much hash a UCI engine plays with."""

import re

from arena.players.bot import ReadyBot
from arena.players.uci import UciEngine

_UNITS = {"Threads": "t", "Hash": "MB"}


def sizes_of(player: ReadyBot) -> tuple[str, ...]:
    """Return an engine's threads and hash as fastchess spells them, such as `1t` and `16MB`.

    An option that is not set has the engine's default, and one that it lacks is `NULL`. A bot that
    does not speak UCI has no sizes.
    """
    if not isinstance(player, UciEngine):
        return ()
    lines = [" ".join(line.split()) for line in player.option_lines]
    text = player.log.clean("\n".join([*lines, *player.dialect.setoption_lines]))
    sizes = []
    for name, unit in _UNITS.items():
        pattern = rf"(?im)^(?:set)?option name {name} (?:type .*?default|value) (\d{{1,20}})\b"
        values = re.findall(pattern, text)
        sizes.append(values[-1] + unit if values else "NULL")
    return tuple(sizes)

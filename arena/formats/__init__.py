"""Which rounds a division calls for. A format is one file, and does no I/O."""

from collections.abc import Sequence

from arena.formats.adaptive import Adaptive
from arena.formats.base import Format
from arena.formats.gauntlet import Gauntlet
from arena.formats.round_robin import RoundRobin
from arena.formats.versus import Versus
from arena.records.manifest import Division, Pick

LEAGUE_FORMATS = {kind.name: kind for kind in (RoundRobin, Gauntlet, Adaptive)}


def format_of(division: Division, picks: Sequence[Pick] = ()) -> Format:
    return (LEAGUE_FORMATS | {Versus.name: Versus})[division.format](division, picks)

"""Which rounds a division calls for. A format is one file, and does no I/O."""

from collections.abc import Sequence

from arena.formats.adaptive import Adaptive
from arena.formats.base import Format, Leads, nothing_played
from arena.formats.gauntlet import Gauntlet
from arena.formats.knockout import Knockout
from arena.formats.round_robin import RoundRobin
from arena.formats.swiss import Swiss
from arena.formats.versus import Versus
from arena.formats.waiting import Waiting
from arena.records.manifest import Division, Pick

_IN_LEAGUES: tuple[type[Format], ...] = (RoundRobin, Gauntlet, Adaptive, Swiss, Knockout)
LEAGUE_FORMATS = {kind.name: kind for kind in _IN_LEAGUES}


def format_of(
    division: Division, picks: Sequence[Pick] = (), leads: Leads = nothing_played
) -> Format:
    kind = (
        Waiting if division.waits_for else (LEAGUE_FORMATS | {Versus.name: Versus})[division.format]
    )
    return kind(division, picks, leads)

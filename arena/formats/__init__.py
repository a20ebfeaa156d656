"""A format decides which rounds a division calls for. Each has one file here, and does no I/O."""

from collections.abc import Sequence

from arena.formats.adaptive import Adaptive
from arena.formats.base import Format, Leads, Waiting, nothing_played
from arena.formats.gauntlet import Gauntlet
from arena.formats.knockout import Knockout
from arena.formats.round_robin import RoundRobin
from arena.formats.swiss import Swiss
from arena.formats.versus import Versus
from arena.records.manifest import Division, Pick

_IN_LEAGUES: tuple[type[Format], ...] = (RoundRobin, Gauntlet, Adaptive, Swiss, Knockout)
LEAGUE_FORMATS = {kind.name: kind for kind in _IN_LEAGUES}  # A league file may name these.
_ALL_FORMATS = LEAGUE_FORMATS | {Versus.name: Versus}


def format_of(
    division: Division, picks: Sequence[Pick] = (), leads: Leads = nothing_played
) -> Format:
    """Return a division's format. Without `picks` and `leads`, it is as before any game."""
    kind = Waiting if division.waits_for else _ALL_FORMATS[division.format]
    return kind(division, picks, leads)

"""This module fixes who meets whom in a frozen division that a late upload joins.

A Swiss or an adaptive division would otherwise choose other tables for everybody.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from math import ceil
from random import Random

from arena.formats.adaptive import Adaptive
from arena.formats.swiss import Swiss
from arena.records.bots import BotId
from arena.records.manifest import Division, Pick
from arena.results.counted import counted_tables, stored_format
from arena.store.reader import Store


def with_fixed_meetings(division: Division, frozen: Division, store: Store) -> Division:
    """Return `division`, which has late bots, with all the other meetings that `frozen` had."""
    format = stored_format(store, frozen)
    division = division._replace(fixed_meetings=())
    names = {bot.name for bot in division.playing}
    picks: list[Pick] = []
    if isinstance(format, Adaptive) and len(division.playing) >= division.places:
        # The earliest results have no seeds, by which the meetings name their bots.
        if not all(entrant.seed for entrant in division.entrants):
            division = seeded_in_order(division)
        playing = set(division.playing)
        picks = [pick for pick in format.counted_picks() if playing.issuperset(pick.bots)]
        picks = [pick for pick in picks if pick.rounds]
        picks += _picks_of_newcomers(division, frozen, picks, passed_over(frozen, store))
    elif isinstance(format, Swiss) and names == {bot.name for bot in frozen.playing}:
        picks = [
            Pick(tuple(filter(None, (tie.first, tie.second))), len(tie.rounds))
            for tie in format.ties
        ]
    seed_of = {entrant.id.name: entrant.seed for entrant in division.entrants}
    meetings = [(tuple(seed_of[bot.name] for bot in bots), rounds) for bots, rounds in picks]
    return division._replace(fixed_meetings=tuple(meetings))


def passed_over(frozen: Division, store: Store) -> set[BotId]:
    """Return the bots that had no game at the freezing although others had. No late bot meets them.

    Such a bot may still have been building, and may never be able to play.
    """
    tables = counted_tables(store, stored_format(store, frozen))
    played = {bot for table, rounds in tables if store.count(table, rounds) for bot in table.bots}
    return set(frozen.playing) - played if played else set()


def seeded_in_order(division: Division) -> Division:
    """Return a division whose entrants have the seeds of their positions."""
    seeded = (entrant._replace(seed=seed) for seed, entrant in enumerate(division.entrants, 1))
    return division._replace(entrants=tuple(seeded))


def _picks_of_newcomers(
    division: Division, frozen: Division, kept: Sequence[Pick], absent: set[BotId]
) -> list[Pick]:
    """Return tables that give each new bot the division's `games`.

    It meets first the bots with the fewest games, such as those that met its earlier version.
    """
    rounds_played = Counter(bot for bots, rounds in kept for bot in bots * rounds)
    field = sorted(set(division.playing) - absent)
    Random(division.context).shuffle(field)
    field.sort(key=rounds_played.__getitem__)
    picks = []
    for bot in sorted(set(field) - set(frozen.playing)):
        rivals = cycle([other for other in field if other != bot])
        for _ in range(ceil(division.games / division.places)):
            picks.append(Pick(tuple(sorted((bot, *islice(rivals, division.places - 1)))), 1))
    return picks

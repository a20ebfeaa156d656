"""This module turns the totals of bots' counters and waits into what the standings show."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena.common.text import spell_points
from arena.store.notes import WAITS

TOKENS = "tokens"
# These names are arena's own words, so they may be published where a bot's words may not.
STANDARD_COUNTERS = (TOKENS, "illegal")
_MOST_SHOWN = 8
_MOST_KEPT = 100  # A bot may make up new names in every game.


def counter_columns(totals: Mapping[str, float], games: int) -> dict[str, Any]:
    """Return the standings' `counts` and `waits` for a bot with these totals in so many games."""
    names = sorted(
        totals.keys() - {WAITS},
        key=lambda name: (name not in STANDARD_COUNTERS, -totals[name], name),
    )
    means = {name: round(totals[name] / games, 9) for name in sorted(names[:_MOST_KEPT]) if games}
    return {"counts": means, "waits": int(totals.get(WAITS, 0))}


def shown_counters(counts_by_bot: Iterable[Mapping[str, float]]) -> list[str]:
    """Return the counters that a table has room for: the standard ones, and then the commonest."""
    bots = Counter(name for counts in counts_by_bot for name in counts)
    others = sorted(bots.keys() - STANDARD_COUNTERS, key=lambda name: (-bots[name], name))
    return [*(name for name in STANDARD_COUNTERS if name in bots), *others][:_MOST_SHOWN]


def counter_cells(bots: Sequence[tuple[Mapping[str, float], int]]) -> list[list[str]]:
    """Return a row of headings, and then of cells for each bot's `counts` and `waits`.

    The rows are empty if no bot has either.
    """
    names = shown_counters(counts for counts, _ in bots)
    table = [[f"{name}/game" for name in names]]
    for counts, _ in bots:
        table.append([spell_points(counts[name]) if name in counts else "" for name in names])
    if any(waits for _, waits in bots):
        for cells, cell in zip(table, ["waits", *(f"{waits:,}" for _, waits in bots)], strict=True):
            cells.append(cell)
    return table

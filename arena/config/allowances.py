"""These readers check a bot's `at_once` and `budget`."""

import re
from collections.abc import Iterable
from functools import partial
from math import inf

from arena.common.fields import Fields
from arena.common.text import parse_whole, shorten
from arena.protocol import flaw_in_count
from arena.records.bots import Allowance, BotSource

_AMOUNT = re.compile(
    r"(\d+(_\d+)*|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE
)


def read_allowance(entry: Fields) -> Allowance:
    """Return how much an entry's bot may play."""
    at_once = entry.get("at_once", partial(parse_whole, low=1), None)
    if "budget" in entry.nodes and not isinstance(entry.nodes["budget"].value, dict):
        entry.complain("budget", "name the counter that it limits, as in {tokens: 2000000}")
        return Allowance(at_once=at_once)
    return Allowance(at_once=at_once, budget=entry.pairs("budget", _parse_budget))


def _parse_budget(counter: str, text: str) -> tuple[str, float]:
    """Return a counter's name and its limit, or raise ValueError."""
    if flaw := flaw_in_count(counter, 0):
        raise ValueError(flaw)
    if not _AMOUNT.fullmatch(text.strip()) or (amount := float(text.replace(",", ""))) == inf:
        raise ValueError(f"expected a number such as 2000000 or 2e6, not {shorten(text, 60)!r}")
    return counter, amount


def allowances_of(bots: Iterable[BotSource]) -> dict[str, Allowance]:
    """Return the allowance of each name that has one. Among entries, the lowest limit holds."""
    allowances: dict[str, Allowance] = {}
    for bot in bots:
        if any(bot.allowance):
            both = (bot.allowance, allowances.get(bot.name, Allowance()))
            budget: dict[str, float] = {}
            for counter, limit in (*both[0].budget, *both[1].budget):
                budget[counter] = min(limit, budget.get(counter, inf))
            at_once = min((one.at_once for one in both if one.at_once), default=None)
            allowances[bot.name] = Allowance(at_once=at_once, budget=tuple(budget.items()))
    return allowances

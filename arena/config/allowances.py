"""These readers check a bot's `at_once` and `budget`."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.fields import Fields
from arena.common.shipped import shipped
from arena.common.text import listed, parse_whole, shorten
from arena.process.files import has_same_text
from arena.process.model_bots import HOUSE_FILE, is_model_bot
from arena.protocol import flaw_in_count
from arena.records.bots import Allowance, BotSource

HOUSE_COUNTERS = ("tokens", "illegal")  # All that bots/llm.py counts.
_AMOUNT = re.compile(
    r"(\d+(_\d+)*|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE
)


def read_allowance(entry: Fields, bots: Sequence[BotSource]) -> Allowance:
    """Return how much each of an entry's `bots` may play."""
    at_once = entry.get("at_once", partial(parse_whole, low=1), None)
    if "budget" in entry.nodes and not isinstance(entry.nodes["budget"].value, dict):
        entry.complain("budget", "name the counter that it limits, as in {tokens: 2000000}")
        return Allowance(at_once=at_once)
    is_house = "budget" in entry.nodes and any(_is_house_model(bot.path) for bot in bots)
    budget = entry.pairs("budget", partial(_parse_budget, is_house=is_house))
    return Allowance(at_once=at_once, budget=budget)


def _is_house_model(path: Path) -> bool:
    """Tell whether a file is bots/llm.py as it ships. An edited copy may count anything."""
    try:
        original = shipped("bots", "house_bots") / HOUSE_FILE
    except ArenaError:  # A kit has no house bots.
        return False
    return is_model_bot(path) and original.is_file() and has_same_text(path, original)


def _parse_budget(counter: str, text: str, *, is_house: bool) -> tuple[str, float]:
    """Return a counter's name and its limit, or raise ValueError."""
    if flaw := flaw_in_count(counter, 0):
        raise ValueError(flaw)
    if is_house and counter not in HOUSE_COUNTERS:
        raise ValueError(f"{HOUSE_FILE} counts only {listed(map(repr, HOUSE_COUNTERS))}")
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

"""Holding a league's options for an engine to those that the engine offers."""

import re
from collections.abc import Sequence

from arena.common.errors import ArenaError
from arena.common.text import parse_switch, parse_whole, unknown

_OFFER = re.compile(r"option name (.+?) type (check|spin|combo|button|string)\b(.*)")


def setting_lines(bot: str, options: Sequence[tuple[str, str]], offers: Sequence[str]) -> list[str]:
    """Names have any case. A mistake is the league's, and not the engine's."""
    found = [offer for line in offers if (offer := _OFFER.match(" ".join(line.split())))]
    by_name = {offer[1].lower(): offer for offer in found}
    lines = {}
    for name, value in options:
        if not (offer := by_name.get(" ".join(name.lower().split()))):
            raise ArenaError(
                f"{bot}: options: {unknown('option', name, (one[1] for one in found))}"
            )
        try:
            lines[offer[1]] = _setting(offer[2], offer[3], value)
        except ValueError as error:
            raise ArenaError(f"{bot}: options: {offer[1]}: {error}") from None
    return [f"setoption name {name}{rest}" for name, rest in lines.items() if rest is not None]


def _setting(kind: str, details: str, value: str) -> str | None:
    """What follows the name; None for a button that is not pressed."""
    if kind == "button":
        return "" if not value or parse_switch(value) else None
    if kind == "check":
        value = str(parse_switch(value)).lower()
    elif kind == "spin":
        low, high = (re.search(rf" {end} (-?\d{{1,30}})", details) for end in ("min", "max"))
        value = str(
            parse_whole(value, int(low[1]) if low else None, int(high[1]) if high else None)
        )
    elif kind == "combo":
        choices = {choice.lower(): choice for choice in details.split(" var ")[1:]}
        if value.lower() not in choices:
            raise ValueError(unknown("value", value, choices.values()))
        value = choices[value.lower()]
    return f" value {value or '<empty>'}"

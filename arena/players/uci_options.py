"""A league's options for a UCI engine are checked here against those that the engine offers."""

import re
from collections.abc import Sequence

from arena.common.errors import ArenaError
from arena.common.text import parse_switch, parse_whole, unknown

_OFFER = re.compile(
    r"option name (?P<name>.+?) type (?P<kind>check|spin|combo|button|string)\b(?P<details>.*)"
)


def setoption_lines(
    bot_name: str, options: Sequence[tuple[str, str]], option_lines: Sequence[str]
) -> tuple[str, ...]:
    """Return the lines that set `options` in an engine that printed `option_lines`.

    Names may be in any letter case. An unknown name or a bad value raises ArenaError, since the
    mistake is the league's and not the engine's.
    """
    offers = [offer for line in option_lines if (offer := _OFFER.match(" ".join(line.split())))]
    offers_by_name = {offer["name"].lower(): offer for offer in offers}
    endings = {}
    for name, value in options:
        offer = offers_by_name.get(" ".join(name.lower().split()))
        if not offer:
            names = [offer["name"] for offer in offers]
            raise ArenaError(f"{bot_name}: options: {unknown('option', name, names)}")
        try:
            endings[offer["name"]] = _line_ending(offer["kind"], offer["details"], value)
        except ValueError as error:
            raise ArenaError(f"{bot_name}: options: {offer['name']}: {error}") from None
    # As in fastchess, Threads goes first, so that an engine clears a large Hash with all of them.
    names = sorted(endings, key=lambda name: name != "Threads")
    return tuple(
        f"setoption name {name}{endings[name]}" for name in names if endings[name] is not None
    )


def _line_ending(kind: str, details: str, value: str) -> str | None:
    """Return what follows the name in a `setoption` line, or None for a button left unpressed.

    `kind` and `details` are from the engine's offer. A value that they rule out raises ValueError.
    """
    if kind == "button":
        return "" if not value or parse_switch(value) else None
    if kind == "check":
        value = str(parse_switch(value)).lower()
    elif kind == "spin":
        value = str(parse_whole(value, _bound("min", details), _bound("max", details)))
    elif kind == "combo":
        choices = {choice.lower(): choice for choice in details.split(" var ")[1:]}
        if value.lower() not in choices:
            raise ValueError(unknown("value", value, choices.values()))
        value = choices[value.lower()]
    return f" value {value or '<empty>'}"


def _bound(word: str, details: str) -> int | None:
    """Return the number that follows `min` or `max` in an engine's offer, if it gives one."""
    match = re.search(rf" {word} (-?\d{{1,30}})", details)
    return int(match[1]) if match else None

"""A PettingZoo game's rules are its environment's keyword arguments.

A rule's value is stored as a number, a switch or text, so a list or None is kept as its JSON.
"""

import inspect
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from arena.common.text import parse_switch, parse_whole
from arena.games.options import Option
from arena.protocol import spell
from arena.records.terms import Value

REFUSED = {
    "render_mode": "arena chooses it, for the replay",
    "seed": "arena seeds each game itself, from the league's `seed`",
    "seat": "the bots' protocol uses that name",
}
_YAML_DECIMAL = re.compile(r"[-+]?(\d+\.\d*|\.\d+)")  # JSON lacks forms such as .5.
_SPELLINGS = {"none": "null", "null": "null", "~": "null", "true": "true", "false": "false"}


def defaults_of(makers: Iterable[Callable[..., object]]) -> dict[str, Any]:
    """Return the defaults of the keywords that a chain of functions names, or None for none.

    The chain ends at the first function that has no `**kwargs` to pass on.
    """
    defaults: dict[str, Any] = {}
    for maker in makers:
        parameters = inspect.signature(maker).parameters.values()
        for parameter in parameters:
            is_named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
            if is_named and parameter.name not in ("self", *REFUSED):
                has_default = parameter.default is not parameter.empty
                defaults.setdefault(parameter.name, parameter.default if has_default else None)
        if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters):
            break
    return defaults


def as_option(default: object) -> Option:
    """Return the option that `arena games` shows for a keyword with this default."""
    if default is None or isinstance(default, bool | int | float | str):
        return Option(default)
    return Option(json.dumps(default, separators=(",", ":"), default=str))


def stored_value(value: object, default: object) -> Value:
    """Return a rule's value, which may be text, as it is stored, or raise ValueError."""
    argument = as_argument(value, default)
    if isinstance(argument, bool | int | float):
        return argument
    return spell(value) if isinstance(argument, str) else json.dumps(argument)


def as_argument(value: object, default: object) -> Any:
    """Return a rule's value as the environment takes it. Its `default` shows the type to expect."""
    text = spell(value)
    if isinstance(default, str):
        return None if text == "null" else text
    try:
        argument = json.loads(_SPELLINGS.get(text.lower(), text))
    except ValueError:
        if text.startswith(("[", "{")):
            raise ValueError(f'expected JSON, such as [1, "a"], not {text!r}') from None
        argument = float(text) if _YAML_DECIMAL.fullmatch(text) else text
    if argument is None:
        return None
    if isinstance(default, bool):
        return parse_switch(text)
    if isinstance(default, int) and isinstance(argument, str):
        return parse_whole(text)
    if isinstance(default, float) and not isinstance(argument, list | dict):
        return Option(default).parse(text)
    return tuple(argument) if isinstance(default, tuple) and type(argument) is list else argument

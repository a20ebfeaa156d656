"""This module reads the `--param NAME=START:LOW:HIGH` flags of `arena tune`."""

import re
from collections.abc import Sequence

from arena.commands.arguments import read_options
from arena.common.errors import ArenaError
from arena.records.tuning import Parameter

MAX_PARAMETERS = 40
_LARGEST = 1e15
_NARROWEST = 1e-12  # The least width of a range, relative to its upper end.
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"


def read_parameters(texts: Sequence[str]) -> list[Parameter]:
    """Return the parameters to tune. Raise ArenaError if one is wrong or is named twice."""
    if len(texts) > MAX_PARAMETERS:
        raise ArenaError(f"at most {MAX_PARAMETERS} parameters can be tuned at once")
    parameters = list(map(_parse_parameter, texts))
    names = [parameter.name for parameter in parameters]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ArenaError(f"--param names {repeated[0]} twice")
    return parameters


def _parse_parameter(text: str) -> Parameter:
    """Parse NAME=START:LOW:HIGH. The parameter is a whole number if all three are written so."""
    name, _, numbers = text.partition("=")
    match = re.fullmatch(f"{_NUMBER}:{_NUMBER}:{_NUMBER}", numbers, re.ASCII)
    if not (name.strip() and match):
        raise ArenaError(f"--param takes NAME=START:LOW:HIGH, as in depth=3:1:6, not {text!r}")
    ((name, _),) = read_options("--param", [name])  # The bot gets it as an option of that name.
    start_text, low_text, high_text = match.groups()
    start, low, high = map(float, match.groups())
    if max(map(abs, (start, low, high))) > _LARGEST:
        raise ArenaError(f"--param {name}: its numbers must be within ±{_LARGEST:g}")
    if high - low < _NARROWEST * max(1, abs(high)):
        raise ArenaError(f"--param {name}: LOW must be below HIGH; the order is START:LOW:HIGH")
    if not low <= start <= high:
        raise ArenaError(
            f"--param {name}: the start, {start_text}, is outside its range,"
            f" {low_text} to {high_text}; the order is START:LOW:HIGH"
        )
    is_whole = all(number.lstrip("+-").isdigit() for number in match.groups())
    return Parameter(name=name, start=start, low=low, high=high, is_whole=is_whole)

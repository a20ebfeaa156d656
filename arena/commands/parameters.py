"""`--param NAME=START:LOW:HIGH`."""

import re
from collections.abc import Sequence

from arena.commands.arguments import read_options
from arena.common.errors import ArenaError
from arena.records.tuning import Parameter

MAX_PARAMETERS = 40
_LARGEST = 1e15
_NARROWEST = 1e-12
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"


def read_parameters(texts: Sequence[str]) -> list[Parameter]:
    if len(texts) > MAX_PARAMETERS:
        raise ArenaError(f"at most {MAX_PARAMETERS} parameters can be tuned at once")
    parameters = list(map(_parameter, texts))
    names = [one.name for one in parameters]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ArenaError(f"--param names {twice[0]} twice")
    return parameters


def _parameter(text: str) -> Parameter:
    name, _, numbers = text.partition("=")
    if not (name.strip() and (found := re.fullmatch(":".join([_NUMBER] * 3), numbers, re.ASCII))):
        raise ArenaError(f"--param takes NAME=START:LOW:HIGH, as in depth=3:1:6, not {text!r}")
    ((name, _),) = read_options("--param", [f"{name}=0"])
    start, low, high = map(float, found.groups())
    if max(map(abs, (start, low, high))) > _LARGEST:
        raise ArenaError(f"--param {name}: its numbers must be within ±{_LARGEST:g}")
    if high - low < _NARROWEST * max(1, abs(high)):
        raise ArenaError(f"--param {name}: LOW must be below HIGH; the order is START:LOW:HIGH")
    if not low <= start <= high:
        raise ArenaError(
            f"--param {name}: the start, {found[1]}, is outside its range,"
            f" {found[2]} to {found[3]}; the order is START:LOW:HIGH"
        )
    return Parameter(
        name, start, low, high, all(one.lstrip("+-").isdigit() for one in found.groups())
    )

"""This module reads the `--param NAME=START:LOW:HIGH` flags of `arena tune`."""

import re
from collections.abc import Sequence

from arena.common.errors import ArenaError
from arena.common.text import shorten
from arena.config.engines import parse_option
from arena.records.tuning import Parameter

MAX_PARAMETERS = 300
NUMBER = r"\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)\s*"
_LARGEST = 1e15
_NARROWEST = 1e-12  # The least width of a range, relative to its upper end.


class _WrongFormError(ValueError):
    """A text is not of the form NAME=START:LOW:HIGH."""


def read_parameters(texts: Sequence[str], from_file: Sequence[Parameter] = ()) -> list[Parameter]:
    """Return the parameters to tune. Raise ArenaError if one is wrong or is named twice."""
    if len(texts) + len(from_file) > MAX_PARAMETERS:
        raise ArenaError(f"at most {MAX_PARAMETERS} parameters can be tuned at once")
    parameters = list(from_file)
    for text in texts:
        try:
            parameter = parse_parameter(text)
        except _WrongFormError:
            raise ArenaError(
                f"--param takes NAME=START:LOW:HIGH, as in depth=3:1:6, not {text!r}"
            ) from None
        except ValueError as error:
            raise ArenaError(f"--param {error}") from None
        if any(parameter.name == other.name for other in from_file):
            raise ArenaError(f"--param names {parameter.name}, which --params has too")
        if any(parameter.name == other.name for other in parameters):
            raise ArenaError(f"--param names {parameter.name} twice")
        parameters.append(parameter)
    return parameters


def parse_parameter(text: str) -> Parameter:
    """Parse NAME=START:LOW:HIGH, or raise ValueError. It is whole if all three are written so."""
    name, _, numbers = text.partition("=")
    match = re.fullmatch(f"{NUMBER}:{NUMBER}:{NUMBER}", numbers, re.ASCII)
    if not (name.strip() and match):
        raise _WrongFormError(
            f"expected NAME=START:LOW:HIGH, as in depth=3:1:6, not {shorten(text, 60)!r}"
        )
    start, low, high = map(float, match.groups())
    is_whole = all(number.lstrip("+-").isdigit() for number in match.groups())
    try:
        name, _ = parse_option(name, "")  # The bot gets it as an option of that name.
        parameter = Parameter(name=name, start=start, low=low, high=high, is_whole=is_whole)
        check_range(parameter, match.groups(), order="START:LOW:HIGH", names=("LOW", "HIGH"))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return parameter


def check_range(
    parameter: Parameter, written: Sequence[str], *, order: str, names: tuple[str, str]
) -> None:
    """Raise ValueError unless a parameter has a range that holds its start.

    The message quotes those three numbers as `written`, their `order`, and the ends' `names`.
    """
    start, low, high = parameter.start, parameter.low, parameter.high
    if max(map(abs, (start, low, high))) > _LARGEST:
        raise ValueError(f"its numbers must be within ±{_LARGEST:g}")
    if high - low < _NARROWEST * max(1, abs(high)):
        raise ValueError(f"{names[0]} must be below {names[1]}; the order is {order}")
    if not low <= start <= high:
        raise ValueError(
            f"the start, {written[0]}, is outside its range,"
            f" {written[1]} to {written[2]}; the order is {order}"
        )

"""This module works out the marks of one division from its rows of the grades."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from arena.common.errors import ArenaError
from arena.config.formula import Formula

_LARGEST = 1e9  # A larger mark comes of dividing by almost nothing, and no gradebook holds it.


def marks_of(expression: str, grades: Sequence[dict[str, Any]]) -> list[float | str]:
    """Return each row's mark, or else why it has none. The rows are those of bots that played."""
    try:
        formula = Formula(expression)
    except ValueError as error:
        raise ArenaError(f"the `mark` in these results cannot be used: {error}") from None
    marks: dict[int, float | str] = {}
    inputs: dict[int, dict[str, float | str]] = {}
    for number, grade in enumerate(grades):
        try:
            cells = {name: use.read(grade.get(use.column)) for name, use in formula.uses.items()}
        except ValueError as error:
            marks[number] = str(error)
        else:
            inputs[number] = cells | formula.constants
    if inputs:
        values = _evaluate(formula, list(inputs.values()))
        marks |= zip(inputs, map(_as_mark, values), strict=True)
    return [marks[number] for number in range(len(grades))]


def _evaluate(formula: Formula, inputs: list[dict[str, float | str]]) -> list[float]:
    """Return the formula's value for each row of variables."""
    # Only a league with a mark should wait for pandas to load.
    import numpy as np
    import pandas as pd

    variables = dict(pd.DataFrame(inputs).items())
    frame = pd.DataFrame(index=range(len(inputs)))
    with np.errstate(all="ignore"):
        for name, step in formula.steps.items():
            value = frame.eval(step, engine="python", resolvers=[variables])
            variables[name] = pd.Series(value, index=frame.index, dtype=float)
    return [float(value) for value in variables[formula.result]]


def _as_mark(value: float) -> float | str:
    """Round a value to the two decimals that course sites show, or say why it is no mark."""
    if not (math.isfinite(value) and abs(value) < _LARGEST):
        return f"`mark` comes to {value:g}, as after a division by zero"
    # Binary fractions are cut off first, so that 1.005 goes up as it would on paper.
    rounded = Decimal(f"{value:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return float(rounded) or 0.0  # Nobody gets minus zero.


def spell_mark(mark: float) -> str:
    """Return a mark without needless zeros, as in 60 or 87.5."""
    return f"{mark:.2f}".rstrip("0").rstrip(".")

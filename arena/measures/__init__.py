"""What a division ranks its bots by: Elo or points.

A `Measure` is chosen once for each division. It rates, compares, tests and formats, so no other
part of arena asks which of the two it has.
"""

from arena.measures.base import Measure
from arena.measures.elo import Elo
from arena.measures.points import Points

MEASURES: dict[str, Measure] = {measure.name: measure for measure in (Elo(), Points())}

__all__ = ["MEASURES", "Measure"]

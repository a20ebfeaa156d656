"""Which values make a bot fail."""

from typing import NamedTuple

import numpy as np

from arena.stats.rounds import Flags, Floats


class Hazard(NamedTuple):
    """A stretch of one parameter in which every value that was tried has failed."""

    axis: int
    failed: tuple[float, float]
    sound: tuple[float, float]  # The nearest values that have not; infinite where there is none.


def _could_be_chance(inside: int, failures: int, sound: Floats) -> bool:
    """A bot that fails now and then, whatever its values, leaves short stretches too."""
    rate = (failures - inside) / (failures - inside + len(sound))
    return bool(sound.size * rate**inside > 0.2)


def find_hazards(sound: Floats, failed: Floats) -> list[Hazard]:
    """A few that cover most failures, the largest first. Both arrays are by try and parameter."""
    hazards = []
    edges = [np.r_[-np.inf, np.unique(column), np.inf] for column in sound.T]
    while len(failed):
        best: tuple[tuple[int, float], Hazard, Flags] | None = None
        for axis, (edge, column) in enumerate(zip(edges, failed.T, strict=True)):
            gaps = np.where(np.isin(column, edge), 0, np.searchsorted(edge, column))
            for gap in np.unique(gaps[gaps > 0]):
                inside, (below, above) = gaps == gap, edge[gap - 1 : gap + 1].tolist()
                ends = (float(column[inside].min()), float(column[inside].max()))
                # Of two that explain as many, the one that lies clearer of sound values wins.
                clearance = min(ends[0] - below, above - ends[1])
                merit = (int(inside.sum()), clearance / np.ptp(np.r_[column, edge[1:-1]]))
                if not best or merit > best[0]:
                    best = merit, Hazard(axis, ends, (below, above)), inside
        if not best or _could_be_chance(best[0][0], len(failed), sound):
            break
        hazards.append(best[1])
        failed = failed[~best[2]]
    return hazards

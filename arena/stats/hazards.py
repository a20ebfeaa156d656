"""A tuning learns here which values of a bot's parameters make it fail, so as to avoid them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.stats.rounds import Flags, Floats

# Among hundreds of parameters, a few failures lie beyond the sound values of some one by chance.
_FAILURES_AT_AN_EDGE = 12


class Hazard(NamedTuple):
    """A stretch of one parameter in which every value that was tried has failed."""

    axis: int  # The parameter's number.
    failed: tuple[float, float]  # The lowest and the highest value that failed in the stretch.
    sound: tuple[float, float]  # The nearest values that worked, below and above. May be infinite.


class _Candidate(NamedTuple):
    """A possible hazard, with the evidence for it."""

    hazard: Hazard
    covers: Flags  # [failed try]: true if the try lies in the hazard.
    failures: int  # The number of tries that it covers.
    clearance: float  # Its distance from a sound value, as a share of the range that was tried.


def find_hazards(sound: Floats, failed: Floats) -> list[Hazard]:
    """Return a few hazards that cover most of the failures, the one that covers most first.

    Both arrays are [try, parameter]: the values with which the bot played, and those with which it
    failed. Hazards are chosen greedily, until the next could be mere chance.
    """
    hazards = []
    edges_by_axis = [np.r_[-np.inf, np.unique(column), np.inf] for column in sound.T]
    while len(failed):
        best = max(
            _candidates(edges_by_axis, failed),
            key=lambda candidate: (candidate.failures, candidate.clearance),
            default=None,
        )
        if best is None or _could_be_chance(best.failures, len(failed), sound):
            break
        hazards.append(best.hazard)
        failed = failed[~best.covers]
    return hazards


def find_edges(worked: Floats, failed: Floats) -> list[Hazard]:
    """Return the hazards that lie beyond all the values that have worked, the worst first.

    `worked` has a row of each parameter's lowest sound value, and a row of its highest. `failed`
    is [try, parameter]. Unlike `find_hazards`, this stays quick with thousands of tries.
    """
    hazards: list[Hazard] = []
    while True:
        beyond = np.array([failed < worked[0], failed > worked[1]])  # [end, try, parameter]
        counts = beyond.sum(axis=1)
        end, axis = divmod(int(counts.argmax()), worked.shape[1])
        if counts[end, axis] < _FAILURES_AT_AN_EDGE:
            return hazards
        covers, edge = beyond[end, :, axis], float(worked[end, axis])
        stretch = (float(failed[covers, axis].min()), float(failed[covers, axis].max()))
        sound = (edge, np.inf) if end else (-np.inf, edge)
        hazards.append(Hazard(axis=axis, failed=stretch, sound=sound))
        failed = failed[~covers]


def _candidates(edges_by_axis: list[Floats], failed: Floats) -> Iterator[_Candidate]:
    """Yield each gap between neighbouring sound values in which some try has failed.

    `edges_by_axis` holds each parameter's sound values in order, between two infinities.
    """
    for axis, (edges, values) in enumerate(zip(edges_by_axis, failed.T, strict=True)):
        # Gap `n` ends at `edges[n]`. A value that has also worked is in no gap, and gets 0.
        gap_of = np.where(np.isin(values, edges), 0, np.searchsorted(edges, values))
        for gap in np.unique(gap_of[gap_of > 0]):
            covers = gap_of == gap
            below, above = edges[gap - 1 : gap + 1].tolist()
            lowest, highest = float(values[covers].min()), float(values[covers].max())
            yield _Candidate(
                hazard=Hazard(axis=axis, failed=(lowest, highest), sound=(below, above)),
                covers=covers,
                failures=int(covers.sum()),
                clearance=min(lowest - below, above - highest) / np.ptp(np.r_[values, edges[1:-1]]),
            )


def _could_be_chance(inside: int, failures: int, sound: Floats) -> bool:
    """Return whether a stretch that holds `inside` of all `failures` could be a coincidence.

    A bot that fails now and then, whatever its values, leaves short stretches too. This estimates
    how many would be as long as this one, from the rate of failure outside it.
    """
    failure_rate = (failures - inside) / (failures - inside + len(sound))
    return bool(sound.size * failure_rate**inside > 0.2)

"""A tuning of many parameters follows SPSA here, as OpenBench and fishtest do.

In a match, each parameter is raised on one side and lowered on the other, at random. All of them
then take a small step towards the winner. A step is as long as on those sites, but the sides stand
further apart, so that the step goes the right way more often.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from arena.records.tuning import Parameter, Values
from arena.stats.hazards import Hazard, find_edges
from arena.stats.rounds import Floats
from arena.stats.search import Comparison

WIDENING = 3.0  # The sides of a match stand so many times as far apart as `c_end` says.
_WIDEST = 0.25  # Widening takes no side further from the centre than this share of the range.
_FINEST_EDGE = 0.25  # The edge of the values that fail is found to about this share of `c_end`.
_STEPS_IN_A_RANGE = 20  # Without a `c_end`, it is this part of the range, as Stockfish prints it.
_USUAL_R_END = 0.002
_ALPHA, _GAMMA, _A_RATIO = 0.602, 0.101, 0.1  # The usual schedule, under its usual names.
_WAVE_ROUNDS = 256
_SHORTEST_MATCH = 8  # Each match starts new processes. OpenBench also plays 8 rounds with them.
_LONGEST_MATCH = 32  # The step after a longer match could overshoot.
_ENOUGH_MATCHES = 2500
_FAILURES_KEPT = 500


class Spsa:
    """This alternates `propose` and `learn` as `Search` does, and keeps its answer in `best`."""

    def __init__(self, parameters: Sequence[Parameter], seed: int, rounds: int) -> None:
        """Begin a search at the start values of `parameters`, that will last so many `rounds`."""
        self.best: Values = tuple(parameter.start for parameter in parameters)
        self.hazards: list[Hazard] = []
        self._parameters, self._rounds = parameters, rounds
        self._rng = np.random.default_rng(seed)
        self._centre = np.array(self.best, dtype=float)
        self._is_whole = np.array([parameter.is_whole for parameter in parameters])
        # Each of these pairs of rows has the parameters' lower limits, and then their upper ones.
        self._ranges = np.array([(one.low, one.high) for one in parameters], dtype=float).T
        self._may_try = self._may_choose = self._ranges
        self._worked = np.outer([np.inf, -np.inf], np.ones(len(parameters)))
        self._failed: deque[Values] = deque(maxlen=_FAILURES_KEPT)
        given = np.array([_c_end(parameter) for parameter in parameters])
        self._c_end = np.maximum(given, 0.5 * self._is_whole)  # Else both sides may round alike.
        self._widened_c_end = WIDENING * given
        self._r_end = np.array([parameter.r_end or _USUAL_R_END for parameter in parameters])
        self._boldness = 1.0  # The share of the usual reach that is used. Failures lower it.
        self._progress = 0.0  # The share of the rounds that precede the middle of this wave.

    def plan_wave(self, left: int, wanted: int) -> list[int]:
        """Return the number of rounds for each match of the next wave, and move the schedule on.

        `left` rounds are still to play, and a match should have about `wanted`.
        """
        length = max(wanted, _SHORTEST_MATCH, self._rounds // _ENOUGH_MATCHES)
        matches = _WAVE_ROUNDS // min(length, _LONGEST_MATCH) // 2 * 2
        rounds = left if left < 1.5 * _WAVE_ROUNDS else _WAVE_ROUNDS
        self._progress = 1 - (left - rounds / 2) / self._rounds
        lengths = [(rounds + match) // matches for match in range(matches)]
        return [length for length in lengths if length]

    @property
    def _c(self) -> Floats:
        """Return how far from the centre OpenBench would now put each side."""
        return np.asarray(self._c_end / self._progress**_GAMMA)

    @property
    def _reach(self) -> Floats:
        """Return how far from the centre each side now stands."""
        low, high = self._ranges
        widened = np.minimum(self._widened_c_end / self._progress**_GAMMA, _WIDEST * (high - low))
        return np.asarray(self._boldness * np.maximum(widened, self._c))

    def propose(self, matches: int) -> list[tuple[Values, Values]]:
        """Return the two sets of values for each match of the next wave."""
        shape = (matches, len(self._parameters))
        offsets = self._reach * self._rng.choice([-1, 1], shape)
        centre = np.clip(self._centre, *self._may_choose)
        sides = np.clip(np.stack([centre + offsets, centre - offsets], axis=1), *self._may_try)
        # A whole number is rounded up or down at random, so that its mean is right.
        sides = np.where(self._is_whole, np.floor(sides + self._rng.random(shape)[:, None]), sides)
        return [(self._rounded(first), self._rounded(second)) for first, second in sides]

    def learn(
        self,
        comparisons: Sequence[Comparison],
        failed: Sequence[Values],
        unblamed: Sequence[Values] = (),
    ) -> None:
        """Take in the results of a wave, as `Search.learn` does, and step towards the winners."""
        played = [values for one in comparisons for values in (one.first, one.second) if values]
        self._avoid_failures(np.array([*played, *unblamed]), failed)
        if comparisons:
            slowing = ((_A_RATIO + 1) / (_A_RATIO + self._progress)) ** _ALPHA
            gain = self._r_end * self._c_end**2 * slowing
            moved = self._centre + gain / self._c * self._pull(comparisons)
            # A hazard stops the centre but does not push it back, since its edge may yet recede.
            low, high = self._may_choose
            self._centre = moved.clip(np.minimum(low, self._centre), np.maximum(high, self._centre))
        self.best = self._rounded(np.clip(self._centre, *self._may_choose))
        if not (played or unblamed):  # Nothing shows which values are to blame, so try milder ones.
            self._boldness /= 2
        elif not failed:
            self._boldness = min(1.0, 2 * self._boldness)

    def _pull(self, comparisons: Sequence[Comparison]) -> Floats:
        """Return for each parameter the wins less the losses of the sides that had it raised."""
        surplus = np.array([comparison.surplus for comparison in comparisons])
        first = np.array([comparison.first for comparison in comparisons])
        if comparisons[0].second is None:  # A fixed opponent's strength is in every result alike.
            offsets = first - first.mean(axis=0)
        else:
            offsets = (first - np.array([comparison.second for comparison in comparisons])) / 2
        return np.asarray(surplus @ offsets / self._reach)

    def _avoid_failures(self, worked: Floats, failed: Sequence[Values]) -> None:
        """Update `hazards`, and keep the search on the safe side of each."""
        if len(worked):
            lowest, highest = self._worked
            self._worked = np.array(
                [np.minimum(lowest, worked.min(axis=0)), np.maximum(highest, worked.max(axis=0))]
            )
        self._failed.extend(failed)
        if not self._failed or not np.isfinite(self._worked).all():
            return
        self.hazards = find_edges(self._worked, np.array(self._failed))
        self._may_try, self._may_choose = self._ranges.copy(), self._ranges.copy()
        for axis, stretch, sound in self.hazards:
            end = int(np.isfinite(sound[0]))  # This is 1 if the high values fail, and otherwise 0.
            last_sound, first_failed = sound[1 - end], stretch[1 - end]
            self._may_choose[end, axis] = last_sound
            # Tries go halfway to the failures, and so find the edge by bisection.
            gap = (first_failed - last_sound) / 2
            if abs(gap) < _FINEST_EDGE * self._c_end[axis]:
                gap = 0
            self._may_try[end, axis] = last_sound + (int(gap) if self._is_whole[axis] else gap)

    def _rounded(self, values: Floats) -> Values:
        return tuple(map(Parameter.rounded, self._parameters, values.tolist()))


def _c_end(parameter: Parameter) -> float:
    """Return a parameter's `c_end`, or the usual one."""
    usual = (parameter.high - parameter.low) / _STEPS_IN_A_RANGE
    return usual if parameter.c_end is None else parameter.c_end

"""Looking for a bot's best parameters, in waves of matches between values near the best so far.

Each set of values needs processes of its own, so a match is long and there are few. That is why
this fits a model to all of them, where SPSA would take a small step after each.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from arena.records.tuning import Parameter, Values
from arena.stats.hazards import Hazard, find_hazards
from arena.stats.response import Response, Surfaces
from arena.stats.rounds import Floats

_WAVES = 10
_SMALLEST_WAVE = 4
_MOST_MATCHES = 300
_LONGEST_MATCH = 100  # In rounds.
_FIRST_WIDTH = 0.25  # Of a parameter's range.
_REACH = 2.0  # In widths: how far the model is followed.
_GRID = 81
_DRAWS = 200
_SWEEPS = 4
# Values that are tried may be worse than the best by about so many standard errors of all games.
_BOLDNESS = 8.0


class Comparison(NamedTuple):
    first: Values
    second: Values | None  # None for a fixed opponent.
    lead: float
    variance: float


def plan_wave(rounds: int, left: int, parameters: int, wanted: int) -> list[int]:
    """The rounds of each match of the next wave, with `left` of all `rounds` still to play.
    Matches should have `wanted` rounds, unless there would be too few or too many."""
    matches = min(
        _MOST_MATCHES, max(12 + 2 * parameters, rounds // min(wanted, _LONGEST_MATCH)), rounds
    )
    size = max(_SMALLEST_WAVE, 2 * ceil(matches / _WAVES / 2))
    share = round(rounds * size / matches)
    share = left if left < 1.5 * share else share
    return [some for match in range(size) if (some := (share + match) // size)]


class Search:
    def __init__(self, parameters: Sequence[Parameter], seed: int) -> None:
        self._parameters, self._rng = parameters, np.random.default_rng(seed)
        self.best: Values = tuple(one.start for one in parameters)
        self._centre = np.array(self.best)
        self._range = np.array([one.high - one.low for one in parameters])
        self._least_width = (
            np.array([0.6 * one.is_whole for one in parameters]) + self._range / 2000
        )
        self._width = np.maximum(_FIRST_WIDTH * self._range, self._least_width)
        self._comparisons: list[Comparison] = []
        self._start, self._sound, self._failed = self.best, [self.best], list[Values]()
        self._unblamed: list[Values] = []
        self.hazards: list[Hazard] = []

    def propose(self, matches: int) -> list[tuple[Values, Values]]:
        """In each wave, every parameter's values are spread evenly over its width."""
        columns = []
        for axis in range(len(self.best)):
            grid = self._grid(axis, 0.5)
            weights = np.exp(-(((grid - self._centre[axis]) / self._width[axis]) ** 2) / 4)
            shares = (np.arange(2 * matches) + self._rng.random(2 * matches)) / (2 * matches)
            values = grid[np.searchsorted(weights.cumsum() / weights.sum(), shares * (1 - 1e-9))]
            # A match tells the most when its two sides differ.
            sides = [self._rng.permutation(half) for half in values.reshape(2, matches)]
            columns.append(self._rng.permuted(np.stack(sides, axis=1), axis=1))
        return [(tuple(one), tuple(other)) for one, other in np.stack(columns, axis=2).tolist()]

    def learn(
        self,
        comparisons: Sequence[Comparison],
        failed: Sequence[Values],
        unblamed: Sequence[Values] = (),
    ) -> None:
        """`failed` are values with which the bot could not play. No comparison has them, nor
        the `unblamed`, whose opponents failed."""
        self._comparisons += comparisons
        self._unblamed += [*unblamed, *(one for pair in comparisons for one in pair[:2] if one)]
        self._failed += failed
        self._sound = [one for one in self._unblamed if one not in self._failed] or [self._start]
        self.hazards = find_hazards(np.array(self._sound), np.array(self._failed))
        if not self._comparisons:
            self.best = self._safest(self._centre)
            self._centre, self._width = (
                np.array(self.best),
                np.maximum(self._width / 2, self._least_width),
            )
            return
        first, second, lead, variance = zip(*self._comparisons, strict=True)
        nowhere = (np.nan,) * len(self.best)
        firsts, seconds = map(self._position, (first, [one or nowhere for one in second]))
        surfaces = Response(firsts, seconds, np.array(lead), np.array(variance)).draw(
            _DRAWS, self._rng
        )
        peaks = self._explore(surfaces, 0).mean(axis=0)
        error = (1 / np.array(variance)).sum() ** -0.5
        spread = self._explore(surfaces, _BOLDNESS * error).std(axis=0)
        self._centre = self._centre + peaks * self._width
        widest = np.maximum(_FIRST_WIDTH * self._range, self._least_width)
        self._width = np.clip(self._width * np.clip(spread, 0.5, 1.5), self._least_width, widest)
        self.best = self._safest(self._centre)

    def _position(self, values: Sequence[object]) -> Floats:
        return np.asarray((np.array(values) - self._centre) / self._width)

    def _grid(self, axis: int, daring: float) -> Floats:
        """The values within reach. They go this share of the way from sound ones to a hazard."""
        parameter, reach = self._parameters[axis], _REACH * self._width[axis]
        low = max(parameter.low, self._centre[axis] - reach)
        high = min(parameter.high, self._centre[axis] + reach)
        grid = np.unique(list(map(parameter.rounded, np.linspace(low, high, _GRID).tolist())))
        for _, failed, sound in (one for one in self.hazards if one.axis == axis):
            below, above = ((1 - daring) * np.array(sound) + daring * np.array(failed)).tolist()
            grid = grid[(grid <= below) | (grid >= above)]
            grid = grid[(grid < failed[0]) | (grid > failed[1])]
        return grid if len(grid) else np.array([self.best[axis]])

    def _explore(self, surfaces: Surfaces, tolerance: float) -> Floats:
        """A position on each surface, lower than its peak by about `tolerance` for each axis."""
        at = np.zeros((_DRAWS, len(self.best)))
        grids = [
            (self._grid(axis, 0.5) - self._centre[axis]) / self._width[axis]
            for axis in range(len(self.best))
        ]
        for _ in range(_SWEEPS):
            for axis, grid in enumerate(grids):
                heights = surfaces.along(axis, at, grid)
                at[:, axis] = grid[
                    (heights + tolerance * self._rng.gumbel(size=heights.shape)).argmax(1)
                ]
        return at

    def _safest(self, wanted: Floats) -> Values:
        """The values nearest to `wanted` that there is no reason to fear."""
        values = [
            one.rounded(value) for one, value in zip(self._parameters, wanted.tolist(), strict=True)
        ]
        for axis, _, (below, above) in self.hazards:
            if below < values[axis] < above:
                values[axis] = below if values[axis] - below < above - values[axis] else above
        tried = [*self._sound, *self._failed]
        distances = (((np.array(tried) - values) / self._range) ** 2).sum(axis=1)
        is_near_a_failure = len(self.hazards) != 1 and distances.argmin() >= len(self._sound)
        if is_near_a_failure or tuple(values) in self._failed:
            return self._sound[int(distances[: len(self._sound)].argmin())]
        return tuple(values)

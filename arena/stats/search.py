"""A tuning looks for a bot's best parameters here, in waves of matches near the best so far.

The method is a trust-region search. Values are proposed within a width of the centre. A response
surface is fitted to all the matches, and the centre moves to where its peak is likely to be.

Each set of values needs processes of its own, so a match is long and there are few. That is why
this fits a model to all of them, where SPSA would take a small step after each. The model grows
with the square of the number of parameters, so a large tuning uses `spsa` instead.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from arena.records.tuning import Parameter, Values
from arena.stats.hazards import Hazard, find_hazards
from arena.stats.response import Surfaces, fit_response
from arena.stats.rounds import Floats

_WAVES = 10
_SMALLEST_WAVE = 4  # The fewest matches in a wave.
_MOST_MATCHES = 300
_LONGEST_MATCH = 100  # The most rounds in a match, unless there would be too many matches.
_FIRST_WIDTH = 0.25  # The first width, and the greatest, as a share of a parameter's range.
_C_ENDS_IN_A_WIDTH = 5  # The usual `c_end`, a 20th of the range, then gives the usual width.
_REACH = 2.0  # How many widths from the centre the model is followed.
_GRID_POINTS = 81  # How many values of a parameter are considered within that reach.
_DARING = 0.5  # How far values may go from a sound one towards a failed one, as a share of the way.
_SURFACES = 200  # How many surfaces are drawn from the model after each wave.
_SWEEPS = 4  # How many times each parameter is moved in climbing a surface.
# Values that are tried may be worse than the best by about so many standard errors of all games.
_BOLDNESS = 8.0


class Comparison(NamedTuple):
    """The result of one match between two sets of values."""

    first: Values
    second: Values | None  # None stands for a fixed opponent.
    lead: float  # How much better the first did.
    variance: float  # The variance of the lead.
    surplus: float = 0.0  # The first's wins less its losses, or the like. Only SPSA uses this.


def plan_wave(rounds: int, left: int, parameters: int, wanted: int) -> list[int]:
    """Return the number of rounds for each match of the next wave.

    The tuning has `rounds` in all, of which `left` are still to play, and tunes so many
    `parameters`. A match gets about `wanted` rounds, unless that gives too few matches or too many.
    """
    fewest_matches = 12 + 2 * parameters
    matches = max(fewest_matches, rounds // min(wanted, _LONGEST_MATCH))
    matches = min(_MOST_MATCHES, matches, rounds)
    wave_matches = max(_SMALLEST_WAVE, 2 * ceil(matches / _WAVES / 2))
    wave_rounds = round(rounds * wave_matches / matches)
    if left < 1.5 * wave_rounds:  # The last wave takes in what would be too little for another.
        wave_rounds = left
    lengths = [(wave_rounds + match) // wave_matches for match in range(wave_matches)]
    return [length for length in lengths if length]


class Search:
    """A search alternates `propose` and `learn`, and keeps its present answer in `best`."""

    def __init__(self, parameters: Sequence[Parameter], seed: int) -> None:
        """Begin a search for the best values of `parameters`, centred on their start values."""
        self.best: Values = tuple(parameter.start for parameter in parameters)
        self.hazards: list[Hazard] = []
        self._parameters = parameters
        self._rng = np.random.default_rng(seed)
        self._start = self.best
        self._range = np.array([parameter.high - parameter.low for parameter in parameters])
        # A whole number's width must keep its neighbours within reach.
        for_whole = np.array([0.6 if parameter.is_whole else 0.0 for parameter in parameters])
        self._least_width = for_whole + self._range / 2000
        self._greatest_width = np.maximum(_FIRST_WIDTH * self._range, self._least_width)
        self._centre = np.array(self.best)
        given = [np.inf if one.c_end is None else one.c_end for one in parameters]
        first_width = _C_ENDS_IN_A_WIDTH * np.array(given)
        self._width = np.clip(first_width, self._least_width, self._greatest_width)
        self._comparisons: list[Comparison] = []
        self._worked: list[Values] = []  # The values that have played without failing.
        self._failed: list[Values] = []
        self._sound = [self._start]  # The values that have worked and never failed, or the start.

    def propose(self, matches: int) -> list[tuple[Values, Values]]:
        """Return the two sets of values for each match of the next wave."""
        by_axis = [self._propose_values(axis, matches) for axis in range(len(self._parameters))]
        pairs = np.stack(by_axis, axis=2).tolist()
        return [(tuple(first), tuple(second)) for first, second in pairs]

    def _propose_values(self, axis: int, matches: int) -> Floats:
        """Return one parameter's values for a wave, as [match, side].

        They are a stratified sample of a bell curve around the centre, so they cover it evenly.
        """
        grid = self._grid(axis)
        weights = np.exp(-(((grid - self._centre[axis]) / self._width[axis]) ** 2) / 4)
        quantiles = (np.arange(2 * matches) + self._rng.random(2 * matches)) / (2 * matches)
        values = grid[np.searchsorted(weights.cumsum() / weights.sum(), quantiles * (1 - 1e-9))]
        # A match tells the most when its sides differ, so each gets a low value and a high one.
        halves = [self._rng.permutation(half) for half in values.reshape(2, matches)]
        return self._rng.permuted(np.stack(halves, axis=1), axis=1)

    def learn(
        self,
        comparisons: Sequence[Comparison],
        failed: Sequence[Values],
        unblamed: Sequence[Values] = (),
    ) -> None:
        """Take in the results of a wave, and update `best`, `hazards` and where to look next.

        `failed` are values with which the bot could not play, and `unblamed` are values whose
        opponents failed. Neither kind is in any of the comparisons.
        """
        self._comparisons += comparisons
        self._worked += unblamed
        for comparison in comparisons:
            self._worked += [values for values in (comparison.first, comparison.second) if values]
        self._failed += failed
        never_failed = [values for values in self._worked if values not in self._failed]
        self._sound = never_failed or [self._start]
        self.hazards = find_hazards(np.array(self._sound), np.array(self._failed))
        if self._comparisons:
            self._move_to_peak()
        else:
            self._retreat()

    def _retreat(self) -> None:
        """Move to safe values and halve the widths, since every match so far has had a failure."""
        self.best = self._safest(self._centre)
        self._centre = np.array(self.best)
        self._width = np.maximum(self._width / 2, self._least_width)

    def _move_to_peak(self) -> None:
        """Move the centre to the model's mean peak, and fit the widths to how flat that peak is."""
        comparisons = self._comparisons
        nowhere = (np.nan,) * len(self._parameters)
        variance = np.array([comparison.variance for comparison in comparisons])
        response = fit_response(
            first=self._positions([comparison.first for comparison in comparisons]),
            second=self._positions([comparison.second or nowhere for comparison in comparisons]),
            lead=np.array([comparison.lead for comparison in comparisons]),
            variance=variance,
        )
        surfaces = response.draw(_SURFACES, self._rng)
        peak = self._climb(surfaces, 0).mean(axis=0)
        standard_error = (1 / variance).sum() ** -0.5
        spread = self._climb(surfaces, _BOLDNESS * standard_error).std(axis=0)
        self._centre = self._centre + peak * self._width
        width = self._width * np.clip(spread, 0.5, 1.5)
        self._width = np.clip(width, self._least_width, self._greatest_width)
        self.best = self._safest(self._centre)

    def _positions(self, tries: Sequence[Values]) -> Floats:
        """Return how many widths from the centre each value lies, as [try, parameter]."""
        return np.asarray((np.array(tries) - self._centre) / self._width)

    def _grid(self, axis: int) -> Floats:
        """Return the values of a parameter that are within reach and clear of hazards, in order."""
        parameter = self._parameters[axis]
        reach = _REACH * self._width[axis]
        low = max(parameter.low, self._centre[axis] - reach)
        high = min(parameter.high, self._centre[axis] + reach)
        evenly_spaced = np.linspace(low, high, _GRID_POINTS).tolist()
        grid = np.unique([parameter.rounded(value) for value in evenly_spaced])
        for hazard in self.hazards:
            if hazard.axis != axis:
                continue
            limits = (1 - _DARING) * np.array(hazard.sound) + _DARING * np.array(hazard.failed)
            below, above = limits.tolist()
            lowest_failed, highest_failed = hazard.failed
            grid = grid[(grid <= below) | (grid >= above)]
            grid = grid[(grid < lowest_failed) | (grid > highest_failed)]
        return grid if len(grid) else np.array([self.best[axis]])

    def _climb(self, surfaces: Surfaces, tolerance: float) -> Floats:
        """Return a position near the peak of each surface, as [surface, parameter].

        With a `tolerance` of 0 this is coordinate ascent. With more it is Gibbs sampling, by the
        Gumbel-max trick, and each parameter gives up about that much height.
        """
        positions = np.zeros((_SURFACES, len(self._parameters)))
        grids = [
            (self._grid(axis) - self._centre[axis]) / self._width[axis]
            for axis in range(len(self._parameters))
        ]
        for _ in range(_SWEEPS):
            for axis, grid in enumerate(grids):
                heights = surfaces.along(axis, positions, grid)
                noise = tolerance * self._rng.gumbel(size=heights.shape)
                positions[:, axis] = grid[(heights + noise).argmax(axis=1)]
        return positions

    def _safest(self, wanted: Floats) -> Values:
        """Return the values nearest to `wanted` with which the bot is not expected to fail."""
        values = [
            parameter.rounded(value)
            for parameter, value in zip(self._parameters, wanted.tolist(), strict=True)
        ]
        for hazard in self.hazards:
            below, above = hazard.sound
            value = values[hazard.axis]
            if below < value < above:
                values[hazard.axis] = below if value - below < above - value else above
        tried = [*self._sound, *self._failed]
        distances = (((np.array(tried) - values) / self._range) ** 2).sum(axis=1)
        # A single hazard is trusted to explain the failures. Otherwise the nearest try decides.
        is_near_a_failure = len(self.hazards) != 1 and distances.argmin() >= len(self._sound)
        if is_near_a_failure or tuple(values) in self._failed:
            return self._sound[int(distances[: len(self._sound)].argmin())]
        return tuple(values)

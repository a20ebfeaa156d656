"""How strength depends on a bot's parameters near one point: a Bayesian regression.

Positions are measured from that point, in the widths that are being searched. The farther out a
comparison lies, the less the model is trusted to fit it. The comparisons themselves say how much
less, and how large each kind of term is, by their marginal likelihood.
"""

from itertools import product

import numpy as np

from arena.stats.rounds import Floats

_STEPS = (0.1, 0.35, 2.8, 10)
_PASSES = 3
_DOUBT = 1.5  # How many factors of e a scale is expected to stray from the usual.
# For slopes, bends, ripples and interactions, and then for what the model misses.
_USUAL_SCALES = np.array([1.0, 0.5, 0.08, 0.15, 0.03])


def _curves(at: Floats) -> list[Floats]:
    """A slope, a bend, and ripples that can make one side steeper than the other."""
    return [at, at**2, *(3 * wave(k * at) / k**2 for k in (1, 2, 3) for wave in (np.sin, np.cos))]


class Response:
    def __init__(self, first: Floats, second: Floats, lead: Floats, variance: Floats) -> None:
        """By comparison: two positions, and by how much the first led. Where it met an opponent
        with no position, `second` is NaN."""
        self._size = size = first.shape[1]
        self._pairs = np.triu_indices(size, 1)
        is_fixed = np.isnan(second[:, 0])
        second = np.nan_to_num(second)
        features = self._features(first) - self._features(second)
        kinds = np.repeat(np.arange(4), [size, size, 6 * size, len(self._pairs[0])])
        misfit = (first**8 + second**8).mean(axis=1)
        typical = np.sqrt(max(lead.var() if is_fixed.all() else (lead**2).mean(), variance.mean()))
        usual = _USUAL_SCALES * typical / np.sqrt([size, size, size, size * size / 2, 1])
        parts = [features[:, kinds == kind] @ features[:, kinds == kind].T for kind in range(4)]
        parts.append(np.diag(misfit))
        known = np.diag(variance) + 10 * (typical**2 + lead.mean() ** 2) * np.outer(
            is_fixed, is_fixed
        )

        def covariance(scales: Floats) -> Floats:
            return np.asarray(
                known + sum(one**2 * part for one, part in zip(scales, parts, strict=True))
            )

        def evidence(scales: Floats) -> float:
            sign, volume = np.linalg.slogdet(matrix := covariance(scales))
            surprise = lead @ np.linalg.solve(matrix, lead)
            doubt = (np.log(scales / usual) ** 2).sum() / _DOUBT**2
            return -float((volume + surprise + doubt) * sign)

        scales, most = usual, evidence(usual)
        for _, kind in product(range(_PASSES), range(len(usual))):
            for tried in (scales * np.where(np.arange(5) == kind, step, 1) for step in _STEPS):
                if (found := evidence(tried)) > most:
                    scales, most = tried, found
        self._prior, self._design, self._lead = scales[kinds], features, lead
        self._covariance = covariance(scales)
        self._noise = np.linalg.cholesky(known + scales[-1] ** 2 * parts[-1])

    def _features(self, at: Floats) -> Floats:
        rows, columns = self._pairs
        return np.hstack([*_curves(at), at[:, rows] * at[:, columns]])

    def draw(self, count: int, rng: np.random.Generator) -> "Surfaces":
        """Surfaces that the comparisons leave possible."""
        prior = self._prior[:, None]
        guess = prior * rng.standard_normal((len(prior), count))
        noise = self._noise @ rng.standard_normal((len(self._lead), count))
        missed = self._lead[:, None] - self._design @ guess - noise
        weights = guess + prior**2 * (self._design.T @ np.linalg.solve(self._covariance, missed))
        size, (rows, columns) = self._size, self._pairs
        own = len(weights) - len(rows)
        links = np.zeros((count, size, size))
        links[:, rows, columns] = links[:, columns, rows] = weights[own:].T
        return Surfaces(weights[:own].T.reshape(count, -1, size), links)


class Surfaces:
    def __init__(self, powers: Floats, links: Floats) -> None:
        self._powers, self._links = powers, links

    def along(self, axis: int, at: Floats, grid: Floats) -> Floats:
        """[surface, grid]: each one's height as its position in `at` moves along an axis."""
        slope = (self._links[:, axis] * at).sum(axis=1, keepdims=True)
        return np.asarray(self._powers[:, :, axis] @ np.array(_curves(grid)) + slope * grid)

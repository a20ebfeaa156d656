"""A bot's strength is modelled here as a response surface over its parameters, near one point.

The model is a Bayesian linear regression. Each parameter has a slope, a bend and some ripples,
and each pair of parameters has an interaction. A position is measured from the central point, in
units of the widths that are being searched.

The farther out a comparison lies, the less the model is trusted to fit it. The size of that misfit,
and the prior scale of each kind of term, are chosen by marginal likelihood (empirical Bayes).
"""

from typing import NamedTuple

import numpy as np

from arena.stats.rounds import Floats, Ints

# The usual scales of slopes, bends, ripples and interactions, and then of the misfit.
_USUAL_SCALES = np.array([1.0, 0.5, 0.08, 0.15, 0.03])
_KINDS_OF_TERM = 4
_SCALE_DEVIATION = 1.5  # How many factors of e a scale is expected to stray from the usual.
_SCALE_FACTORS = (0.1, 0.35, 2.8, 10)  # The changes to a scale that are tried.
_SCALE_PASSES = 3


class Surfaces(NamedTuple):
    """Several possible response surfaces, each given by its coefficients."""

    curves: Floats  # [surface, curve, parameter]: the coefficient of each of `_curves`.
    interactions: Floats  # [surface, parameter, parameter]: a symmetric matrix of coefficients.

    def along(self, axis: int, positions: Floats, grid: Floats) -> Floats:
        """Return each surface's heights as one parameter moves over `grid`, as [surface, grid].

        The other parameters stay at `positions`, which is [surface, parameter]. What they alone
        add to the height is left out, since it is the same all along the grid.
        """
        slope = (self.interactions[:, axis] * positions).sum(axis=1, keepdims=True)
        return np.asarray(self.curves[:, :, axis] @ np.array(_curves(grid)) + slope * grid)


class Response(NamedTuple):
    """The posterior distribution of the response surface. `fit_response` makes it."""

    parameters: int  # The number of the bot's parameters.
    prior_scale: Floats  # [term]: the prior standard deviation of the term's coefficient.
    design: Floats  # [comparison, term]: the term at the first position, less at the second.
    lead: Floats  # [comparison]: the lead that was observed.
    covariance: Floats  # [comparison, comparison]: the prior covariance of the leads.
    noise_factor: Floats  # The Cholesky factor of the part of that which no term explains.

    def draw(self, count: int, rng: np.random.Generator) -> Surfaces:
        """Draw `count` surfaces from the posterior.

        By Matheron's rule, each is a draw from the prior, corrected by how far it misses the leads.
        """
        scale = self.prior_scale[:, None]
        from_prior = scale * rng.standard_normal((len(scale), count))
        noise = self.noise_factor @ rng.standard_normal((len(self.lead), count))
        missed = self.lead[:, None] - self.design @ from_prior - noise
        correction = scale**2 * (self.design.T @ np.linalg.solve(self.covariance, missed))
        coefficients = from_prior + correction

        rows, columns = np.triu_indices(self.parameters, 1)
        curve_terms = len(coefficients) - len(rows)
        interactions = np.zeros((count, self.parameters, self.parameters))
        interactions[:, rows, columns] = coefficients[curve_terms:].T
        interactions[:, columns, rows] = coefficients[curve_terms:].T
        curves = coefficients[:curve_terms].T.reshape(count, -1, self.parameters)
        return Surfaces(curves=curves, interactions=interactions)


class _LeadCovariance(NamedTuple):
    """The covariance of the leads, in parts. Each matrix is [comparison, comparison]."""

    known: Floats  # The part that depends on no scale.
    parts: list[Floats]  # The part of each kind of term and then of the misfit, at a scale of 1.

    def at(self, scales: Floats) -> Floats:
        """Return the whole covariance when the parts have these scales."""
        scaled = (scale**2 * part for scale, part in zip(scales, self.parts, strict=True))
        return np.asarray(self.known + sum(scaled))


def fit_response(first: Floats, second: Floats, lead: Floats, variance: Floats) -> Response:
    """Fit the response surface to comparisons between two positions.

    `first` and `second` are [comparison, parameter]. `lead` is by how much the first position did
    better, and `variance` is that lead's. `second` is NaN where the opponent was a fixed bot.
    """
    parameters = first.shape[1]
    against_fixed = np.isnan(second[:, 0])
    second = np.nan_to_num(second)
    design = _terms(first) - _terms(second)
    kind_of = _kinds_of_terms(parameters)

    # Against a fixed bot, the mean lead is that bot's weakness, and says nothing of the surface.
    mean_square = lead.var() if against_fixed.all() else (lead**2).mean()
    typical_lead = np.sqrt(max(mean_square, variance.mean()))
    # That bot's strength is unknown, and moves every lead over it alike.
    fixed_variance = 10 * (typical_lead**2 + lead.mean() ** 2)
    known = np.diag(variance) + fixed_variance * np.outer(against_fixed, against_fixed)
    of_terms = [
        design[:, kind_of == kind] @ design[:, kind_of == kind].T for kind in range(_KINDS_OF_TERM)
    ]
    misfit = np.diag((first**8 + second**8).mean(axis=1))
    covariance = _LeadCovariance(known=known, parts=[*of_terms, misfit])

    # The more terms of a kind there are, the smaller each is expected to be.
    sharing = [parameters, parameters, parameters, parameters * parameters / 2, 1]
    scales = _likeliest_scales(covariance, lead, _USUAL_SCALES * typical_lead / np.sqrt(sharing))
    return Response(
        parameters=parameters,
        prior_scale=scales[kind_of],
        design=design,
        lead=lead,
        covariance=covariance.at(scales),
        noise_factor=np.linalg.cholesky(known + scales[-1] ** 2 * misfit),
    )


def _likeliest_scales(covariance: _LeadCovariance, lead: Floats, usual: Floats) -> Floats:
    """Find the scales that best explain the leads, by changing one at a time from the `usual`."""

    def evidence(scales: Floats) -> float:
        """Return twice the log of marginal likelihood times prior, leaving out a constant."""
        matrix = covariance.at(scales)
        sign, log_determinant = np.linalg.slogdet(matrix)
        squared_distance = lead @ np.linalg.solve(matrix, lead)
        penalty = (np.log(scales / usual) ** 2).sum() / _SCALE_DEVIATION**2
        return -float((log_determinant + squared_distance + penalty) * sign)

    best = usual
    best_evidence = evidence(usual)
    for _ in range(_SCALE_PASSES):
        for changed in range(len(usual)):
            for factor in _SCALE_FACTORS:
                candidate = best.copy()
                candidate[changed] *= factor
                if (candidate_evidence := evidence(candidate)) > best_evidence:
                    best = candidate
                    best_evidence = candidate_evidence
    return best


def _curves(values: Floats) -> list[Floats]:
    """Return the basis functions of a single parameter, each taken at all the `values`.

    They are a slope, a bend, and six ripples that can make one side steeper than the other.
    """
    ripples = [
        3 * wave(frequency * values) / frequency**2
        for frequency in (1, 2, 3)
        for wave in (np.sin, np.cos)
    ]
    return [values, values**2, *ripples]


def _terms(positions: Floats) -> Floats:
    """Return the regression's terms as [position, term]: the curves, and then the interactions."""
    rows, columns = np.triu_indices(positions.shape[1], 1)
    return np.hstack([*_curves(positions), positions[:, rows] * positions[:, columns]])


def _kinds_of_terms(parameters: int) -> Ints:
    """Return each term's kind: 0 for a slope, 1 a bend, 2 a ripple and 3 an interaction."""
    pairs = parameters * (parameters - 1) // 2
    return np.repeat(np.arange(_KINDS_OF_TERM), [parameters, parameters, 6 * parameters, pairs])

"""The two-parameter logistic model, by marginal maximum likelihood with normal abilities."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from validity.stats.arrays import Floats, row_means

_NODES = np.linspace(-6, 6, 121)
_LOG_PRIOR = special.log_softmax(-(_NODES**2) / 2)
# An item that splits the systems perfectly has no finite slope.
STEEPEST = 10.0
_MOST_STEPS = 300
_SETTLED = 1e-10  # the gain in log-likelihood per result at which the fit ends


@dataclass(frozen=True)
class TwoPL:
    """The logit of a pass is `slope` × ability + `intercept`. Both are NaN for a constant item."""

    slope: Floats
    intercept: Floats
    ability: Floats  # each system's posterior mean
    log_likelihood: float
    converged: bool
    rates: Floats  # each item's observed mean

    def chances(self, abilities: Floats) -> Floats:
        """Abilities × items."""
        fitted = special.expit(np.outer(abilities, self.slope) + self.intercept)
        return np.where(np.isnan(self.slope), self.rates, fitted)

    def information(self, abilities: Floats) -> Floats:
        """Of the whole test: one over the squared standard error of an ability."""
        chances = self.chances(abilities)
        return np.asarray(np.nansum(self.slope**2 * chances * (1 - chances), axis=1))


def two_pl(passed: Floats) -> TwoPL:
    """Fit systems × items of results from 0 to 1, with NaN where there is none.

    Bock and Aitkin's EM. On a long test it would creep towards the abilities' mean and spread, so
    each step standardizes them (parameter expansion).
    """
    rates = row_means(passed.T)
    varied = (rates > 0) & (rates < 1)
    seen = ~np.isnan(passed[:, varied])
    hits, taken = np.nan_to_num(passed[:, varied]), None if seen.all() else seen.astype(float)
    slope, intercept = np.ones(int(varied.sum())), special.logit(rates[varied])
    posterior, likelihood = _expectation(hits, taken, slope, intercept)
    converged = False
    for _ in range(_MOST_STEPS):
        slope, intercept = _maximization(hits, taken, posterior, slope, intercept)
        mass = posterior.mean(axis=0)
        centre = mass @ _NODES
        spread = np.sqrt(mass @ (_NODES - centre) ** 2)
        slope, intercept = (slope * spread).clip(-STEEPEST, STEEPEST), intercept + slope * centre
        before = likelihood
        posterior, likelihood = _expectation(hits, taken, slope, intercept)
        if converged := abs(likelihood - before) <= _SETTLED * seen.sum():
            break
    parameters = np.full((2, len(rates)), np.nan)
    parameters[:, varied] = slope, intercept
    return TwoPL(
        parameters[0], parameters[1], posterior @ _NODES, likelihood, bool(converged), rates
    )


def _expectation(
    hits: Floats, taken: Floats | None, slope: Floats, intercept: Floats
) -> tuple[Floats, float]:
    """Systems × nodes of posterior weights, and the marginal log-likelihood."""
    failing = special.log_expit(-(np.outer(slope, _NODES) + intercept[:, None]))
    joint = np.outer(hits @ slope, _NODES) + (hits @ intercept)[:, None] + _LOG_PRIOR
    joint += failing.sum(axis=0) if taken is None else taken @ failing
    each = special.logsumexp(joint, axis=1, keepdims=True)
    # Weights too small to matter would be subnormal numbers, which are slow to multiply.
    return np.exp(np.maximum(joint - each, -100)), float(each.sum())


def _maximization(
    hits: Floats, taken: Floats | None, posterior: Floats, slope: Floats, intercept: Floats
) -> tuple[Floats, Floats]:
    """A damped Newton step of every item's logistic regression on the nodes."""
    takers = posterior.sum(axis=0) if taken is None else taken.T @ posterior
    chance = special.expit(np.outer(slope, _NODES) + intercept[:, None])
    expected = takers * chance
    weight = expected * (1 - chance)
    by_slope = (posterior @ _NODES) @ hits - expected @ _NODES
    by_intercept = hits.sum(axis=0) - expected.sum(axis=1)
    total = weight.sum(axis=1) + 1e-9
    centre = weight @ _NODES / total
    curvature = np.maximum(weight @ _NODES**2 - total * centre**2, 1e-9)
    step = ((by_slope - centre * by_intercept) / curvature).clip(-1, 1)
    step = (slope + step).clip(-STEEPEST, STEEPEST) - slope
    return slope + step, intercept + (by_intercept / total).clip(-1, 1) - centre * step

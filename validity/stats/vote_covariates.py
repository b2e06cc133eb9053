"""Bradley-Terry with covariates of each vote, such as the lengths of its answers."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from validity.stats.arrays import Floats, compact
from validity.stats.bradley_terry import chances
from validity.stats.effects import Estimates, Limits
from validity.stats.means import bell_mccaffrey_df
from validity.stats.pairwise_logit import Contests, Jackknife, maximum_likelihood
from validity.stats.votes import Links, Votes


@dataclass(frozen=True)
class Adjusted:
    strengths: Floats  # with every covariate at zero; NaN outside the core
    chances: Floats
    coefficients: Estimates  # in log odds


def adjusted(votes: Votes, covariates: list[Floats]) -> Adjusted | None:
    """None where the covariates cannot be told from the strengths, or decide every vote."""
    known = ~np.isnan(np.sum([votes.outcome, *covariates], axis=0))
    core = Links(votes.select(known).wins).core
    if not (kept := known & core[votes.first] & core[votes.second]).any():
        return None
    own = votes.select(kept).among(core)
    values = tuple(covariate[kept] for covariate in covariates)
    contests = Contests(own.systems, own.first, own.second, np.ones(len(own)), own.outcome, values)
    found = maximum_likelihood(contests)
    draw, draws = compact(own.prompt if own.clusters is None else own.clusters[own.prompt])
    if np.isnan(found).any() or draws < 2:
        return None
    jackknife = Jackknife(contests, found)
    rows = jackknife.inverse[own.systems :]
    error = np.sqrt(((jackknife.pulls(draw, draws) @ rows.T) ** 2).sum(axis=0))
    shares = np.array(
        [np.bincount(draw, jackknife.weights * contests.log_odds(r) ** 2) for r in rows]
    )
    df = bell_mccaffrey_df(shares / shares.sum(axis=1, keepdims=True))
    estimate, strengths = found[own.systems :], found[: own.systems]

    def limits(alpha: float) -> Limits:
        reach = special.stdtrit(df, 1 - alpha / 2) * error
        return estimate - reach, estimate + reach

    each = np.full((2, votes.systems), np.nan)
    each[:, core] = strengths, chances(strengths)
    return Adjusted(each[0], each[1], Estimates(estimate, limits))

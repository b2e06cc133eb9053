"""Differential item functioning: how two groups fare on an item, among takers with like totals.

Results are takers × items, from 0 to 1, with NaN where there is none.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, compact, ratio
from validity.stats.contrasts import row_effects
from validity.stats.effects import ALPHA, Limits
from validity.stats.families import family_sums
from validity.stats.means import bell_mccaffrey_df

FEWEST = 10  # matched takers in each group, or families of them
BAND = 5  # takers, where equal totals are too rare to match on
_MOST_ALONE = 0.1  # the share of the takers who may have a total to themselves
_DELTA = -2.35  # ETS's delta for each unit of log odds
_MODERATE, _LARGE = 1.0, 1.5


def matched_on_totals(results: Floats) -> tuple[Codes, bool]:
    """Each taker's stratum, and whether the totals within one are equal and not merely near."""
    totals = row_effects(results).round(9)  # with holes, these allow for the items that were missed
    _, strata, sizes = np.unique(totals, return_inverse=True, return_counts=True)
    if (sizes == 1).sum() <= _MOST_ALONE * len(totals):
        return strata, True
    bands = (np.cumsum(sizes) - sizes / 2)[strata] / len(totals) * max(len(totals) // BAND, 1)
    return compact(bands.astype(int))[0], False


@dataclass(frozen=True)
class MatchedGaps:
    """On each item, the focal group's mean less the others', with Mantel and Haenszel's weights."""

    estimate: Floats
    error: Floats
    df: Floats
    design_effect: Floats  # how much the families raise the variance
    units: Codes  # the matched families on the side that has fewer

    def limits(self, alpha: float) -> Limits:
        reach = special.stdtrit(self.df, 1 - alpha / 2) * self.error
        reach = np.where(self.units >= FEWEST, reach, np.inf)
        gap = np.nan_to_num(self.estimate)
        return np.maximum(gap - reach, -1), np.minimum(gap + reach, 1)


def matched_gaps(results: Floats, focal: Mask, strata: Codes, families: Codes) -> MatchedGaps:
    """The group's coefficient beside an intercept per stratum, with a variance robust to families.

    Residuals are scaled up by their leverage, as in CR2, and each side has Bell and McCaffrey's df.
    """
    seen, values = ~np.isnan(results), np.nan_to_num(results)
    peers = np.maximum(family_sums(seen * 1.0, strata), 1)[strata]

    def centred(each: Floats) -> Floats:
        return np.asarray(seen * (each - family_sums(seen * each, strata)[strata] / peers))

    group = centred(focal[:, None].astype(float))
    weights = np.nan_to_num(ratio(group, (group**2).sum(axis=0)))  # each side's add up to one
    estimate = (weights * values).sum(axis=0)
    residuals = centred(values) - estimate * group
    influence = weights * residuals / np.sqrt(np.maximum(1 - 1 / peers, 0.5))

    def sides(units: Codes) -> Floats:
        return np.array([family_sums(np.maximum(sign * weights, 0), units) for sign in (1, -1)])

    def variance(units: Codes, shares: Floats) -> Floats:
        rest = np.maximum(1 - shares.max(axis=0), 1e-9)
        return np.asarray((family_sums(influence, units) ** 2 / rest).sum(axis=0))

    alone = np.arange(len(results))
    shares, singly = sides(families), sides(alone)
    parts = (shares**2).sum(axis=1)  # for each side, one over its effective number of families
    # As Agresti and Caffo's added results do, this gives a width to an item that all passed.
    added = ((singly**2).sum(axis=1) ** 2).sum(axis=0)
    plain, robust = variance(alone, singly), variance(families, shares)
    # An added result is as heavy as the takers who answer as one, going by all the items.
    together = np.fmax(ratio(robust.sum(), plain.sum()), 1)
    plain, robust = plain + added, robust + added * together**2
    each = bell_mccaffrey_df(shares.swapaxes(1, 2))
    df = ratio(parts.sum(axis=0) ** 2, (parts**2 / each).sum(axis=0))
    units = (shares > 1e-12).sum(axis=1).min(axis=0)
    return MatchedGaps(
        np.where(units > 0, estimate, np.nan),
        np.sqrt(robust),
        np.fmax(df, 1),
        np.fmax(ratio(robust, plain), 1).round(9),
        units,
    )


@dataclass(frozen=True)
class MantelHaenszel:
    """For each item that has just two results. NaN, and a blank class, for any other."""

    odds_ratio: Floats  # of a pass, the others' over the focal group's
    delta: Floats  # below zero where the item is harder for the focal group
    p: Floats
    classes: NDArray[np.str_]  # A is negligible, B moderate and C large


def mantel_haenszel(
    results: Floats, focal: Mask, strata: Codes, gaps: MatchedGaps
) -> MantelHaenszel:
    """The tests allow for families by the design effect and the df of `gaps`."""
    from statsmodels.stats.contingency_tables import StratifiedTable  # type: ignore[import-untyped]

    passed, failed = results == np.fmax.reduce(results), results == np.fmin.reduce(results)
    binary = ((passed ^ failed) | np.isnan(results)).all(axis=0) & (gaps.units > 0)
    counts = np.array(
        [
            [family_sums(1.0 * outcome * side[:, None], strata) for outcome in (passed, failed)]
            for side in (~focal, focal)
        ]
    )
    telling = (counts.sum(axis=0) > 0).all(axis=0) & (counts.sum(axis=1) > 0).all(axis=0)
    odds, centre, error, chi_square = np.full((4, len(binary)), np.nan)
    for item in np.flatnonzero(binary & telling.any(axis=0)):
        tables = counts[:, :, telling[:, item], item]
        table = StratifiedTable(tables)
        chi_square[item] = table.test_null_odds(correction=True).statistic
        with np.errstate(divide="ignore"):
            odds[item] = table.oddsratio_pooled
        if not 0 < odds[item] < np.inf:  # half a taker in each cell gives it a standard error
            table = StratifiedTable(np.dstack([tables, np.full((2, 2), 0.5)]))
        centre[item], error[item] = table.logodds_pooled, table.logodds_pooled_se
    df = np.where(gaps.design_effect > 1, gaps.df, np.inf)
    p = 2 * special.stdtr(df, -np.sqrt(chi_square / gaps.design_effect))
    delta = _DELTA * centre
    size, reach = np.abs(delta), special.stdtrit(df, 1 - ALPHA) * np.sqrt(gaps.design_effect)
    moderate = (p < ALPHA) & (size >= _MODERATE)
    large = moderate & (size >= _LARGE) & (size + _DELTA * reach * error > _MODERATE)
    classes = np.select(
        [np.isnan(delta) | (gaps.units < FEWEST), large, moderate], ["", *"CB"], "A"
    )
    return MantelHaenszel(odds, delta, p, classes)

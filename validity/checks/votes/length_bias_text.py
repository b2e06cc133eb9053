"""The words of `length-bias` that are its own on votes."""

from scipy import special

from validity.checks.core.measurement import Table, Untested
from validity.problems import InputError, Problem
from validity.record import Chart, figure
from validity.stats.vote_covariates import Adjusted

SCATTER = "Score against mean length"
SYSTEMS = "Scores and ranks at equal length. This also takes out any real merit in longer answers"
EFFECTS = "What length and side add to the log odds of winning, with 95% intervals"
COVARIATES = ["length: (own − other) / (own + other)", "shown first"]
METHOD = (
    "Length and side enter the Bradley-Terry fit as covariates, with t intervals from the "
    "jackknife over prompts or `cluster`. That shows an association, and gives no verdict. With "
    "people's verdicts beside a judge's, the statistic is the slope of their difference on the "
    "difference in length, times the range of the systems' mean lengths. It cannot show a bias "
    "that people share."
)
_TWICE = 1 / 3  # the covariate of an answer twice as long as the other


def record_lengths(column: str) -> str:
    return f"Record the length of both answers (columns `{column}_a` and `{column}_b`)."


def negative(column: str) -> InputError:
    return InputError(Problem(f"`{column}` holds a negative length.", "Leave it blank if unknown."))


def no_labels(
    fitted: Adjusted | None, against: str, tables: dict[str, Table], charts: list[Chart]
) -> Untested:
    reason = "In these votes, length cannot be told from strength."
    if fitted:
        effect = fitted.coefficients[0]
        wins, low, high = (
            figure(special.expit(_TWICE * (odds or 0)), "share")
            for odds in (effect.estimate, effect.low, effect.high)
        )
        reason = (
            f"Between equally strong systems, an answer twice as long as the other wins {wins} of "
            f"the votes (95% interval {low} to {high}). Longer answers may really be better or "
            "worse, so that does not show whether length itself sways the voters."
        )
    return Untested(
        reason,
        f"Have people give their own verdict on a sample of a judge's votes (column `{against}`), "
        "or add a variant that pads one answer without improving it, and run `invariance`.",
        tables=tables,
        charts=charts,
    )

"""Stated guesses → what a study would find."""

from dataclasses import dataclass, replace

import numpy as np

from validity.engine.size import size_text as text
from validity.engine.size.faults import check_range, check_reachable, check_target
from validity.engine.size.targets import MOST_SYSTEMS, Prospect, Target, unit_of
from validity.problems import InputError
from validity.stats.arrays import Floats, ratio
from validity.stats.means import Bounds, Means, differences
from validity.stats.power import Design, LabelledForecast, MeanForecast, evenly_correlated

RUN_CORRELATION = 0.7
LABELLED = 0.2  # of the items, where nothing settles it
_NOMINAL = Design(100)


@dataclass(frozen=True)
class Guess:
    rate: float | None = None  # the score of the system in question. By default, mid-scale
    systems: int | None = None  # by default the fewest that the target takes
    scale: Bounds = (0.0, 1.0)
    higher_is_better: bool = True
    sd: float | None = None  # of one answer's score. Without it, answers pass or fail
    # Correlations over items: of two systems, of two runs of one, of two graders of one answer.
    correlation: float = 0.0
    run_correlation: float | None = None
    grader_correlation: float = 1.0
    # The share of answers that the judge marks as people do. With it, labels correct the score.
    judge_agreement: float | None = None

    @property
    def between_runs(self) -> float:
        usual = min(max(RUN_CORRELATION, self.correlation), self.grader_correlation)
        return usual if self.run_correlation is None else self.run_correlation

    def variance(self, scores: Floats) -> Floats:
        low, high = self.scale
        return (scores - low) * (high - scores) if self.sd is None else 0 * scores + self.sd**2


def guessed(target: Target, guess: Guess) -> Prospect:
    systems = guess.systems if guess.systems is not None else 1 + target.compares
    _check(target, guess, systems)
    scores = _scores(target, guess, systems)
    judged = (_leads if target.compares else _levels)(target, guess, scores)
    forecast = judged if guess.judge_agreement is None else _labelled(judged, guess, scores)
    unit = unit_of(guess.scale)
    check_reachable(target, forecast.truth, unit)
    assumed = [
        text.guessed_scores(target, scores, unit),
        text.pass_or_fail(guess.scale) if guess.sd is None else text.spread(guess.sd, unit),
        *[text.agreement(guess.correlation)] * (len(scores) > 1),
        *([text.judge_agrees(guess.judge_agreement)] if guess.judge_agreement else []),
        text.INDEPENDENT_ITEMS,
    ]
    return Prospect(
        target,
        forecast,
        guess.scale,
        systems,
        text.shows(target, len(scores), guess.scale),
        tuple(assumed),
        knows_runs=forecast is judged,
        knows_graders=forecast is judged,
        on_runs=text.runs_alike(guess.between_runs),
        on_graders=text.graders_alike(guess.grader_correlation),
    )


def _scores(target: Target, guess: Guess, systems: int) -> Floats:
    """The system in question first."""
    stated = guess.rate if target.compares or target.expected is None else target.expected
    if stated is None and target.kind in ("at-least", "at-most"):
        raise InputError(text.limit_needs_rate(target))
    behind = (target.lead or 0.0) * (1 if guess.higher_is_better else -1) * target.compares
    rate = (sum(guess.scale) + behind) / 2 if stated is None else stated
    check_range("--rate", rate, *guess.scale)
    if not guess.scale[0] <= rate - behind <= guess.scale[1]:
        raise InputError(text.rivals_off_scale(rate - behind, guess.scale))
    alone = (target.system is not None or target.of_leader) and not target.compares
    count = 2 if target.kind == "alike-within" else 1 if alone else systems
    scores = np.array([rate, *[rate - behind] * (count - 1)])
    most = np.sqrt(replace(guess, sd=None).variance(scores).min())
    if guess.sd is not None and guess.sd > most:
        raise InputError(text.too_spread(guess.sd, most))
    return scores


def _levels(target: Target, guess: Guess, scores: Floats) -> MeanForecast:
    variance = guess.variance(scores)
    return MeanForecast(
        design=_NOMINAL,
        truth=scores,
        correlation=evenly_correlated(len(scores), guess.correlation),
        means=_means(scores, variance, guess.scale, guess),
        run_noise=variance * (guess.grader_correlation - guess.between_runs),
        grader_noise=variance * (1 - guess.grader_correlation),
        system_noise=None if target.kind == "margin" else variance * (1 - guess.between_runs),
        sides=[np.arange(len(scores))],
    )


def _leads(target: Target, guess: Guess, scores: Floats) -> MeanForecast:
    each, rivals = guess.variance(scores), np.arange(1, len(scores))
    both, width = each[0] + each[rivals], guess.scale[1] - guess.scale[0]
    leads = np.full(len(rivals), target.lead or 0.0)
    shared = guess.correlation * np.sqrt(each[0] * each[1])
    variance = both - 2 * shared
    if guess.sd is None:  # a lead takes at least that many items on which the two differ
        variance = np.maximum(variance, np.abs(leads) * (width - np.abs(leads)))
    variance = np.maximum(variance, 1e-12 * width**2)
    between = (each[0] - 2 * shared + guess.correlation * each[1]) / variance[0]
    bounds = differences(guess.scale)
    assert bounds is not None
    return MeanForecast(
        design=_NOMINAL,
        truth=leads,
        correlation=evenly_correlated(len(rivals), float(np.clip(between, 0, 1))),
        means=_means(leads, variance, bounds, guess),
        run_noise=both * (guess.grader_correlation - guess.between_runs),
        grader_noise=both * (1 - guess.grader_correlation),
        kurtosis=width**2 / variance if guess.sd is None else np.full(len(rivals), 3.0),
        system_noise=each * (1 - guess.between_runs),
        sides=[0 * rivals, rivals],
    )


def _labelled(of_people: MeanForecast, guess: Guess, scores: Floats) -> LabelledForecast:
    """The judge errs as often on passes as on fails, and people label the same items of each."""
    assert guess.judge_agreement is not None
    (low, high), each, right = guess.scale, guess.variance(scores), guess.judge_agreement
    judged = guess.variance(right * scores + (1 - right) * (low + high - scores))
    unexplained = 1 - np.nan_to_num(ratio((2 * right - 1) ** 2 * each, judged))
    first, *other = of_people.sides
    errors = (each * unexplained)[first]
    if other:
        shared = unexplained * np.sqrt(each)
        errors += (each * unexplained)[other[0]]
        errors -= 2 * guess.correlation * shared[first] * shared[other[0]]
    return LabelledForecast(
        design=replace(_NOMINAL, labels=round(LABELLED * _NOMINAL.items)),
        truth=of_people.truth,
        correlation=of_people.correlation,
        of_people=of_people.means.spread * _NOMINAL.items,
        of_errors=errors,
        kurtosis=np.full(len(errors), max(0.7 / max(1 - right, 0.001) / len(of_people.sides), 1)),
        width=high - low,
    )


def _means(truth: Floats, variance: Floats, bounds: Bounds, guess: Guess) -> Means:
    means = Means.of_rates(truth, np.full(len(truth), float(_NOMINAL.items)), bounds)
    reach = np.inf if guess.sd is None else 3 * np.sqrt(variance)
    return replace(
        means,
        spread=variance / _NOMINAL.items,
        least=np.maximum(truth - reach, bounds[0]),
        most=np.minimum(truth + reach, bounds[1]),
    )


def _check(target: Target, guess: Guess, systems: int) -> None:
    check_target(target, guess.scale)
    if target.lead is None:
        raise InputError(text.LEAD_NEEDS_SIZE)
    check_range("--systems", systems, 1 + target.compares, MOST_SYSTEMS)
    check_range("--grader-correlation", guess.grader_correlation, 0, 1)
    check_range("--correlation", guess.correlation, 0, 1)
    check_range("--run-correlation", guess.between_runs, 0, 1)
    if guess.sd is not None:
        check_range("--sd", guess.sd, 0, np.inf, above=True)
    if guess.judge_agreement is not None:
        check_range("--judge-agreement", guess.judge_agreement, 0.5, 1)
        if guess.sd is not None:
            raise InputError(text.AGREEMENT_NEEDS_PASSES)
    if not guess.correlation <= guess.between_runs <= guess.grader_correlation:
        raise InputError(text.CORRELATIONS_OUT_OF_ORDER)

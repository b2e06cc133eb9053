"""A pilot's results → what a larger study would find."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs
from validity.checks.core.measurement import Untested
from validity.checks.core.unknowns import has_unknowns
from validity.data.scope import Scope
from validity.engine.size import size_text as text
from validity.engine.size.faults import check_reachable, check_target
from validity.engine.size.labels import corrected_forecast, labelled_items, with_labels
from validity.engine.size.noise import Noise
from validity.engine.size.targets import MOST_SYSTEMS, Prospect, Target
from validity.problems import InputError, Problem, suggest
from validity.scoring import scores_of
from validity.scoring.mean import Mean
from validity.stats.arrays import Codes, Floats, ratio, row_means
from validity.stats.effects import Effects
from validity.stats.means import Means
from validity.stats.power import (
    Design,
    Forecast,
    MeanForecast,
    ShrinkingForecast,
    evenly_correlated,
)

_FEWEST_ITEMS = 10


def piloted(target: Target, scope: Scope) -> list[Prospect]:
    """There are two where the audit would hold the target to people's labels as well."""
    check_target(target, scope.scale)
    systems = len(scope.systems)
    try:
        needs.rows(scope)
        needs.items_or_counts(scope)
        pilot = _Pilot(*_narrowed(target, scope))
        pilot.check()
    except Untested as lack:
        raise InputError(Problem(text.unfit(lack.reason), lack.remedy)) from None
    target, scope, forecast = pilot.target, pilot.scope, pilot.forecast()
    check_reachable(target, forecast.truth, scope.unit, names=pilot.names)
    dilutes = isinstance(forecast, MeanForecast) and pilot.is_mean
    prospect = Prospect(
        target,
        forecast,
        scope.scale,
        systems,
        text.shows(target, len(scope.systems), scope.scale),
        tuple(pilot.assumed()),
        tuple(pilot.cautions()),
        knows_runs=dilutes and pilot.noise.between_runs is not None,
        knows_graders=dilutes and pilot.noise.by_grader is not None,
    )
    return with_labels(prospect, scope, pilot.sides, stated=pilot.stated is not None)


def _narrowed(target: Target, scope: Scope) -> tuple[Target, Scope]:
    """With every system named, and no others in scope."""
    for name in filter(None, [target.system, *target.rivals]):
        if name not in scope.systems:
            raise InputError(Problem(text.no_system(name), suggest(name, scope.systems)))
    if target.system in target.rivals:
        raise InputError(text.OWN_RIVAL)
    if target.of_leader and not target.system:
        target = replace(target, system=scope.systems[scores_of(scope).order[0]])
    if not target.compares:
        return target, scope.among([target.system]) if target.system else scope
    needs.direction(scope)
    needs.rivals(scope)
    ranked = (scope.systems[at] for at in scores_of(scope).order)
    subject = target.system or next((s for s in ranked if s not in target.rivals), None)
    if subject is None:
        raise InputError(text.OWN_RIVAL)
    rivals = tuple(dict.fromkeys(target.rivals)) or tuple(s for s in scope.systems if s != subject)
    if target.kind == "alike-within" and len(rivals) > 1:
        raise InputError(text.ALIKE_NEEDS_TWO)
    return replace(target, system=subject, rivals=rivals), scope.among([subject, *rivals])


@dataclass(frozen=True)
class _Pilot:
    target: Target
    scope: Scope

    def check(self) -> None:
        scope = self.scope
        if not (scope.has("item") or scope.has_counts) or scope.dataset.spec.layout == "battles":
            raise InputError(text.NO_ITEMS)
        if len(scope.systems) > MOST_SYSTEMS:
            raise InputError(text.too_many_systems(len(scope.systems)))
        for obstacle in scores_of(scope).obstacles[:1]:
            raise Untested(text.obstructed(obstacle.systems, obstacle.reason), obstacle.remedy)
        needs.scores(scope)
        if self.target.compares:
            needs.same_questions(scope)
        if self.target.kind == "margin":
            needs.scale(scope)
        if scope.dataset.spec.cluster:
            needs.several_items(scope)
        counts = self.effects.count if isinstance(self.effects, Means) else scores_of(scope).count
        if counts.min() < _FEWEST_ITEMS:
            raise InputError(text.too_few_items(int(counts.min()), _FEWEST_ITEMS))
        if not np.isfinite([self.effects.plain]).all():
            raise InputError(text.NO_INTERVAL)

    @property
    def is_mean(self) -> bool:
        """Of rows, so that more runs or graders of an item dilute their noise."""
        return scores_of(self.scope).is_mean and self.scope.has("item")

    @cached_property
    def matrix(self) -> Floats | None:
        """Systems × items, where each score is the mean of a row."""
        scores = scores_of(self.scope)
        return scores.matrix if isinstance(scores, Mean) and self.scope.has("item") else None

    @property
    def names(self) -> list[str]:
        """Of each quantity: the rival, or the system that has the score."""
        return list(self.target.rivals) or self.scope.systems

    @cached_property
    def sides(self) -> list[Codes]:
        systems = self.scope.systems
        named = np.array([systems.index(name) for name in self.names])
        own = systems.index(self.target.system or systems[0])
        return [0 * named + own, named] if self.target.compares else [named]

    @cached_property
    def effects(self) -> Effects:
        scores = scores_of(self.scope)
        return scores.leads(*self.sides) if self.target.compares else scores.each

    @cached_property
    def noise(self) -> Noise:
        return Noise.of(self.scope)

    @cached_property
    def design(self) -> Design:
        items = int(scores_of(self.scope).count.max())
        return Design(items, self.noise.runs, self.noise.graders, labelled_items(self.scope))

    @property
    def stated(self) -> float | None:
        return self.target.lead if self.target.compares else self.target.expected

    @cached_property
    def truth(self) -> Floats:
        found, stated = self.effects.estimate, self.stated
        if stated is None or self.target.kind == "margin":
            return found
        truth = np.full(len(found), stated)
        if self.target.kind in ("lead", "no-worse-by"):
            # A rival that is shown to be further behind than that may stay so.
            truth = np.maximum(truth, self.effects.adjusted[0])
            truth[found.argmin()] = stated
        return truth

    def forecast(self) -> Forecast:
        if isinstance(self.effects, Means):
            return self._of_means(self.effects)
        plain = ShrinkingForecast(
            design=self.design,
            truth=self.truth,
            correlation=self._correlation(),
            effects=self.effects,
        )
        return corrected_forecast(plain, self.scope, self.sides) or plain

    def assumed(self) -> Iterator[str]:
        spec, unit = self.scope.dataset.spec, self.scope.unit
        yield text.like_the_pilot(self.design, len(self.scope.systems))
        if self.target.kind != "margin":
            at = self._hardest
            yield text.piloted_truth(self.target, self.names[at], self.truth[at], self.stated, unit)
        if self.target.compares and (alike := self._agreement()) is not None:
            yield text.piloted_agreement(alike)
        yield text.clustered(spec.cluster) if spec.cluster else text.INDEPENDENT_ITEMS

    def cautions(self) -> Iterator[str]:
        at, (floor, ceiling) = self._hardest, self.target.limits()
        low, high = (float(limits[at]) for limits in self.effects.plain)
        about = self.target, self.names[at], (low, high), self.scope.unit
        if (
            self.stated is None
            and not floor < low < high < ceiling
            and self.target.kind != "margin"
        ):
            yield text.may_be_luck(*about)
        elif not low <= self.truth[at] <= high:
            yield text.against_the_pilot(*about)
        if isinstance(self.effects, Means) and (self.effects.least == self.effects.most).any():
            yield text.NO_VARIATION
        if self.target.kind != "margin" and shocked_runs(self.scope):
            yield text.SHOCKED
        if has_unknowns(self.scope) or self.scope.rows.failed.any():
            yield text.UNKNOWNS

    @property
    def _hardest(self) -> int:
        floor, ceiling = self.target.limits()
        room = np.minimum(self.truth - floor, ceiling - self.truth)
        return int(np.lexsort([self.effects.estimate, room])[0])

    def _quantities(self, by_system: Floats) -> Floats:
        first, *other = (by_system[side] for side in self.sides)
        return first - other[0] if other else first

    def _summed(self, by_system: Floats) -> Floats:
        return np.asarray(sum(by_system[side] for side in self.sides))

    def _correlation(self) -> Floats:
        if self.matrix is None:
            return evenly_correlated(len(self.names), 0.5 * self.target.compares)
        return _correlations(self._quantities(self.matrix))

    def _agreement(self) -> float | None:
        if self.matrix is None:
            return None
        pairs = _correlations(self.matrix)[tuple(self.sides)]
        return float(pairs.mean()) if pairs.any() else None

    def _of_means(self, means: Means) -> MeanForecast:
        noise, design, none = self.noise, self.design, np.zeros(len(means))
        means, runs, marks = _on_items(means, design.items), none, none
        between = noise.between_runs if self.is_mean else None
        if self.is_mean and (of_one := noise.of_one_mark(self._quantities)) is not None:
            marks = of_one
        if between is not None:
            uneven = between * (1 / design.runs - noise.inverse_runs)
            means = means.with_variance(self._summed(uneven))
            marks = np.minimum(marks, self._summed(between) * design.graders)
            runs = self._summed(between) - marks / design.graders
        # By chance the parts may exceed the whole.
        variance, parts = means.spread / means.concentration, runs + marks / design.graders
        kept = np.fmin(ratio(variance * design.runs, parts), 1)
        means, truth = self._at_truth(means)
        return MeanForecast(
            design=design,
            truth=truth,
            correlation=self._correlation(),
            measured=True,
            truth_is_measured=self.target.kind == "margin",
            means=means,
            run_noise=runs * kept,
            grader_noise=marks * kept,
            kurtosis=self._kurtosis(means) if self.target.compares or not means.bounds else None,
            system_noise=None if self.target.kind == "margin" else between,
            sides=self.sides,
        )

    def _at_truth(self, means: Means) -> tuple[Means, Floats]:
        """With the variance that goes with the true values, where they are not the pilot's."""
        if means.bounds is None:
            return means, self.truth
        (low, high), truth = means.bounds, self.truth
        variance, flat = means.spread / means.concentration, means.least == means.most
        rare = 0.5 / (self.design.items + 1)  # Jeffreys's chance of what was never seen
        if self.target.compares:
            wanted = np.where(flat, rare * high**2, variance)
            if self.matrix is not None and np.isin(self.matrix, self.scope.ends).all():
                wanted = np.maximum(wanted, np.abs(truth) * (high - np.abs(truth)))
        else:
            if self.stated is None:
                truth = np.where(flat, truth + rare * (low + high - 2 * truth), truth)
            share = ratio(variance, (means.estimate - low) * (high - means.estimate))
            wanted = np.nan_to_num(share, nan=1.0) * (truth - low) * (high - truth)
        least = np.where(flat, low, means.least)
        most = np.where(flat, high, means.most)
        error = means.cluster_error
        scaled = None if error is None else error * np.nan_to_num(ratio(wanted, variance)) ** 0.5
        spread = wanted * means.concentration
        return replace(means, spread=spread, cluster_error=scaled, least=least, most=most), truth

    def _kurtosis(self, means: Means) -> Floats:
        if self.matrix is not None:
            squares = _centred(self._quantities(self.matrix)) ** 2
            found = ratio(row_means(squares**2), row_means(squares) ** 2)
        else:  # no more than where every value that deviates is the farthest
            farthest = np.maximum(means.most - means.estimate, means.estimate - means.least)
            found = ratio(farthest**2 * means.concentration, means.spread)
        return np.clip(np.nan_to_num(found, nan=self.design.items), 1, self.design.items)


def _on_items(means: Means, items: int) -> Means:
    """As if every system had run that many."""
    share, error = means.count / items, means.cluster_error
    return replace(
        means,
        count=means.count / share,
        spread=means.spread * share,
        tilt=means.tilt * share,
        concentration=means.concentration * share,
        heaviest=means.heaviest * share,
        cluster_error=None if error is None else error * share**0.5,
    )


def _centred(values: Floats) -> Floats:
    return values - row_means(values)[:, None]


def _correlations(values: Floats) -> Floats:
    """Between rows. One that does not vary has none."""
    centred = np.nan_to_num(_centred(values))
    unit = np.nan_to_num(ratio(centred, np.linalg.norm(centred, axis=1, keepdims=True).round(12)))
    return np.where(np.eye(len(values), dtype=bool), 1.0, unit @ unit.T)

"""An `aggregation` under a rule that keeps several candidates, or has only one to weigh."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import PrivateAttr

from validity.checks.core.measurement import Measurement
from validity.checks.core.unknowns import against
from validity.checks.decision import aggregation
from validity.checks.decision.aggregation import AggregationOptions
from validity.data.scope import Scope
from validity.engine.audit.rule import rule_text as text
from validity.stats.effects import Interval


class KeptOptions(AggregationOptions):
    _kept: tuple[str, ...] = PrivateAttr(())

    @classmethod
    def of(cls, options: AggregationOptions, kept: Sequence[str]) -> "KeptOptions":
        made = cls(weights=options.weights)
        made._kept = tuple(kept)
        return made

    @property
    def kept(self) -> tuple[str, ...]:
        return self._kept


def measure(scope: Scope, options: KeptOptions) -> Measurement[bool]:
    """The facts say whether any candidate lost its place to the weights."""
    if set(scope.systems) <= set(options.kept):
        return Measurement(Interval(1.0), False)
    for need in aggregation.CHECK.needs:
        need(scope)
    found: Measurement[Any] = aggregation.measure(scope, options)
    places = [at for at, system in enumerate(scope.systems) if system in options.kept]
    return replace(found, statistic=found.facts.contest.share(places), facts=True, also={})


CHECK = replace(
    aggregation.CHECK,
    assumes=text.KEPT_ASSUMES,
    statistic=text.KEPT_STATISTIC,
    method=text.KEPT_METHOD,
    needs=[],
    measure=measure,  # type: ignore[arg-type]
    describe=text.describe_kept,  # type: ignore[arg-type]
    pinned=None,
    on_labels=None,
    exposure=replace(
        aggregation.CHECK.exposure, favouring=against(lambda _, o, __: o.kept), only=None
    ),
)

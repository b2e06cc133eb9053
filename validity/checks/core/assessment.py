"""A measurement and the stakes → a finding. Every check's verdict is reached here."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from validity.argument.model import MARGINS
from validity.checks.core import assessment_text as text
from validity.checks.core import human_labels_text, unknowns_text
from validity.checks.core.check import AnyCheck
from validity.checks.core.human_labels import human_labels
from validity.checks.core.measurement import Bar, Condition, Measurement, Outcome, Untested
from validity.checks.core.options import Options
from validity.checks.core.outlook import forecasts
from validity.checks.core.recording import limits_of, number, rows_read, tables_of, unit_of
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.scope import Scope
from validity.record import STAKES, Finding, Stakes, Verdict, weakest
from validity.scoring import scores_of
from validity.stats.effects import Interval

# What takes away the support that the results give as they were scored.
Doubt = Literal["mostly failed", "unknown", "failed"]


@dataclass(frozen=True)
class Assessment:
    """A check, run once on a scope, to be judged at any stakes."""

    check: AnyCheck
    options: Options
    scope: Scope
    outcome: Outcome
    margin: float | None = None  # the author's, as a share of the scale
    own_threshold: float | None = None

    def finding(self, stakes: Stakes) -> Finding:
        check, scope, outcome = self.check, self.scope, self.outcome
        method = (None if isinstance(outcome, Untested) else outcome.method) or check.method
        if check.outlasts_failures and not isinstance(outcome, Untested):
            method = f"{method} {scores_of(scope).method}".rstrip()
        if scope.dataset.spec.weights and not check.weighted:
            method += f" {text.UNWEIGHTED}"
        return Finding(
            id=check.name,
            kind="check",
            check=check.name,
            options=self.options.model_dump(mode="json", by_alias=True, exclude_none=True),
            scope=rows_read(scope),
            answers=list(check.answers),
            assumes=check.sentence(self.options, scope),
            verdict=self.verdict(stakes),
            verdicts={level: self.verdict(level) for level in STAKES},
            method=method,
            charts=list(outcome.charts),
            reservations=self.reservations(stakes),
            **tables_of(outcome.tables, scope),
            **(
                {"summary": outcome.reason, "remedy": outcome.remedy, "plan": outcome.plan}
                if isinstance(outcome, Untested)
                else self._figures(outcome, stakes)
            ),
        )

    def verdict(self, stakes: Stakes, statistic: Interval | None = None) -> Verdict:
        """With a `statistic`, as it would be if that had been measured."""
        measured = self.outcome
        if isinstance(measured, Untested):
            return Verdict.UNTESTED
        if (verdict := self._as_scored(measured, stakes, statistic)) is not Verdict.SUPPORTED:
            return verdict
        return (
            Verdict.INCONCLUSIVE
            if self._doubt(measured, stakes)
            else self._on_labels(measured, stakes)
        )

    def reservations(self, stakes: Stakes) -> list[str]:
        measured, name, scope = self.outcome, self.check.name, self.scope
        if isinstance(measured, Untested):
            return []
        found, bar, usual = list(measured.reservations), self._bar(measured), MARGINS[stakes]
        if (own := self.own_threshold) is not None:
            level = bar.threshold(stakes, usual, self._width)
            if not (math.isclose(own, level) or bar.passes(own, level)):
                unit = unit_of(measured.unit or self.check.unit, scope)
                found.append(text.looser_threshold(name, own, level, unit))
        bars = [*(c.bar for c in measured.also.values()), bar if own is None else None]
        by_margin = any(b and b.levels is None for b in bars)
        if by_margin and self.margin and self.margin > usual:
            found.append(text.looser_margin(self.margin, usual))
        if by_margin and self._width >= 10 and scope.metric.within_one:
            found.append(text.wide_scale(scope.metric.name))
        if measured.slack and not measured.slack <= usual * self._width:
            found.append(text.forgiving(name, measured.slack, scope.unit))
        supported = self.verdict(stakes) is Verdict.SUPPORTED
        if supported and not self._hold(measured.retests.sound_at_worst(), stakes):
            found.append(unknowns_text.failures_could_overturn(name))
        if supported and not self._hold(measured.retests.opposed(), stakes):
            found.append(unknowns_text.opposed_could_overturn(name))
        others = (condition.statistic for condition in measured.also.values())
        if any(one.approximate for one in (self._statistic(measured, stakes), *others)):
            found.append(text.approximate(name))
        return found

    def summary(self, stakes: Stakes) -> str:
        if isinstance(self.outcome, Untested):
            return self.outcome.reason
        return self._words(self.outcome, stakes).summary

    def result(self, measured: Measurement[Any], stakes: Stakes) -> Result[Any, Any]:
        """As the results were scored. The words for any doubt are added afterwards."""
        return Result(
            scope=self.scope,
            options=self.options,
            facts=measured.facts,
            statistic=self._statistic(measured, stakes),
            unit=unit_of(measured.unit or self.check.unit, self.scope),
            threshold=self.threshold(measured, stakes),
            margin=self._level(Bar("at_most"), stakes),
            verdict=self._as_scored(measured, stakes),
            main=self._main(measured, stakes),
            also={name: self._meets(measured, c, stakes) for name, c in measured.also.items()},
            stakes=stakes,
        )

    def threshold(self, measured: Measurement[Any], stakes: Stakes) -> float:
        default = self._level(self._bar(measured), stakes)
        return default if self.own_threshold is None else self.own_threshold

    def _as_scored(
        self, measured: Measurement[Any], stakes: Stakes, statistic: Interval | None = None
    ) -> Verdict:
        main, verdicts = self._main(measured, stakes, statistic), [measured.at_best]
        for condition in measured.also.values():
            own = self._meets(measured, condition, stakes)
            if condition.corroborates and main is not own:
                main = own = Verdict.UNTESTED if own is Verdict.UNTESTED else Verdict.INCONCLUSIVE
            verdicts.append(own)
        return weakest([main, *verdicts])

    def _doubt(self, measured: Measurement[Any], stakes: Stakes) -> Doubt | None:
        retests = measured.retests
        if retests.mostly_failed:
            return "mostly failed"
        if not self._hold(retests.worst(), stakes):
            return "unknown"
        if self._as_scored(measured, stakes) is not Verdict.SUPPORTED:
            return None  # only a forecast asks, and the readings below would fail as this does
        if not self._hold(retests.blank(), stakes):
            return "unknown"
        return None if self._hold(retests.sound(), stakes) else "failed"

    def _hold(self, outcomes: list[Outcome] | None, stakes: Stakes) -> bool:
        def holds(again: Outcome) -> bool:
            if isinstance(again, Untested):
                return False
            if again.decided_by:
                return self._meets(again, again.also[again.decided_by], stakes) is Verdict.SUPPORTED
            return self._as_scored(again, stakes) is Verdict.SUPPORTED

        return outcomes is not None and all(map(holds, outcomes))

    def _on_labels(self, measured: Measurement[Any], stakes: Stakes) -> Verdict:
        tested = measured.on_labels
        return Verdict.SUPPORTED if tested is None else self._meets(measured, tested, stakes)

    def _main(
        self, measured: Measurement[Any], stakes: Stakes, statistic: Interval | None = None
    ) -> Verdict:
        tested = Condition(statistic or measured.statistic, refutes=self.check.refutes)
        return self._meets(measured, tested, stakes)

    def _meets(self, measured: Measurement[Any], condition: Condition, stakes: Stakes) -> Verdict:
        bar = condition.bar
        threshold = self._level(bar, stakes) if bar else self.threshold(measured, stakes)
        if math.isnan(threshold):  # it is a share of a scale that nobody declared
            return Verdict.UNTESTED
        verdict = (bar or self._bar(measured)).judge(condition.statistic, threshold)
        return (
            Verdict.INCONCLUSIVE
            if verdict is Verdict.REFUTED and not condition.refutes
            else verdict
        )

    def _words(self, measured: Measurement[Any], stakes: Stakes) -> Wording:
        result = self.result(measured, stakes)
        if measured.obstacles and result.verdict is not Verdict.REFUTED:
            reasons = " ".join(obstacle.sentence for obstacle in measured.obstacles[:3])
            return Wording(reasons, remedy=measured.obstacles[0].remedy)
        words = self.check.describe(result)
        assumes = self.check.sentence(self.options, self.scope)
        if labels := measured.on_labels and human_labels(self.scope):
            systems = measured.systems or self.scope.systems
            beside = human_labels_text.beside_the_scores(labels, systems)
            words = replace(words, summary=f"{words.summary} {beside}")
        if not result.supported:
            return (
                unknowns_text.after_scoring(words) if self._outweighed(result, measured) else words
            )
        match self._doubt(measured, stakes):
            case "mostly failed":
                return unknowns_text.mostly_failed(words.summary)
            case "unknown":
                return unknowns_text.overturned(measured.retests, words.summary, assumes)
            case "failed":
                return unknowns_text.owed_to_failures(words.summary, assumes)
        if labels and (verdict := self._on_labels(measured, stakes)) is not Verdict.SUPPORTED:
            return human_labels_text.not_borne_out(labels, words.summary, assumes, verdict)
        return words

    def _outweighed(self, result: Result[Any, Any], measured: Measurement[Any]) -> bool:
        """The estimate passes, but would not with the unknown results at their worst."""

        def passes(outcome: Outcome) -> bool:
            if isinstance(outcome, Untested) or outcome.decided_by:
                return True
            return self._bar(measured).passes(outcome.statistic.estimate, result.threshold)

        undecided = result.main is Verdict.INCONCLUSIVE and passes(measured)
        return undecided and not all(map(passes, measured.retests.worst() or []))

    def _figures(self, measured: Measurement[Any], stakes: Stakes) -> dict[str, Any]:
        words = self._words(measured, stakes)
        thresholds = {level: number(self.threshold(measured, level)) for level in STAKES}
        figures = {
            "statistic": measured.label or self.check.statistic,
            **limits_of(measured.statistic),
            "approximate": self._statistic(measured, stakes).approximate,
            "threshold": thresholds[stakes],
            "thresholds": {level: one for level, one in thresholds.items() if one is not None},
            "direction": self._bar(measured).direction,
            "unit": unit_of(measured.unit or self.check.unit, self.scope),
            "summary": words.summary,
            **forecasts(self.scope, measured.outlook, self.verdict),
            "weighting": measured.weighting,
        }
        if self.verdict(stakes) is not Verdict.SUPPORTED:
            figures["instead"] = words.instead
            if remedy := Remedy(words.remedy) if isinstance(words.remedy, str) else words.remedy:
                figures |= {"remedy": remedy.text, "more": dict(remedy.more), "plan": remedy.plan}
        return figures

    @property
    def _width(self) -> float:
        return self.scope.width if self.scope.scale else math.nan

    def _statistic(self, measured: Measurement[Any], stakes: Stakes) -> Interval:
        rough = self.threshold(measured, stakes) < measured.rough_below
        return replace(measured.statistic, approximate=True) if rough else measured.statistic

    def _bar(self, measured: Measurement[Any]) -> Bar:
        bar = measured.bar or self.check.bar
        assert bar is not None, f"neither `{self.check.name}` nor its measurement has a bar"
        return bar

    def _level(self, bar: Bar, stakes: Stakes) -> float:
        return bar.threshold(stakes, self.margin or MARGINS[stakes], self._width)

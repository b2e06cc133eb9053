"""A measurement and the stakes → a finding. Every check's verdict is reached here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from validity.argument.model import MARGINS
from validity.checks.core.check import AnyCheck
from validity.checks.core.human_labels import human_labels
from validity.checks.core.human_labels_text import beside_the_scores, not_borne_out
from validity.checks.core.measurement import Bar, Measurement, Table, Units, Untested
from validity.checks.core.options import Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.scope import Scope
from validity.record import (
    STAKES,
    Caption,
    Cell,
    Finding,
    FindingScope,
    Projection,
    Stakes,
    Unit,
    Verdict,
    amount,
    figure,
    weakest,
)
from validity.stats.effects import Interval

_GROWTHS = (0.5, 1, 2, 4, 8, 16)
_RUNS = (1, 2, 3, 5, 10)
_LONGEST_CELL = 2000


@dataclass(frozen=True)
class Assessment:
    """A check, run once on a scope, to be judged at any stakes."""

    check: AnyCheck
    options: Options
    scope: Scope
    outcome: Measurement[Any] | Untested
    margin: float | None = None  # the author's, as a share of the scale
    own_threshold: float | None = None

    def verdict(self, stakes: Stakes, statistic: Interval | None = None) -> Verdict:
        verdict = self._as_scored(stakes, statistic)
        if verdict is Verdict.SUPPORTED and self._owed_to_failures(stakes):
            return Verdict.INCONCLUSIVE
        return self._on_labels(stakes) if verdict is Verdict.SUPPORTED else verdict

    def threshold(self, measured: Measurement[Any], stakes: Stakes) -> float:
        default = self._level(self._bar(measured), stakes)
        return default if self.own_threshold is None else self.own_threshold

    def reservations(self, stakes: Stakes) -> list[str]:
        measured, name = self.outcome, self.check.name
        if isinstance(measured, Untested):
            return []
        found = list(measured.reservations)
        bar, unit = self._bar(measured), self._unit(measured.unit or self.check.unit)
        if self.own_threshold is not None:
            usual = bar.threshold(stakes, MARGINS[stakes], self._width)
            if not (
                math.isclose(self.own_threshold, usual) or bar.passes(self.own_threshold, usual)
            ):
                given, usually = amount(self.own_threshold, unit), amount(usual, unit)
                found.append(
                    f"The threshold of `{name}` is {given}, looser than the usual {usually}."
                )
        bars = [c.bar for c in measured.also.values()] + (
            [bar] if self.own_threshold is None else []
        )
        by_margin = any(b and b.levels is None for b in bars)
        if by_margin and (self.margin or 0) > MARGINS[stakes]:
            given, usually = figure(self.margin or 0, "share"), figure(MARGINS[stakes], "share")
            found.append(f"The margin is {given} of the scale, looser than the usual {usually}.")
        if by_margin and self._width >= 10 and self.scope.metric.within_one:
            found.append(
                f"Every `{self.scope.metric.name}` lies within 0 to 1, though its scale is far "
                "wider, and so is the margin."
            )
        if measured.slack and not measured.slack <= MARGINS[stakes] * self._width:
            forgiven = amount(measured.slack, self.scope.unit)
            found.append(
                f"`{name}` forgives a shortfall of {forgiven}, more than the usual margin."
            )
        again = None if self._owed_to_failures(stakes) else self._without_failed(stakes)
        if again and again._as_scored(stakes) is not Verdict.SUPPORTED:
            found.append(f"Failed runs, at their worst, could overturn `{name}`.")
        statistics = [
            self._statistic(measured, stakes),
            *(c.statistic for c in measured.also.values()),
        ]
        if any(statistic.approximate for statistic in statistics):
            found.append(
                f"The interval of `{name}` is approximate, so its verdict is less sure than the "
                "usual 95%."
            )
        return found

    def result(self, measured: Measurement[Any], stakes: Stakes) -> Result[Any, Any]:
        return Result(
            scope=self.scope,
            options=self.options,
            facts=measured.facts,
            statistic=self._statistic(measured, stakes),
            unit=self._unit(measured.unit or self.check.unit),
            threshold=self.threshold(measured, stakes),
            margin=self._level(Bar("at_most"), stakes),
            verdict=self._as_scored(stakes),
            main=self._main(measured, stakes),
            also=self._also(measured, stakes),
        )

    def summary(self, stakes: Stakes) -> str:
        if isinstance(self.outcome, Untested):
            return self.outcome.reason
        return self._words(self.outcome, stakes).summary

    def finding(self, stakes: Stakes) -> Finding:
        check, scope, outcome = self.check, self.scope, self.outcome
        method = (None if isinstance(outcome, Untested) else outcome.method) or check.method
        if scope.dataset.spec.weights and not check.weighted:
            method += " This check does not follow the data set's `weights`."
        return Finding(
            id=check.name,
            kind="check",
            check=check.name,
            options=self.options.model_dump(mode="json", by_alias=True, exclude_none=True),
            scope=FindingScope(
                data=scope.dataset.name,
                metric=scope.metric.name,
                systems=scope.systems,
                where=sorted(str(found) for found in scope.filters if found.column != "system"),
                items=len(scope.items) if scope.has("item") else None,
                rows=len(scope.all_rows),
            ),
            answers=list(check.answers),
            assumes=check.sentence(self.options, scope.metric.name),
            verdict=self.verdict(stakes),
            verdicts={level: self.verdict(level) for level in STAKES},
            method=method,
            charts=list(outcome.charts),
            reservations=self.reservations(stakes),
            **self._tables(outcome.tables),
            **(
                {"summary": outcome.reason, "remedy": outcome.remedy, "plan": outcome.plan}
                if isinstance(outcome, Untested)
                else self._figures(outcome, stakes)
            ),
        )

    def _as_scored(self, stakes: Stakes, statistic: Interval | None = None) -> Verdict:
        if isinstance(self.outcome, Untested):
            return Verdict.UNTESTED
        main, also = self._main(self.outcome, stakes, statistic), self._also(self.outcome, stakes)
        for name, condition in self.outcome.also.items():
            if condition.corroborates and main is not also[name]:
                doubt = Verdict.UNTESTED if also[name] is Verdict.UNTESTED else Verdict.INCONCLUSIVE
                main = also[name] = doubt
        return weakest([main, *also.values(), self.outcome.at_best])

    def _on_labels(self, stakes: Stakes) -> Verdict:
        if isinstance(self.outcome, Untested) or self.outcome.on_labels is None:
            return Verdict.SUPPORTED
        tested = replace(self.outcome, also={"labels": self.outcome.on_labels})
        return self._also(tested, stakes)["labels"]

    def _without_failed(self, stakes: Stakes) -> "Assessment | None":
        """Run only for what is supported as scored, since it can cost as much again."""
        if isinstance(self.outcome, Untested) or self.outcome.without_failed is None:
            return None
        supported = self._as_scored(stakes) is Verdict.SUPPORTED
        return replace(self, outcome=self.outcome.without_failed()) if supported else None

    def _owed_to_failures(self, stakes: Stakes) -> bool:
        """Support is lost with the failed rows merely left out, and not put at their worst."""
        if (again := self._without_failed(stakes)) is None:
            return False
        if isinstance(sound := again.outcome, Untested) or sound.at_best is Verdict.UNTESTED:
            return True
        also = {name: found for name, found in sound.also.items() if not found.at_worst}
        left_out = replace(again, outcome=replace(sound, also=also, at_best=Verdict.SUPPORTED))
        return left_out._as_scored(stakes) is not Verdict.SUPPORTED

    def _words(self, measured: Measurement[Any], stakes: Stakes) -> Wording:
        words = self.check.describe(self.result(measured, stakes))
        assumes = self.check.sentence(self.options, self.scope.metric.name)
        if measured.on_labels and (labels := human_labels(self.scope)):
            beside = beside_the_scores(labels, measured.systems or self.scope.systems)
            words = replace(words, summary=f"{words.summary} {beside}")
            if self._as_scored(stakes) is Verdict.SUPPORTED is not self._on_labels(stakes):
                return not_borne_out(labels, words.summary, assumes, self._on_labels(stakes))
        if not self._owed_to_failures(stakes):
            return words
        return Wording(
            f"{words.summary} With the failed runs left out, this is not clear.",
            f"{assumes.removesuffix('.')}, but only if failed runs count as they were scored.",
            "Repeat the failed runs, in place of their rows. If a kind of failure is the system's "
            "own fault, say so instead (`own_failures`).",
        )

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

    def _unit(self, units: Units) -> Unit:
        return self.scope.unit if units == "score" else units

    def _judge(self, bar: Bar, statistic: Interval, threshold: float, refutes: bool) -> Verdict:
        if math.isnan(threshold):  # it is a share of a scale that nobody declared
            return Verdict.UNTESTED
        verdict = bar.judge(statistic, threshold)
        return Verdict.INCONCLUSIVE if verdict is Verdict.REFUTED and not refutes else verdict

    def _main(
        self, measured: Measurement[Any], stakes: Stakes, statistic: Interval | None = None
    ) -> Verdict:
        threshold = self.threshold(measured, stakes)
        return self._judge(
            self._bar(measured), statistic or measured.statistic, threshold, self.check.refutes
        )

    def _also(self, measured: Measurement[Any], stakes: Stakes) -> dict[str, Verdict]:
        return {
            name: self._judge(
                condition.bar or self._bar(measured),
                condition.statistic,
                self._level(condition.bar, stakes)
                if condition.bar
                else self.threshold(measured, stakes),
                condition.refutes,
            )
            for name, condition in measured.also.items()
        }

    def _figures(self, measured: Measurement[Any], stakes: Stakes) -> dict[str, Any]:
        result = self.result(measured, stakes)
        words = self._words(measured, stakes)
        figures = {
            "statistic": measured.label or self.check.statistic,
            **_limits(measured.statistic),
            "approximate": result.statistic.approximate,
            "threshold": number(result.threshold),
            "thresholds": {
                s: t for s in STAKES if (t := number(self.threshold(measured, s))) is not None
            },
            "direction": self._bar(measured).direction,
            "unit": result.unit,
            "summary": words.summary,
            "projections": self._projections(measured),
            "weighting": measured.weighting,
        }
        if self.verdict(stakes) is not Verdict.SUPPORTED:
            figures["instead"] = words.instead
            if remedy := Remedy(words.remedy) if isinstance(words.remedy, str) else words.remedy:
                figures |= {"remedy": remedy.text, "more": dict(remedy.more), "plan": remedy.plan}
        return figures

    def _projections(self, measured: Measurement[Any]) -> list[Projection]:
        outlook, present = measured.outlook, self.scope.item_count
        if outlook is None or present < 4:
            return []
        projections = []
        for items in (round(present * growth) for growth in _GROWTHS):
            for runs in sorted({*_RUNS, outlook.runs}) if outlook.runs else [None]:
                statistic = outlook.project(items / present, runs)
                verdicts = {stakes: self.verdict(stakes, statistic) for stakes in STAKES}
                if math.isfinite(statistic.estimate):
                    as_run = (items, runs) == (present, outlook.runs)
                    figures = {"verdicts": verdicts, **_limits(statistic)}
                    projections.append(Projection(items=items, runs=runs, as_run=as_run, **figures))
        return projections

    def _tables(self, tables: Mapping[str, Table]) -> dict[str, Any]:
        rows, captions = {}, {}
        for name, table in tables.items():
            kept = islice(zip(*table.columns.values(), strict=True), table.most)
            rows[name] = [dict(zip(table.columns, map(_cell, row), strict=True)) for row in kept]
            captions[name] = Caption(
                title=table.title,
                units={column: self._unit(units) for column, units in table.units.items()},
                omitted=max(map(len, table.columns.values())) - len(rows[name]),
                verbatim=list(table.verbatim),
            )
        return {"tables": rows, "captions": captions}


def number(value: float | None) -> float | None:
    """A figure for the record: finite or null, and without the digits that are rounding error."""
    if value is None or not math.isfinite(value):
        return None
    return float(f"{value:.10g}") if abs(value) > 1e-13 else 0.0


def _limits(statistic: Interval) -> dict[str, Any]:
    return {name: number(getattr(statistic, name)) for name in ("estimate", "low", "high")}


def _cell(value: Any) -> Cell:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return number(value)
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_CELL else f"{value[:_LONGEST_CELL]} […]"
    return value if value is None or isinstance(value, int) else str(value)

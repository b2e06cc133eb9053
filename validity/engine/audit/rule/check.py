"""A rule's finding, as a check that only a decision's `rule` can cite."""

from dataclasses import replace
from typing import Any

from pydantic import PrivateAttr

from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Measurement, Table, Untested
from validity.checks.core.options import Options
from validity.checks.core.unknowns import NO_OUTCOMES
from validity.checks.decision.aggregation import AggregationOptions
from validity.data.scope import Scope
from validity.engine.audit.bound import Link
from validity.engine.audit.rule import rule_text as text
from validity.engine.audit.rule.contests import limit_of
from validity.engine.audit.rule.outcome import Selection
from validity.engine.audit.rule.selection import select
from validity.record import CANDIDATES, RULE, Rule, Verdict, weakest
from validity.stats.effects import Interval

_MOST_ROWS = 5000


class RuleOptions(Options):
    rule: Rule
    merit: str  # what the candidates are compared on, in words
    requirements: int
    _selection: Selection | None = PrivateAttr(None)  # None while results are yet to come

    def with_selection(self, selection: Selection | None) -> "RuleOptions":
        options = self.model_copy()
        options._selection = selection
        return options

    def chooses(self, system: str) -> bool:
        return self._selection is None or self._selection.winner == system

    def on(self, scope: Scope) -> tuple[Selection, Selection]:
        """As decided, and on these rows, which a claim above may have narrowed."""
        decided = self._selection
        assert decided is not None
        terms = decided.terms
        if not (filters := scope.filters - terms.merit.scope.filters):
            return decided, decided

        def narrowed(link: Link) -> Link:
            own = link.scope.dataset is scope.dataset
            return replace(link, scope=link.scope.narrowed(*filters)) if own else link

        screens = list(map(narrowed, terms.screens))
        return decided, select(replace(terms, screens=screens, merit=narrowed(terms.merit)))


def measure(scope: Scope, options: RuleOptions) -> Measurement[text.Facts]:
    decided, found = options.on(scope)
    others = [name for name in found.shortlist if name not in decided.shortlist]
    measured = Measurement(
        Interval(len(found.qualified) if found.terms.screens else len(found.behind)),
        text.Facts(found, others),
        _tables(found),
        at_best=weakest([found.verdict, *[Verdict.INCONCLUSIVE] * bool(others)]),
        reservations=[*found.reservations, *text.reservations(found)],
        systems=[name for name in [found.front_runner] if name in scope.systems] or None,
        read=_columns(found),
        label=text.QUALIFIED if found.terms.screens else text.RULED_OUT,
    )
    if found.lead is None or isinstance(lead := found.lead.outcome, Untested):
        return measured
    return replace(
        measured,
        statistic=lead.statistic,
        tables={**measured.tables, **{n: t for n, t in lead.tables.items() if n == "leads"}},
        charts=lead.charts,
        bar=Bar.fixed("above", found.lead.threshold(lead, "low")),
        unit=found.lead.check.unit,
        label=lead.label or text.SMALLEST_LEAD,
    )


def _columns(found: Selection) -> list[str]:
    by = getattr(found.terms.merit.options, "by", None)
    return [by] if by else []


def _tables(found: Selection) -> dict[str, Table]:
    terms, names = found.terms, list(found.merits)
    weighed = isinstance(terms.merit.options, AggregationOptions)
    merit = text.WEIGHTED if weighed else text.merit_heading(terms.merit.scope)
    headings: list[str] = []
    for screen in terms.screens:
        heading = text.requirement(screen, limit_of(screen), terms.merit.scope.dataset.name)
        headings.append(f"{heading} ({len(headings) + 1})" if heading in headings else heading)
    against: dict[str, Any] = {"system": names, merit: list(found.merits.values())}
    for at, heading in enumerate(headings):
        against[heading] = [text.MEETS[found.screened[name][at].verdict] for name in names]
    against["outcome"] = [text.outcome(found, name) for name in names]
    tables = {
        CANDIDATES: Table(text.CANDIDATES, against, {merit: "points" if weighed else "score"})
    }
    cells = [
        (name, heading, one)
        for name in names
        for heading, one in zip(headings, found.screened[name], strict=True)
    ]
    if cells:
        figures = {
            "system": [name for name, _, _ in cells],
            "requirement": [heading for _, heading, _ in cells],
            "value": [one.value and one.value.estimate for _, _, one in cells],
            "low": [one.value and one.value.low for _, _, one in cells],
            "high": [one.value and one.value.high for _, _, one in cells],
            "meets it": [text.MEETS[one.verdict] for _, _, one in cells],
        }
        tables["requirements"] = Table(text.FIGURES, figures, most=_MOST_ROWS)
    return tables


CHECK = Check(
    name=RULE,
    stage="decision",
    answers=["item-sampling", "decision-rule"],
    options=RuleOptions,
    measure=measure,
    unit="number",
    bar=Bar.fixed("at_least", 1),
    refutes=False,
    weighted=True,
    decides=RuleOptions.chooses,
    exposure=NO_OUTCOMES,  # each of its tests has allowed for unknown results
    **text.WORDS,
)

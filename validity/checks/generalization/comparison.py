"""Is one system really better than the others, or are two really alike?"""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.checks.common.chance import rows_across
from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs, totals
from validity.checks.core.check import Check
from validity.checks.core.exhibits import (
    intervals_chart,
    many_tests_table,
    ordered_table,
    with_limits,
)
from validity.checks.core.human_labels import HumanLabels, human_labels
from validity.checks.core.measurement import WITHIN_MARGIN, Bar, Condition, Measurement, Table
from validity.checks.core.options import Column, Options, System, setting_of
from validity.checks.core.outlook import outlook_of_means
from validity.checks.core.unknowns import Exposure, has_unknowns
from validity.checks.core.wording import BLANK
from validity.checks.generalization import comparison_text as text
from validity.checks.generalization.comparison_text import Facts
from validity.data.cells import names_of
from validity.data.dataset import Filter
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.scoring import scores_of
from validity.stats import effects
from validity.stats.arrays import Floats
from validity.stats.effects import Effects, Interval
from validity.stats.joining import concatenated
from validity.stats.linearised import Linearised
from validity.stats.means import Means
from validity.stats.order import ascending
from validity.stats.ranks import benjamini_hochberg, holm

_MOST_CATEGORIES = 200


class ComparisonOptions(Options):
    better: System | None = None
    """The system said to lead. On a decision, by default the chosen one."""
    than: Some[System] = []
    """Its rivals. By default, all the others."""
    no_worse_by: float = Field(0, ge=0)
    """Claim only that it trails by less than this, in the metric's units."""
    by: Column | None = None
    """The lead must hold in every category of this column."""
    equivalent: Annotated[list[System], Field(min_length=2, max_length=2)] | None = None
    """In place of `better`: two systems said to differ by less than the margin."""

    @model_validator(mode="before")
    @classmethod
    def _chosen_by_default(cls, written: Any, info: ValidationInfo) -> Any:
        chosen = setting_of(info).chosen
        return {"better": chosen, **written} if chosen and "equivalent" not in written else written

    @model_validator(mode="after")
    def _one_claim(self) -> Self:
        if self.equivalent and (self.better or self.than or self.no_worse_by):
            raise ValueError("`equivalent` goes without `better`, `than` and `no_worse_by`.")
        if not (self.equivalent or self.better):
            raise ValueError("A comparison needs `better: SYSTEM`, or `equivalent: [A, B]`.")
        if self.better in self.than or (self.equivalent and len(set(self.equivalent)) < 2):
            raise ValueError("A system cannot be compared with itself.")
        return self

    @property
    def subject(self) -> str:
        return self.equivalent[0] if self.equivalent else str(self.better)

    def extreme(self, leads: Effects) -> Interval:
        return leads.largest_absolute() if self.equivalent else leads.smallest()


def measure(scope: Scope, options: ComparisonOptions) -> Measurement[Facts]:
    subject, rivals = options.subject, _rivals(scope, options)
    compared = scope.among([subject, *rivals])
    needs.same_questions(compared)
    totals.comparable(compared)
    parts = _categories(scope, options.by)
    each = [_leads(part, subject, rivals, category) for category, part in parts.items()]
    leads = concatenated(each)
    own, others = scope.systems.index(subject), [scope.systems.index(r) for r in rivals]
    if runs := shocked_runs(scope, [subject, *rivals]):
        leads = runs.widen(leads, [own] * len(leads), others * len(each), opposed=not scope.crossed)
    facts = Facts(
        subject,
        bool(options.equivalent),
        bool(options.no_worse_by),
        leads,
        rivals * len(parts),
        [category for category in parts for _ in rivals],
        [count for part in parts.values() for count in _dropped(part, subject, rivals)],
        runs is not None,
        incomplete=lambda: bool(compared.rows.failed.any()) or has_unknowns(compared),
    )
    outlook = outlook_of_means(
        scope, leads, lambda noise: noise[own] + noise[others], options.extreme
    )
    return Measurement(
        options.extreme(leads),
        facts,
        _tables(facts, options),
        [intervals_chart(text.title(subject), "leads", "lead", "over", reference=0)],
        slack=options.no_worse_by,
        reservations=totals.reservations(compared),
        obstacles=[
            obstacle.within(category)
            for category, part in parts.items()
            for obstacle in scores_of(part).obstacles
            if category and {subject, *rivals}.intersection(obstacle.systems)
        ],
        systems=[subject, *rivals],
        outlook=None if options.by else outlook,
        bar=WITHIN_MARGIN if options.equivalent else Bar.fixed("above", 0.0 - options.no_worse_by),
        label=text.label(facts),
        method=None if scope.has("item") else text.UNPAIRED,
    )


def _rivals(scope: Scope, options: ComparisonOptions) -> list[str]:
    if options.equivalent:
        needs.scale(scope)
        return options.equivalent[1:]
    needs.direction(scope)
    if scope.scale and options.no_worse_by >= scope.width:
        raise text.spans_the_scale(options.no_worse_by)
    return list(dict.fromkeys(options.than)) or [s for s in scope.systems if s != options.better]


def _categories(scope: Scope, by: str | None) -> dict[str | None, Scope]:
    if by is None:
        return {None: scope}
    totals.items_or_suite(scope)
    needs.whole_votes(scope, by)
    names = names_of(rows_across(scope, by).labels(by))
    needs.few_values(by, len(names), _MOST_CATEGORIES, "categories")
    # A pivot table writes the very word for its blanks.
    spellings = {BLANK: frozenset(names).intersection(["", BLANK])}
    return {
        name: scope.narrowed(Filter(by, spellings.get(name, frozenset([name]))))
        for name in (name or BLANK for name in names)
    }


def _leads(scope: Scope, subject: str, rivals: list[str], category: str | None) -> Effects:
    if absent := [name for name in (subject, *rivals) if name not in scope.systems]:
        raise text.no_results(absent, category)
    needs.existing(scope, [subject, *rivals])
    own, *others = map(scope.systems.index, (subject, *rivals))
    leads = scores_of(scope).leads([own] * len(others), others)
    if apart := [rivals[at] for at in np.flatnonzero(np.isnan(leads.estimate))]:
        raise text.nothing_shared(subject, apart, category, bool(scope.mix))
    return leads


def _dropped(scope: Scope, subject: str, rivals: list[str]) -> list[int]:
    if not scope.crossed:
        return [0] * len(rivals)
    own, *others = scores_of(scope).seen[[*map(scope.systems.index, (subject, *rivals))]]
    return [int((own != other).sum()) for other in others]


def _tables(facts: Facts, options: ComparisonOptions) -> dict[str, Table]:
    leads, rest = facts.leads, dict[str, Floats]()
    if isinstance(leads, Means):
        rest |= {"items": leads.count, "items dropped": np.array(facts.dropped)}
        if leads.cluster_df is not None:
            rest["df"] = leads.cluster_df
    if isinstance(leads, Means | Linearised):
        rest["p"] = p_values = leads.p_values(-options.no_worse_by)
        if len(leads) > 1:
            rest |= {"p (Holm)": holm(p_values), "p (BH)": benjamini_hochberg(p_values)}
    table = ordered_table(
        text.title(facts.subject, of_table=True),
        ascending(leads.estimate),
        {"over": list(map(text.over, facts.rivals, facts.categories))},
        with_limits("lead", leads),
        rest,
    )
    several = {"tests": many_tests_table(text.TESTS, len(leads))} if len(leads) > 1 else {}
    return {"leads": table, **several}


def _favouring(scope: Scope, options: ComparisonOptions, _: Measurement[Facts]) -> list[list[str]]:
    rivals = [system for system in scope.systems if system != options.subject]
    return [rivals, [options.subject]] if options.equivalent else [rivals]


def _on_labels(
    labels: HumanLabels, options: ComparisonOptions, measured: Measurement[Facts]
) -> Condition | None:
    if not labels.on_scale and (options.equivalent or options.no_worse_by):
        return None
    found = []
    for part in _categories(labels.scope, options.by).values():
        some = human_labels(part)
        has = [s for at, s in enumerate(part.systems) if some and some.labelled[at]]
        rivals = [part.systems.index(s) for s in dict.fromkeys(measured.facts.rivals) if s in has]
        if some and options.subject in has and rivals:
            found.append(some.leads([part.systems.index(options.subject)] * len(rivals), rivals))
    return Condition(options.extreme(effects.joined(found))) if found else None


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{"better": scope.systems[scores_of(scope).order[0]]}] if len(scope.systems) > 1 else []


CHECK = Check(
    name="comparison",
    stage="generalization",
    answers=["item-sampling"],
    options=ComparisonOptions,
    needs=[needs.items_or_counts, needs.rivals],
    measure=measure,
    unit="score",
    bar=Bar.fixed("above", 0),
    weighted=True,
    decides=lambda options, system: options.better == system,
    draft=_draft,
    on_labels=_on_labels,
    exposure=Exposure(_favouring, together=True, probes=lambda options: options.by == "variant"),
    outlasts_failures=True,
    **text.WORDS,
)

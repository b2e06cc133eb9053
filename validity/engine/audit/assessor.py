"""Run checks, each only once however many claims ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from validity.argument.model import Argument
from validity.argument.threats import MEASURED_ONLY
from validity.checks.core.assessment import Assessment
from validity.checks.core.check import AnyCheck
from validity.checks.core.measurement import Measurement, Untested
from validity.checks.core.options import Options, Setting
from validity.checks.registry import built_in, fitted_to
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.engine.audit.bound import BoundClaim, Link
from validity.engine.audit.plan_text import no_results_yet
from validity.engine.audit.progress import Progress, silent
from validity.problems import InputError, Problems

Cited = Mapping[Link, Assessment]


@dataclass(frozen=True)
class Assessor:
    """All that it keeps is what it has already computed."""

    argument: Argument | None = None  # its margin applies, and drafted options follow it
    progress: Progress = silent
    _outcomes: dict[tuple[str, str, Scope], Measurement[Any] | Untested] = field(
        default_factory=dict
    )
    _drafted: dict[tuple[str, Scope], list[tuple[dict[str, Any], Assessment]]] = field(
        default_factory=dict
    )

    @property
    def facets(self) -> list[str] | dict[str, float] | None:
        return self.argument.facets if self.argument else None

    def for_another(self, argument: Argument, progress: Progress) -> "Assessor":
        """On the same data. What a check measures depends on its options and its rows alone."""
        return Assessor(argument, progress, self._outcomes)

    def cited(self, claims: Sequence[BoundClaim]) -> Cited:
        """Every check that the claims cite."""
        found, problems = {}, Problems()
        for link in (link for claim in claims for link in claim.all_links):
            with problems.gather(*link.key):
                found[link] = self.run(link.check, link.options, link.scope, link.entry.threshold)
        problems.raise_any()
        return found

    def run(
        self, check: AnyCheck, options: Options, scope: Scope, threshold: float | None = None
    ) -> Assessment:
        key = check.name, f"{options.model_dump_json()} {options.__pydantic_private__}", scope
        if isinstance(scope.dataset, Planned):
            self._outcomes.setdefault(key, no_results_yet(scope.dataset))
        elif key not in self._outcomes:
            self.progress(f"Checking {check.name}")
            self._outcomes[key] = check.run(scope, options)
        margin = self.argument.use.margin if self.argument else None
        return Assessment(check, options, scope, self._outcomes[key], margin, threshold)

    def drafted(self, check: AnyCheck, scope: Scope) -> list[tuple[dict[str, Any], Assessment]]:
        """The check as a draft would try it, with the options that a draft would write."""
        check = fitted_to(check, scope.dataset)
        if (check.name, scope) not in self._drafted:
            found = self._drafted[check.name, scope] = []
            for written in check.draft(scope) if check.draft and len(scope.all_rows) else []:
                cited = self.argument.checks_on(scope.dataset.name) if self.argument else []
                setting = Setting(scope.dataset, facets=self.facets, cited=cited)
                try:
                    options = check.options.model_validate(written, context=setting)
                except ValueError:  # a column has the usual name, but not the usual content
                    continue
                try:
                    found.append((written, self.run(check, options, scope)))
                except InputError as error:  # nobody asked for it, so it must not stop the audit
                    lack = Untested(error.problems[0].cause, error.problems[0].mend)
                    found.append((written, Assessment(check, options, scope, lack)))
        return self._drafted[check.name, scope]

    def unasked(self, threats: set[str], scope: Scope) -> list[Assessment]:
        """What a draft would run against these threats."""
        return [
            assessment
            for check in built_in().values()
            if threats.intersection(check.answers).difference(MEASURED_ONLY)
            if _could_judge(check, scope)
            for _, assessment in self.drafted(check, scope)
        ]


def _could_judge(check: AnyCheck, scope: Scope) -> bool:
    if not (check.judges_by and check.draft and len(scope.all_rows)):
        return True
    return any(key in written for written in check.draft(scope) for key in check.judges_by)

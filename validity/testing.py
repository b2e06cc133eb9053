"""What every check must obey, as a test that the author of a check can import. It needs pytest.

    from validity.testing import invariants_of

    test_invariants = invariants_of(Example("truncation", {"results": frame}, {"limit": 100}))

Give data on which the check is supported, and data on which it only just fails.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pytest

from validity.engine.api import check
from validity.record import STAKES, Finding, Verdict

__all__ = ["Example", "invariants_of"]


@dataclass(frozen=True)
class Example:
    """A check, a data set's keys with frames for its tables, and the check's options."""

    check: str
    data: Mapping[str, Any]
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def results(self) -> pd.DataFrame:
        results: pd.DataFrame = self.data["results"]
        return results

    @cached_property
    def finding(self) -> Finding:
        return check(self.check, self.data, **self.options)

    def on(self, results: pd.DataFrame, **keys: Any) -> Finding:
        return replace(self, data={**self.data, "results": results, **keys}).finding


def order_of_rows_changes_nothing(example: Example) -> None:
    _assert_alike(example.on(example.results.sample(frac=1, random_state=0)), example.finding)


def names_of_systems_change_nothing(example: Example) -> None:
    systems = sorted(set(example.results["system"]))
    names = {name: f"{len(systems) - at:04} {name}" for at, name in enumerate(systems)}

    def renamed(value: Any) -> Any:
        if isinstance(value, pd.DataFrame):
            roles = [name for name in ("system", "judge", "author") if name in value]
            return value.assign(**{name: value[name].astype(object).map(renamed) for name in roles})
        if isinstance(value, Mapping):
            return {key: renamed(part) for key, part in value.items()}
        return [*map(renamed, value)] if isinstance(value, list) else names.get(value, value)

    again = Example(example.check, renamed(example.data), renamed(example.options))
    _assert_alike(again.finding, example.finding)


def deleting_rows_earns_no_more_than_blanking_them(example: Example) -> None:
    results = example.results
    if "item" not in results:  # a total that is deleted takes its system with it
        return
    # Where no other system ran an item, only a list of the items shows that it is gone.
    listed = {"items": example.data.get("items", results[["item"]].drop_duplicates())}
    own = results["system"] == min(set(results["system"]))
    low = results["score"] <= results["score"][own].mean()
    drawn = np.random.default_rng(0).random(len(results))
    for lost in (
        own & low & (drawn < 0.3),
        own & low & (drawn < 0.95),
        own & ~low & (drawn < 0.15),
    ):
        deleted = example.on(results[~lost], **listed)
        if supported := _supported_at(deleted):
            blanked = example.on(results.assign(score=results["score"].mask(lost)), **listed)
            assert supported <= _supported_at(blanked), deleted.summary


def with_every_row_failed_nothing_is_supported(example: Example) -> None:
    failed = example.results.assign(status="error")
    for results in (failed, failed.assign(score=np.nan)):
        assert not _supported_at(found := example.on(results)), found.summary


def a_stricter_threshold_never_helps(example: Example) -> None:
    finding = example.finding
    held = [finding.verdicts[stakes] is Verdict.SUPPORTED for stakes in STAKES]
    assert held == sorted(held, reverse=True), finding.verdicts
    if finding.estimate is not None and finding.threshold is not None:
        levels = {finding.estimate, finding.threshold, finding.low or 0, finding.high or 0}
        held = [
            replace(example, options={**example.options, "threshold": level}).finding.verdict
            is Verdict.SUPPORTED
            for level in sorted(levels, reverse=finding.direction == "at_most")
        ]
        assert held == sorted(held, reverse=True), levels


_INVARIANTS = (
    order_of_rows_changes_nothing,
    names_of_systems_change_nothing,
    deleting_rows_earns_no_more_than_blanking_them,
    with_every_row_failed_nothing_is_supported,
    a_stricter_threshold_never_helps,
)


def invariants_of(*examples: Example) -> Callable[..., None]:
    """A test of every invariant on every example. Assign it to a name that starts with `test_`."""

    @pytest.mark.parametrize("invariant", _INVARIANTS)
    @pytest.mark.parametrize("example", examples, ids=lambda example: example.check)
    def test(example: Example, invariant: Callable[[Example], None]) -> None:
        assert example.finding.verdict is not Verdict.UNTESTED, example.finding.summary
        invariant(example)

    return test


def _supported_at(finding: Finding) -> set[str]:
    return {stakes for stakes in STAKES if finding.verdicts[stakes] is Verdict.SUPPORTED}


def _assert_alike(found: Finding, wanted: Finding) -> None:
    assert found.verdicts == wanted.verdicts
    for name in ("estimate", "low", "high"):
        assert getattr(found, name) == pytest.approx(getattr(wanted, name)), name

"""Which columns the checks of an audit read."""

from collections.abc import Iterable, Iterator
from typing import Any

from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.data.dataset import Dataset


def columns_read(dataset: Dataset, assessments: Iterable[Assessment]) -> set[str]:
    """The families, those that a check's options or filters name, and those that it found."""
    read = set(filter(None, [dataset.spec.families]))
    for assessment in assessments:
        if assessment.scope.dataset is dataset and not isinstance(assessment.outcome, Untested):
            read.update(assessment.outcome.read, _names(assessment.options.model_dump().values()))
            read.update(
                [assessment.scope.metric.name], (found.column for found in assessment.scope.filters)
            )
    return read


def _names(options: Iterable[Any]) -> Iterator[str]:
    for option in options:
        if isinstance(option, str):
            yield option
        elif isinstance(option, dict | list):
            yield from _names(option)

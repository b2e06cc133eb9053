"""The columns that a scoring method reads, found and checked once.

Where rows have only the makings of a score, each is given a rough one of its own. No figure is made
of those: they say which rows are known, and let a screening see a system that is always wrong.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from validity.data.cells import Labels, among, column_key, labelled, names_of, stacked
from validity.data.columns import EXPECTED, KEYS, LABEL, OF, RESPONSE, TO
from validity.data.dataset import Dataset
from validity.data.pasting import paste
from validity.data.replies import as_classes, column_for, likeness, spelt_alike
from validity.data.spec import MetricSpec
from validity.data.tables.column_kinds import names
from validity.problems import InputError, Problem, Problems, counted, quoted, suggest
from validity.stats.arrays import Floats, combine, per_group, ratio

EMPTY = "empty reply"
_LESS_IS_BETTER = re.compile(r"edit|err|mistake|fail|miss|dollar|spen[dt]|energy|wrong")


def with_makings(dataset: Dataset) -> Dataset:
    scoring = dataset.spec.scoring
    for name in scoring.columns:
        if not (dataset.has(name) and (name != "score" or name in dataset.origins)):
            cause = f"There is no column `{name}`."
            raise InputError(Problem(cause, suggest(name, dataset.columns), key=("scoring",)))
    steps: dict[str, Callable[[Dataset], Dataset]] = {
        "pass@k": _with_samples,
        "ratio": _with_sums,
        "corrected": _with_labels,
    }
    if not (step := _with_replies if scoring.compares_replies else steps.get(scoring.method)):
        return dataset
    if not dataset.has("item"):
        cause = f"`{scoring.method}` needs a row for each item, and there is no column `item`."
        mend = "Name it: `columns: {item: NAME}` (`--column item=NAME`)."
        raise InputError(Problem(cause, mend, key=("scoring",)))
    return step(dataset)


def classes_listed(dataset: Dataset) -> set[str]:
    """Those of `classes`, as the data spell them."""
    listed = dataset.spec.scoring.classes or []
    return set(as_classes(names_of(dataset.labels(EXPECTED)), listed))


def _with_samples(dataset: Dataset) -> Dataset:
    metric = dataset.metric(dataset.headline)
    between = ~np.isin(metric.values, metric.scale or (0, 1)) & ~np.isnan(metric.values)
    if between.any():
        at = int(between.argmax())
        cause = f"pass@k needs each sample to pass or fail, and this one has {metric.values[at]:g}."
        raise InputError(dataset.problem(cause, "Score each sample 1 or 0.", at))
    if dataset.has("run"):
        return dataset
    # Numbered by outcome, so that the order of the rows changes nothing. No label spans two items.
    cell = combine([dataset.labels(key).codes for key in (*KEYS, *dataset.design)])[0]
    nth = pd.Series(metric.values).groupby(cell).rank(method="first", na_option="bottom")
    item, nth_codes = dataset.labels("item"), nth.to_numpy().astype(np.int32)
    codes, size = combine([item.codes, nth_codes])
    pairs = item.categories[per_group(codes, item.codes, size)], per_group(codes, nth_codes, size)
    runs = labelled(codes, [f"{name} #{number}" for name, number in zip(*pairs, strict=True)])
    return replace(
        dataset, frame=dataset.frame.assign(run=runs), given=dataset.given | {"run"}
    ).noted("There is no column `run`, so each row of an item is taken as a sample of its own.")


def _with_labels(dataset: Dataset) -> Dataset:
    column, metric = column_key(dataset.spec.scoring.against), dataset.metric(dataset.headline)
    if column in dataset.outcomes or dataset.level(column) != "row":
        cause = f"`{column}` cannot hold people's labels of each answer, beside the judge's scores."
        raise InputError(Problem(cause, "Name the column that does.", key=("scoring", "against")))
    own = dataset.declared.get(column)
    labels = dataset.numbers(column, own or dataset.declared[dataset.headline])
    low, high = metric.scale or (-np.inf, np.inf)
    if (outside := (labels < low) | (labels > high)).any():
        at = int(outside.argmax())
        cause = (
            f"The label {labels[at]:g} in `{column}` is outside the scale of {low:g} to {high:g}."
        )
        mend = "Put the labels on the judge's scale, and leave a row with no label blank."
        raise InputError(dataset.problem(cause, mend, at))
    dataset = replace(dataset, outcomes=dataset.outcomes | {column})
    drawn, problems = np.ones(len(labels), dtype=bool), Problems()
    with problems.gather("scoring", "where"):
        for part in dataset.filters(dataset.spec.scoring.where or {}):
            drawn &= part.passes(dataset.labels(part.column))
    problems.raise_any()
    if unused := int((~drawn & ~np.isnan(labels)).sum()):
        dataset = dataset.noted(
            f"{counted(unused, 'label')} in `{column}` left out, which `scoring.where` puts "
            "outside the random sample."
        )
    return replace(dataset, frame=dataset.frame.assign(**{LABEL: np.where(drawn, labels, np.nan)}))


def _with_sums(dataset: Dataset) -> Dataset:
    of, to = map(column_key, dataset.spec.scoring.columns)
    above, below = _part(dataset, of), _part(dataset, to)
    if (below < 0).any():
        at = int((below < 0).argmax())
        cause = f"`{to}` is {below[at]:g}, and nothing can be divided by a negative count."
        raise InputError(dataset.problem(cause, "Correct it, or leave it blank.", at))
    known, told = ~np.isnan(above + below), dataset.declared["score"]
    counts = known.any() and not (above[known] % 1).any() and not (above < 0).any()
    rate = counts and not (below[known] % 1).any() and (above <= below)[known].mean() >= 0.9
    scale = told.scale or ((0.0, 1.0) if rate else None)
    typical = below[known].mean() if below[known].any() else 1.0
    rough = np.clip(ratio(above, np.where(below == 0, typical, below)), *scale or (None, np.inf))
    better = (dataset.declared.get(of) or told).higher_is_better
    better = better if told.higher_is_better is None else told.higher_is_better
    notes = [*dataset.notes_on(of), *dataset.notes_on(to)]
    if better is None:
        better = not (names("loss", of) or names("measure", of) or _LESS_IS_BETTER.search(of))
        keys = {"metrics": {"score": {"higher_is_better": not better}}}
        other = paste(keys, f"--{'lower' if better else 'higher'}-is-better")
        notes.append(
            f"A {'higher' if better else 'lower'} ratio of `{of}` to `{to}` is taken as better. If "
            f"not, set {other}."
        )
    spec = MetricSpec(scale=scale, higher_is_better=better, definition=told.definition)
    return _scored(dataset, rough, spec, {OF: above, TO: below}, [of], [to]).noted(*notes)


def _part(dataset: Dataset, column: str) -> Floats:
    """The scale and direction that are declared for the score are those of the ratio."""
    if column != "score":
        return dataset.numbers(column)
    metrics = {"score": MetricSpec(values=dataset.spec.score_values)}
    plain = replace(dataset, spec=dataset.spec.model_copy(update={"metrics": metrics}))
    return plain.metric(column).values


def _with_replies(dataset: Dataset) -> Dataset:
    method = dataset.spec.scoring.method
    (response, said), (expected, due) = (column_for(dataset, c) for c in ("response", "expected"))
    responses, keys, notes = dataset.labels(response), dataset.labels(expected), [*said, *due]
    empty, keyless = among(responses, [""]), among(keys, [""])
    scale = (-1.0, 1.0) if method == "mcc" else (0.0, 1.0)
    if dataset.spec.scoring.compares_classes:
        responses, keys, respelt = _on_shared_classes(dataset, responses, keys)
        rough, notes = np.where(responses.codes == keys.codes, 1.0, scale[0]), [*notes, *respelt]
    else:
        rough = 1 - likeness(responses, keys) if method == "wer" else likeness(responses, keys)
    # A reference with no words is silence, of which any word is an insertion.
    keyless &= method != "wer" or dataset.level(expected) != "row"
    if keyless.any():
        first = dataset.problem("", "", int(keyless.argmax()))
        notes.append(
            f"{counted(int(keyless.sum()), 'row')} with no `{expected}` cannot be scored, such as "
            f"row {first.row} of {first.file}."
        )
    rough[keyless | (empty & (dataset.failed | dataset.own_failure))] = np.nan
    unsaid = empty & ~np.isnan(rough) & ~among(keys, [""])
    columns: dict[str, Any] = {RESPONSE: responses, EXPECTED: keys}
    if unsaid.any():
        status = dataset.labels("status")
        codes = np.where(unsaid, len(status.categories), status.codes)
        columns["status"] = labelled(codes, [*names_of(status), EMPTY]).remove_unused_categories()
        notes.append(
            f"{counted(int(unsaid.sum()), 'row')} with no `{response}` scored as empty, and given "
            f"the status `{EMPTY}`, so that no claim rests on such rows."
        )
    spec = MetricSpec(scale=scale, higher_is_better=method != "wer")
    told = dataset.declared["score"]
    if told.scale not in (None, scale) or told.higher_is_better not in (None, method != "wer"):
        way = "lower" if method == "wer" else "higher"
        cause = f"`{method}` runs from {scale[0]:g} to 1, and {way} is better."
        mend = "Remove the score's `scale` and direction. Write 30.15 points as 0.3015."
        raise InputError(Problem(cause, mend, key=("metrics", "score")))
    return _scored(dataset, rough, spec, columns, [response], [expected]).noted(*notes)


def _on_shared_classes(
    dataset: Dataset, responses: Labels, keys: Labels
) -> tuple[Labels, Labels, list[str]]:
    """Both columns with the same categories: the classes expected, given or listed, and a blank."""
    written = [*names_of(responses), *names_of(keys)]
    merged = spelt_alike(names_of(keys))
    keys = labelled(keys.codes, merged)
    spelt = as_classes(names_of(keys), names_of(responses))
    listed = as_classes([*names_of(keys), *spelt], dataset.spec.scoring.classes or [])
    if unknown := [name for name in listed if name not in (*names_of(keys), *spelt)]:
        cause = f"No row expects or gives the class {quoted(unknown)}."
        mend = suggest(unknown[0], filter(None, names_of(keys)))
        raise InputError(Problem(cause, mend, key=("scoring", "classes")))
    if not (set(spelt) & set(names_of(keys))) - {""}:
        cause = (
            f"No response is one of the classes expected: {quoted(filter(None, spelt), most=3)} "
            f"against {quoted(filter(None, names_of(keys)), most=3)}."
        )
        raise InputError(
            Problem(cause, "Write both columns with the same names.", key=("scoring",))
        )
    changed = [a for a, b in zip(written, [*spelt, *merged], strict=True) if a != b]
    both = stacked([labelled(responses.codes, spelt), keys, labelled(np.zeros(1, np.int8), [""])])
    notes = [f"Spellings such as {quoted(changed, most=3)} are taken as the class spelt alike."]
    return both[: len(keys)], both[len(keys) : -1], notes * bool(changed)


def _scored(
    dataset: Dataset,
    rough: Floats,
    metric: MetricSpec,
    columns: dict[str, Any],
    outcomes: list[str],
    given: list[str],
) -> Dataset:
    """With `rough` as the score. It was made of the columns `outcomes` and `given`."""
    sources = [own for name in (*outcomes, *given) for own in dataset.origins.get(name, [name])]
    others = {name: own for name, own in dataset.spec.metrics.items() if name.lower() != "score"}
    return replace(
        dataset,
        spec=dataset.spec.model_copy(update={"metrics": {"score": metric, **others}}),
        frame=dataset.frame.assign(score=rough, **columns),
        outcomes=dataset.outcomes | {*outcomes},
        origins={**dataset.origins, "score": sources},
        score_name="score",
    )

"""One system's rows in two data sets → two systems of one data set."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from validity.data.cells import among, as_labels, column_key, constant, stacked, used
from validity.data.dataset import Filter
from validity.data.load import in_key_order
from validity.data.scope import Scope

NEW, OLD = "new", "old"  # in the order of a scope's systems
_VALUE = "\0value"


def side_by_side(before: Scope, after: Scope, items: Collection[str]) -> Scope:
    """Under the earlier one's clusters, weights and reading of statuses."""
    old, sides = before.dataset, (before, after)
    parts = [_rows(side, items) for side in sides]
    # A condition that tells only the two audits apart is no result that either of them lacks.
    design = list(dict.fromkeys(n for s in sides for n in s.dataset.design if s.rows.varies(n)))
    kept = [name for name in {**parts[0], **parts[1]} if name in design or _in_all(parts, name)]
    columns = {name: _joined(parts, name) for name in kept}
    columns["system"] = stacked([constant(OLD, len(parts[0])), constant(NEW, len(parts[1]))])
    if not any(side.rows.varies("variant") for side in sides):
        columns["variant"] = constant("", sum(map(len, parts)))
    places = pd.Index(before.items).get_indexer(columns["item"].categories)[columns["item"].codes]
    grouping = [old.spec.cluster, old.spec.weights and old.spec.weights.by]
    groups = {column_key(name): used(before.item_labels(name)[places]) for name in grouping if name}
    frame = pd.DataFrame(columns | groups, index=np.concatenate([part.index for part in parts]))
    given = frozenset({*old.given, *after.dataset.given, *groups} & {*frame})
    # With its own rows still, so that it reads the metric's scale and direction as it did.
    kin = replace(
        old, spec=old.spec.model_copy(update={"design": design}), given=given, reference=None
    )
    frame, metric = in_key_order(replace(kin, frame=frame)).frame, before.metric.name
    both = kin.revised({metric: frame[_VALUE].to_numpy()}, frame.drop(columns=_VALUE))
    return Scope.of(both, metric, [Filter("item", frozenset(items))])


def _rows(scope: Scope, items: Collection[str]) -> pd.DataFrame:
    rows = scope.rows.select(among(scope.rows.labels("item"), items))
    frame = scope.dataset.frame.iloc[rows.positions(np.arange(len(rows)))]
    return frame.assign(**{_VALUE: rows.score})


def _in_all(parts: Sequence[pd.DataFrame], name: str) -> bool:
    return all(name in part for part in parts)


def _joined(parts: Sequence[pd.DataFrame], name: str) -> Any:
    if _in_all(parts, name) and all(part[name].dtype != "category" for part in parts):
        return np.concatenate([part[name].to_numpy() for part in parts])
    labels = [as_labels(p[name]) if name in p else constant("", len(p)) for p in parts]
    return stacked(list(map(used, labels)))

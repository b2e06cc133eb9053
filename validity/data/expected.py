"""The results that the rest of a table leads one to expect, and that have no row.

A harness that drops a row hides as much as one that leaves it blank. What most of its like have is
expected; what few have, such as a retry, is not.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.stats.arrays import Codes, Mask, combine, group_sums, occurring, per_group

# Past this multiple of the rows held, the missing ones are not even listed.
_MOST_MISSING = 3


@dataclass(frozen=True)
class Missing:
    # For each: its `system`, `item` and `run`, and the position of a row that it is `like`.
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    too_many: bool = False
    conditions: list[str] = field(default_factory=list)  # the columns that make them up
    fewer_conditions: list[str] = field(default_factory=list)  # systems, on items that they ran
    fewer_runs: list[str] = field(default_factory=list)
    other_items: int = 0  # that only systems on another test ran

    def __bool__(self) -> bool:
        return self.too_many or len(self.rows) > 0


def missing_from(scope: Scope, together: bool = False, probes: bool = False) -> Missing:
    """Systems that are compared `together` must each have all that any of them has.

    Otherwise a system owes only the results of those on mostly the same test. `probes` adds the
    variants that do not enter the score.
    """
    return scope.once(_missing, together, probes) if scope.crossed else Missing()


def _missing(scope: Scope, together: bool, probes: bool) -> Missing:
    field = scope.with_all_systems()
    rows = field.all_rows if probes else field.rows
    own = np.isin(field.systems, scope.systems)
    listed = scope.listed_items or []
    unrun = sorted(set(listed) - set(field.items))
    if not len(rows) or (not unrun and is_whole(rows)):
        return Missing()
    return row_by_row(rows, own, together, unrun, len(listed))


def is_whole(rows: Rows) -> bool:
    """Every system has as many rows on each item as on any other: the rule, and quick to see."""
    if any(map(rows.varies, ("judge", "variant", *rows.dataset.design))):
        return False
    counts = group_sums(rows.cell, None, len(rows.systems) * len(rows.items))
    counts = counts.reshape(len(rows.systems), -1)
    return bool(counts.all() and (counts == counts[:, :1]).all())


def row_by_row(rows: Rows, own: Mask, together: bool, unrun: list[str], listed: int) -> Missing:
    """`own` are the systems to look at, and `unrun` those of the `listed` items that none ran."""
    conditions, attempts = _roles(rows)
    levels = [rows.labels(column).codes for column in conditions]
    setting, settings = combine([rows.item, *levels])  # an item under one condition
    met = np.zeros((len(own), settings), dtype=bool)
    met[rows.system, setting] = True
    expected = _expected(met, together & own) & (own & met.any(axis=1))[:, None]
    item = per_group(setting, rows.item, settings)
    ran = occurring(rows.cell, len(own) * len(rows.items)).reshape(len(own), -1)
    lacking, names = expected & ~met, np.array(rows.systems, dtype=object)
    if "judge" in conditions:  # one who never judged a system was not meant to
        judge = rows.labels("judge").codes
        judged = np.zeros((len(own), int(judge.max()) + 1), dtype=bool)
        judged[rows.system, judge] = True
        lacking &= judged[:, per_group(setting, judge, settings)]
    fewer_conditions = list(names[(lacking & ran[:, item]).any(axis=1)])
    other_items = len(np.unique(item)) - len(np.unique(item[expected.any(axis=0)]))
    if lacking.sum() > _MOST_MISSING * len(rows):
        return Missing(pd.DataFrame(), True, conditions, fewer_conditions, [], other_items)

    # Several judges mark one result.
    attempt = combine([rows.labels(column).codes for column in attempts])[0]
    result = combine([rows.system, setting, attempt])[0]
    first = np.unique(result, return_index=True)[1]
    condition = combine([np.zeros(len(rows), dtype=np.int8), *levels])[0]
    results = _Results(
        rows.system[first].astype(np.intp),
        setting[first].astype(np.intp),
        condition[first].astype(np.intp),
        attempt[first].astype(np.intp),
        np.asarray(rows.labels("run")[first], dtype=object),
    )
    system, like, run = _wanted(results, own, lacking)
    short = np.unique(system[met[system, results.setting[like]]])
    which, marks = _members(like, result)
    added = pd.DataFrame({"system": system[which], "run": run[which], "like": marks})
    added["item"] = np.array(rows.items, dtype=object)[rows.item[added["like"]]]
    takers = np.flatnonzero(own & (2 * ran.sum(axis=1) > listed))
    added = pd.concat([added, *(_unrun(rows, int(at), unrun) for at in takers if unrun)])
    added = added.assign(
        system=names[added["system"]], like=rows.positions(added["like"].to_numpy())
    )
    return Missing(added, False, conditions, fewer_conditions, sorted(names[short]), other_items)


def _expected(met: Mask, compared: Mask) -> Mask:
    """Systems × settings: those of the systems on the same test, and of the `compared` ones."""
    held = met.astype(np.float32)
    peers = (2 * held @ held.T > held.sum(axis=1)) | compared
    # However much a system lacks, it owes what most others ran if its own results lie within that.
    usual = 2 * (held.sum(axis=0) - held) > len(met) - 1
    within = 2 * (usual & met).sum(axis=1) > met.sum(axis=1)
    return np.asarray((peers.astype(np.float32) @ held > 0) | (usual & within[:, None]))


class _Results(NamedTuple):
    """In the order of their systems, then settings, then attempts."""

    system: Codes
    setting: Codes
    condition: Codes
    attempt: Codes
    run: NDArray[Any]


def _wanted(results: _Results, own: Mask, lacking: Mask) -> tuple[Codes, Codes, NDArray[Any]]:
    """For each missing run of a system in a setting: the system, a like result, and a name."""
    conditions, settings = int(results.condition.max()) + 1, lacking.shape[1]
    attempts = int(results.attempt.max()) + 1
    group, slot = results.system * conditions + results.condition, results.system * settings
    _, slots, held = np.unique(slot + results.setting, return_index=True, return_counts=True)
    whole, usual = _usual_runs(results, group, slots, held, len(own) * conditions)
    # Under a condition that a system never met, it would have had its usual runs.
    usual = usual.reshape(len(own), conditions)
    usual = np.where(usual > 0, usual, usual.max(axis=1, keepdims=True))

    present, (absent, unmet) = own[results.system[slots]], np.nonzero(lacking)
    system = np.concatenate([results.system[slots][present], absent])
    like = np.concatenate([slots[present], np.unique(results.setting, return_index=True)[1][unmet]])
    short = usual[system, results.condition[like]] - np.pad(held[present], (0, len(absent)))
    system, like, short = system[short > 0], like[short > 0], short[short > 0]

    # Each takes the name of a whole run that its slot lacks, while there are any.
    place, run = _members(system * conditions + results.condition[like], group[whole])
    sought = (system * settings + results.setting[like])[place] * attempts
    taken = (slot + results.setting) * attempts + results.attempt
    free = ~np.isin(sought + results.attempt[whole][run], taken)
    place, run = place[free], whole[run[free]]
    rank = np.arange(len(place)) - np.searchsorted(place, place)
    starts, fits = np.cumsum(short) - short, rank < short[place]
    spare = np.array([f"missing {n}" for n in range(short.max(initial=0))], dtype=object)
    names = spare[np.arange(short.sum()) - np.repeat(starts, short)]
    names[(starts[place] + rank)[fits]] = results.run[run[fits]]
    return np.repeat(system, short), np.repeat(like, short), names


def _usual_runs(
    results: _Results, group: Codes, slots: Codes, held: Codes, groups: int
) -> tuple[Codes, Codes]:
    """A result of each run that is meant to be whole, and each group's usual number of runs."""
    attempts, sizes = int(results.attempt.max()) + 1, np.bincount(group[slots], minlength=groups)
    runs = group * attempts + results.attempt
    _, first, filled = np.unique(runs, return_index=True, return_counts=True)
    share = filled / sizes[group[first]]
    # A run that another system has whole was thinned out here, unless it is only a retry or two.
    alike, count = combine([results.condition[first], results.attempt[first]])
    np.maximum.at(fullest := np.zeros(count), alike, share)
    whole = first[(share > 0.5) | ((share > 0.1) & (fullest[alike] > 0.9))]
    middle = np.cumsum(sizes) - sizes + (sizes - 1) // 2
    median = np.where(sizes > 0, held[np.lexsort((held, group[slots]))][middle], 0)
    return whole, np.maximum(median, np.bincount(group[whole], minlength=groups))


def _members(wanted: Codes, groups: Codes) -> tuple[Codes, Codes]:
    """Every pair of a place in `wanted` and a place in `groups` that hold the same, in order."""
    order = np.argsort(groups, kind="stable")
    starts = np.searchsorted(groups[order], wanted, "left")
    ends = np.searchsorted(groups[order], wanted, "right")
    place = np.repeat(np.arange(len(wanted)), ends - starts)
    return place, order[starts[place] + np.arange(len(place)) - np.searchsorted(place, place)]


def _unrun(rows: Rows, system: int, items: list[str]) -> pd.DataFrame:
    """On each of these items, the rows that the system has on its first."""
    like = np.flatnonzero(rows.cell == rows.cell[np.searchsorted(rows.system, system)])
    first = pd.DataFrame(
        {"system": system, "run": np.asarray(rows.labels("run")[like]), "like": like}
    )
    return first.merge(pd.DataFrame({"item": items}), how="cross")


def _roles(rows: Rows) -> tuple[list[str], list[str]]:
    """The columns of conditions, and those that name attempts, as trial ids do."""
    design = [column for column in rows.dataset.design if rows.varies(column)]
    ids = [c for c in design if rows.varies("system") and _within_cells(rows, rows.labels(c).codes)]
    conditions = ["variant"] * rows.varies("variant") + [c for c in design if c not in ids]
    return conditions + ["judge"] * _judges_are_crossed(rows), ["run", *ids]


def _judges_are_crossed(rows: Rows) -> bool:
    """Some system has every judge on nearly all its items, as a panel does and a crowd does not."""
    judge = rows.labels("judge")
    if len(judge.categories) < 2:
        return False
    marked, size = combine([rows.cell, judge.codes])
    marks = group_sums(per_group(marked, rows.system, size), None, len(rows.systems))
    items = group_sums(np.unique(rows.cell) // len(rows.items), None, len(rows.systems))
    return bool((marks > 0.95 * len(judge.categories) * items).any())


def _within_cells(rows: Rows, codes: Codes) -> bool:
    return combine([codes, rows.cell])[1] == combine([codes])[1]

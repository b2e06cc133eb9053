"""SWE-bench's splits: which one a run is on, and the instances that its log omits."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from validity.data.logs.log import Log, Row, dig, grade, identifier
from validity.data.logs.source import Source
from validity.data.pasting import paste
from validity.problems import InputError, listed

MOST_INSTANCES = 100_000

_SIZES = {"lite": 300, "verified": 500, "test": 2294, "multimodal": 517, "multilingual": 300}
_PYTHON = {
    "astropy/astropy": (6, 22, 95),
    "django/django": (114, 231, 850),
    "matplotlib/matplotlib": (23, 34, 184),
    "mwaskom/seaborn": (4, 2, 22),
    "pallets/flask": (3, 1, 11),
    "psf/requests": (6, 8, 44),
    "pydata/xarray": (5, 22, 110),
    "pylint-dev/pylint": (6, 10, 57),
    "pytest-dev/pytest": (17, 19, 119),
    "scikit-learn/scikit-learn": (23, 32, 229),
    "sphinx-doc/sphinx": (16, 44, 187),
    "sympy/sympy": (77, 75, 386),
}
_TOTALS = {
    split: {name: counts[place] for name, counts in _PYTHON.items()}
    for place, split in enumerate(("lite", "verified", "test"))
}
"""Instances in each repository, by split."""
_TOTALS["multimodal"] = {
    "GoogleChrome/lighthouse": 54,
    "PrismJS/prism": 38,
    "alibaba-fusion/next": 39,
    "bpmn-io/bpmn-js": 54,
    "carbon-design-system/carbon": 134,
    "eslint/eslint": 11,
    "grommet/grommet": 21,
    "highlightjs/highlight.js": 39,
    "openlayers/openlayers": 79,
    "prettier/prettier": 13,
    "quarto-dev/quarto-cli": 24,
    "scratchfoundation/scratch-gui": 11,
}


@dataclass(eq=False)
class Run(Log):
    single: bool = False
    """It is made of reports of single instances."""
    size: int = 0
    """The number of instances, where it states more than it lists."""
    totals: dict[str, int] = field(default_factory=dict)
    """Instances in each repository, where it states them."""

    @property
    def split(self) -> str | None:
        return self.settings.get("split")

    @property
    def items(self) -> set[str]:
        return {row.item for row in self.rows}

    @property
    def stated_size(self) -> int:
        whole = self.complete and not self.single
        return self.size or sum(self.totals.values()) or (len(self.rows) if whole else 0)


def instance_row(item: Any, resolved: Any, status: str, repository: str | None = None) -> Row:
    item = identifier(item, "instance_id")
    columns = {"repository": repository or _repository(item)}
    return Row(item, {"resolved": grade(resolved)}, status, columns=columns)


def _repository(item: str) -> str | None:
    return item.rpartition("-")[0].replace("__", "/") if "__" in item else None


def split_of_folder(source: Source, system: str) -> str | None:
    """The leaderboard keeps a submission in `evaluation/SPLIT/NAME/`."""
    names = [folder.name for folder in source.path.parents]
    name = dig(names, names.index(system) + 1).lower() if system in names[:-1] else None
    return "verified" if name == "bash-only" else name if name in _SIZES else None


def by_split(runs: list[Run]) -> tuple[list[Run], list[str]]:
    """The runs in full. Where they are on several splits, each has its own task and systems."""
    own = {run: run.split or _split_by_repositories(run) for run in runs}
    known: dict[str, set[str]] = defaultdict(set)
    for run, split in own.items():
        if split:
            known[split] |= run.items
    splits = {run: own[run] or _split_beside(run, known) for run in runs}
    reports = {frozenset(run.items): splits[run] for run in runs if run.complete and not run.single}
    groups: dict[str | None, list[Run]] = defaultdict(list)
    for run in runs:
        if own[run] or run.complete or run.stated_size:
            groups[splits[run]].append(run)
        # A submission that says nothing of its split can only follow the one report that is there.
        elif len(reports) == 1 and run.items <= (items := next(iter(reports))):
            groups[reports[items]].append(run)
        else:
            raise _unknown_size(run)
    filled = {split: _in_full(split, group) for split, group in groups.items()}
    if len(filled) == 1:
        return [replace(run, settings={}) for group in filled.values() for run in group], []
    names = {split: split or "other" for split in filled}
    note = (
        f"The runs are on different splits ({listed(sorted(names.values()))}), whose scores cannot "
        f"be compared. {paste({'where': {'split': min(names.values())}})} keeps one."
    )
    return [
        replace(
            run,
            system=f"{run.system} ({names[split]})",
            task=f"{run.task}-{names[split]}",
            settings={"split": names[split]},
        )
        for split, group in filled.items()
        for run in group
    ], [note]


def _left_over(totals: dict[str, int], items: set[str]) -> Counter[Any] | None:
    """The instances in each repository beyond these, or None if these do not fit."""
    held: Counter[Any] = Counter(map(_repository, items))
    return Counter(totals) - held if held <= Counter(totals) else None


def _split_by_repositories(run: Run) -> str | None:
    for split, totals in _TOTALS.items():
        if run.stated_size == _SIZES[split] and _left_over(totals, run.items) is not None:
            return split
    return None


def _split_beside(run: Run, known: dict[str, set[str]]) -> str | None:
    """A run of a split's size is on a whole split, and a smaller one may be a part of one."""
    whole = run.stated_size in _SIZES.values()
    fitting = [
        split
        for split, items in known.items()
        if len(items | run.items) <= _SIZES[split]
        and (not whole or run.stated_size == _SIZES[split])
    ]
    return fitting[0] if len(fitting) == 1 else f"{run.stated_size}-instances" if whole else None


def _in_full(split: str | None, runs: list[Run]) -> list[Run]:
    if all(run.complete for run in runs):
        return runs
    listed_anywhere = {item for run in runs for item in run.items}
    totals = next((run.totals for run in runs if run.totals), _TOTALS.get(split or "", {}))
    lists = {frozenset(run.items) for run in runs if run.complete and not run.single}
    filled, placed = [], True
    for run in runs:
        if run.complete:
            filled.append(run)
            continue
        size = run.stated_size or sum(totals.values()) or _SIZES.get(split or "", 0)
        size = size or (len(next(iter(lists))) if len(lists) == 1 else 0)
        known = listed_anywhere
        if len(known) > size:  # the other runs are on other instances
            known = run.items if run.size else known
        if not len(known) <= size <= MOST_INSTANCES:
            raise _unknown_size(run)
        # No run here resolved the remaining instances, so their names change no figure.
        left = _left_over(totals, known) if sum(totals.values()) == size else None
        unlisted = sorted(left.elements()) if left else [None] * (size - len(known))
        placed = placed and None not in unlisted
        status = "not_submitted" if run.size else "ok"
        rows = [instance_row(item, False, status) for item in sorted(known - run.items)]
        rows += [
            instance_row(f"{split or 'swe-bench'}-unlisted-{n}", False, status, repository)
            for n, repository in enumerate(unlisted, 1)
        ]
        note = f"It omits the instances that failed. They score 0, of {size:,} in all."
        filled.append(replace(run, rows=run.rows + rows, notes=[*run.notes, note]))
    return filled if placed else list(map(_without_repositories, filled))


def _unknown_size(run: Run) -> InputError:
    return run.source.error(
        "It omits the instances that failed, and nothing here says how many there are.",
        "Keep it in its split's folder, as in `verified/NAME/results/results.json`, or name "
        "beside it a run report on the same instances.",
    )


def _without_repositories(run: Run) -> Run:
    """Were only the resolved instances given theirs, every repository would score too high."""
    if not any(row.columns["repository"] for row in run.rows):
        return run
    rows = [replace(row, columns=row.columns | {"repository": None}) for row in run.rows]
    note = (
        "The repositories of the omitted instances are unknown, so none is given. Put the "
        "submission's `resolved_by_repo.json` beside its `results.json`."
    )
    return replace(run, rows=rows, notes=[*run.notes, note])

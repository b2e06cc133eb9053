"""How the results were read, and the choices that correct it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from validity.argument.editing import Change, changed
from validity.argument.validation import validate
from validity.data.cells import text_of
from validity.data.planned import Planned
from validity.data.sources import Sources
from validity.data.spec import DataSpec
from validity.data.tables.input_table import InputTable
from validity.engine.draft.hints import hints_for
from validity.problems import InputError, Problem
from validity.report.compose import scores
from validity.report.document import Column, Paragraph, TableBlock
from validity.report.text import sentence
from validity.scoring import METHODS
from validity.workbench import mends
from validity.workbench.bench import Bench, State
from validity.workbench.fields import Field, as_list, mapping, same

_ROWS, _COLUMNS, _LONGEST = 6, 30, 80
_ROLES = {
    "system": ("Who was tested", "The model, vendor or student."),
    "item": ("On which task", "The question, prompt or case."),
    "judge": ("Who marked it", "If there are several markers."),
    "run": ("Which run", "If the test was repeated."),
}
_FURTHER_ROLES = {
    "facet": ("The kind of task", "The part of the ability that it tests."),
    "variant": ("The wording", "If each task comes in several forms."),
    "status": ("How the run ended", "Such as ok, or timeout."),
    "human": ("People's marks", "To hold a judge to."),
}
_LAYOUTS = {
    "long": "A row for each answer",
    "by-system": "A row for each system or student",
    "wide": "A column for each system",
    "battles": "A row for each vote between two",
}


def base_of(bench: Bench, content: Any) -> Path:
    return bench.path.parent / str(content.get("data_dir") or "")


def page(bench: Bench, state: State, name: str) -> dict[str, Any]:
    keys = mapping(mapping(state.content.get("data")).get(name))
    table, dataset = _table(keys, base_of(bench, state.content)), bench.auditor.datasets.get(name)
    shown: dict[str, Any] = {"name": name, "files": as_list(keys.get("results")), "blocks": []}
    if table:
        shown |= {"rows": _first_rows(table), "fields": list(_fields(keys, table))}
    if not (audit := state.audit):
        return shown
    if dataset is None or isinstance(dataset, Planned):
        return shown | {"planned": True}
    data = next(data for data in audit.data if data.name == name)
    shown["blocks"] = [*scores.at_a_glance(audit, data), *map(Paragraph, map(sentence, data.shows))]
    shown["notes"] = [
        *(
            (hint.found, [*mends.keyed({hint.key: hint.value}, name)])
            for hint in hints_for(dataset)
        ),
        *(
            (
                mends.plainly(note, bench.offers),
                [*mends.mends_in(note, bench.offers, state.content, name)],
            )
            for note in dataset.notes_with_readings()
        ),
    ]
    return shown


def _table(keys: dict[str, Any], base: Path) -> InputTable | None:
    """The first, before any column has a meaning. A failure is the audit's to report."""
    reading = {
        key: keys[key] for key in ("results", "sheet", "encoding", "log_metric") if key in keys
    }
    with suppress(InputError):
        return next(iter(Sources(validate(DataSpec, reading), base).results().tables), None)
    return None


def _first_rows(table: InputTable) -> TableBlock:
    names = [name for name in table.frame.columns if table.headers.get(name)][:_COLUMNS]
    rows = table.frame[names].head(_ROWS).itertuples(index=False)
    return TableBlock(
        tuple(Column(table.headers[name]) for name in names),
        tuple(tuple(text_of(cell)[:_LONGEST] for cell in row) for row in rows),
        role="sample",
        omitted=max(len(table.frame) - _ROWS, 0),
    )


def _fields(keys: dict[str, Any], table: InputTable) -> Iterator[Field]:
    headers = same([header for header in table.headers.values() if header])
    columns, scoring = mapping(keys.get("columns")), _scoring(keys)
    score = mapping(mapping(keys.get("metrics")).get("score"))

    def role(name: str, label: str, hint: str, *, further: bool = False) -> Field:
        chosen = next(iter(as_list(columns.get(name))), None)
        at = ("columns", name)
        return Field(
            at, label, "choice", chosen, headers, hint, default="by its name", further=further
        )

    yield from (role(name, *words) for name, words in _ROLES.items())
    marks = as_list(score.get("mean_of") or columns.get("score"))
    hint = "Tick several to score their mean. With none ticked, it is found by its name."
    yield Field(("marks",), "The score", "several", marks, headers, hint)
    ends = [*as_list(score.get("scale")), None, None]
    yield Field(("lowest",), "Lowest score possible", "number", ends[0])
    yield Field(("highest",), "Highest score possible", "number", ends[1])
    better = {"true": "A higher score", "false": "A lower score"}
    at = ("metrics", "score", "higher_is_better")
    yield Field(at, "Which is better", "choice", score.get(at[-1]), better, default="as usual")
    yield Field(
        ("layout",), "The table has", "choice", keys.get("layout"), _LAYOUTS, default="as found"
    )
    if table.sheets[1:]:
        yield Field(
            ("sheet",),
            "Sheet",
            "choice",
            keys.get("sheet"),
            same(table.sheets),
            default=table.sheet or "",
        )
    methods = same(list(METHODS))
    yield Field(
        ("scoring", "method"), "Scoring", "choice", scoring.get("method"), methods, default="mean"
    )
    yield from (role(name, *words, further=True) for name, words in _FURTHER_ROLES.items())
    yield Field(("scoring", "k"), "For pass@k: k", "number", scoring.get("k"), further=True)
    for key, label in (
        ("of", "For ratio: the sum of"),
        ("to", "For ratio: divided by the sum of"),
        ("against", "For corrected: people's labels"),
    ):
        yield Field(("scoring", key), label, "choice", scoring.get(key), headers, further=True)
    for key, label in (
        ("cluster", "Tasks were sampled in groups, by"),
        ("suite", "Rows are totals, on the benchmark in"),
    ):
        yield Field((key,), label, "choice", keys.get(key), headers, further=True)
    values = ("metrics", "score", "values")
    yield Field(values, "What each word is worth", "pairs", score.get("values"), further=True)
    yield Field(
        ("where",), "Keep only the rows where", "pairs", keys.get("where"), headers, further=True
    )


def _scoring(keys: dict[str, Any]) -> dict[str, Any]:
    given = keys.get("scoring")
    return {"method": given} if isinstance(given, str) else mapping(given)


def corrected(content: Any, name: str, changes: Sequence[Change]) -> Any:
    """The form's changes, of which a few fields stand for other keys than their own."""
    at = ("data", name)
    keys = mapping(mapping(content.get("data")).get(name))
    score = mapping(mapping(keys.get("metrics")).get("score"))
    asked = {path[2:]: value for path, value in changes if path[2:]}
    made: list[Change] = []
    if any(path[0] == "scoring" for path in asked):
        other = ("scoring", "method") in asked  # whose keys the new method would refuse
        made.append((("scoring",), None if other else _scoring(keys) or None))
    if ("marks",) in asked:
        marks = as_list(asked.pop(("marks",)))
        made.append((("columns", "score"), marks[0] if len(marks) == 1 else None))
        made.append((("metrics", "score", "mean_of"), marks if marks[1:] else None))
    if {("lowest",), ("highest",)} & asked.keys():
        low, high, *_ = [*as_list(score.get("scale")), None, None]
        ends = [asked.pop(("lowest",), low), asked.pop(("highest",), high)]
        if any(ends) and not all(ends):
            raise InputError(Problem("A scale has two ends.", "Give the lowest and the highest."))
        made.append((("metrics", "score", "scale"), ends if all(ends) else None))
    return changed(content, [((*at, *path), value) for path, value in (*made, *asked.items())])

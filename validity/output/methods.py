"""What `write`, `frame` and `svg` of an `Audit` or a `Finding` do."""

from collections.abc import Iterable, Mapping
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import TypeVar

import pandas as pd

from validity.engine.audit.progress import silent
from validity.engine.review.records import without_responses
from validity.output.folder import formats_in, holding, write_report
from validity.problems import InputError, Problem, suggest
from validity.record import Audit, Finding
from validity.report.compose import argument, findings, scores
from validity.report.compose.attachments import listings
from validity.report.document import Drawing
from validity.report.formats import can_draw_graph
from validity.report.writers.drawing import draw

T = TypeVar("T")


def write(
    audit: Audit,
    folder: str | PathLike[str],
    to: str | Iterable[str],
    responses: bool,
    font_dirs: Iterable[str | PathLike[str]],
) -> list[Path]:
    formats, shown = formats_in(to), audit if responses else without_responses(audit)
    with holding(Path(folder), None, silent):
        written = write_report(shown, Path(folder), formats, [*map(Path, font_dirs)])
    return [*written.paths, *written.blank]


def frame(record: Audit | Finding, table: str) -> pd.DataFrame:
    rows = _named("table", table, listings(record) if isinstance(record, Audit) else record.tables)
    found = pd.DataFrame(
        {name: cell.value if isinstance(cell, Enum) else cell for name, cell in row.items()}
        for row in rows
    )
    if isinstance(record, Finding):
        found.attrs.update(record.captions[table].model_dump(exclude={"verbatim"}))
    return found


def svg(record: Audit | Finding, chart: str | int | None) -> str:
    drawings = _of_audit(record) if isinstance(record, Audit) else _of_finding(record)
    name = next(iter(drawings), "") if chart is None else str(chart)
    return draw(_named("chart", name, drawings))


def _of_audit(audit: Audit) -> dict[str, Drawing]:
    each = {d.name: scores.scores_figure(d, scores.scores_in(audit, d)) for d in audit.data}
    first = {"scores": each[audit.data[0].name]} if each else {}
    return {**each, **first, **({"claims": argument.graph(audit)} if can_draw_graph() else {})}


def _of_finding(finding: Finding) -> dict[str, Drawing]:
    found: dict[str, Drawing] = {}
    for at, figure in enumerate(findings.figures_of(finding, findings.tables_of(finding))):
        for name in (figure.chart.table, figure.chart.title, str(at)):
            found.setdefault(name, figure)
    strip = findings.strip_of(finding)
    return found | ({"interval": strip} if strip else {})


def _named(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        cause = f"There is no {kind} `{name}`." if known else f"This has no {kind}."
        raise InputError(Problem(cause, suggest(name, known)))
    return known[name]

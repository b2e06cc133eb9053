"""The measured widths as a file, and the tables of `docs/accuracy.md` that are made from it."""

import csv
import io
from dataclasses import astuple, fields
from pathlib import Path

from tests.benchmarks.accuracy.table import PAGE, filled, markdown_table
from tests.benchmarks.widths.cases import Width
from tests.benchmarks.widths.forecasts import Forecast
from validity.checks.registry import built_in
from validity.files import write_files

FILES = {
    Width: Path(__file__).with_name("measured.csv"),
    Forecast: Path(__file__).with_name("forecasts.csv"),
}


def read(kind):
    if not FILES[kind].exists():
        return []
    with FILES[kind].open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [kind(*(field.type(row[field.name]) for field in fields(kind))) for row in rows]


def keep(kind, found):
    """Replace the rows of the checks that were measured, and keep those of the others."""
    renewed = {row.check for row in found}
    rows = [*(row for row in read(kind) if row.check not in renewed), *found]
    rows.sort(key=lambda row: list(built_in()).index(row.check))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([[field.name for field in fields(kind)], *map(astuple, rows)])
    write_files({FILES[kind]: text.getvalue()})


def page():
    widths = read(Width)
    return filled(
        {
            "widths": _widest(widths),
            "too wide": _cases([width for width in widths if not width.met]),
            "width cases": _cases(widths),
            "forecasts": _forecasts(read(Forecast)),
        }
    )


def write_page():
    write_files({PAGE: page()})


def _forecasts(forecasts):
    rows = [[f"`{f.check}`", f.note, f"{f.replications:,}", f"{f.ratio:.2f}"] for f in forecasts]
    return markdown_table(["Check", "Four times the", "Replications", "Forecast ÷ found"], rows)


def _widest(widths):
    rows = []
    for check in dict.fromkeys(width.check for width in widths):
        own = [width for width in widths if width.check == check]
        counted = sorted((width for width in own if width.counts), key=lambda width: width.ratio)
        ratios = " to ".join(dict.fromkeys(map(_ratio, counted[:1] + counted[-1:]))) or "–"
        methods = "; ".join(dict.fromkeys(width.method for width in own))
        rows.append([f"`{check}`", methods, f"{len(counted)} of {len(own)}", ratios])
    return markdown_table(["Check", "Usual method", "Cases in which it covers", "Ratio"], rows)


def _cases(widths):
    rows = [
        [
            *(f"`{width.check}`", width.note, width.design, width.method),
            *(f"{100 * share:.1f}" for share in (width.usual_coverage, width.coverage)),
            _ratio(width) if width.counts else f"({_ratio(width)})",
        ]
        for width in widths
    ]
    headers = ["Check", "Case", "Design", "Usual method", "It covers", "Ours covers", "Ratio"]
    return markdown_table(headers, rows)


def _ratio(width):
    return f"{width.ratio:.2f}" if width.met else f"**{width.ratio:.2f}**"

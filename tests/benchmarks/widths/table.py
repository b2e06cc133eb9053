"""The measured widths as a file, and the tables of `docs/accuracy.md` that are made from it."""

import csv
import io
from dataclasses import astuple, fields
from pathlib import Path

from tests.benchmarks.accuracy.table import PAGE, filled, markdown_table
from tests.benchmarks.widths.cases import Width
from validity.checks.registry import built_in
from validity.files import write_files

MEASURED = Path(__file__).with_name("measured.csv")


def read_widths():
    with MEASURED.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [Width(*(field.type(row[field.name]) for field in fields(Width))) for row in rows]


def keep_widths(found):
    """Replace the widths of the checks that were measured, and keep those of the others."""
    renewed = {width.check for width in found}
    kept = [w for w in read_widths() if w.check not in renewed] if MEASURED.exists() else []
    widths = sorted([*kept, *found], key=lambda width: list(built_in()).index(width.check))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([[field.name for field in fields(Width)], *map(astuple, widths)])
    write_files({MEASURED: text.getvalue()})


def write_page():
    write_files({PAGE: filled(tables(read_widths()))})


def tables(widths):
    return {"widths": _widest(widths), "width cases": _cases(widths)}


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

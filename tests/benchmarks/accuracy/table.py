"""The measured rates as a file, and the tables of `docs/accuracy.md` that are made from it."""

import csv
import io
from dataclasses import astuple, fields
from pathlib import Path

from tests.benchmarks.accuracy.rates import TARGETS, Rate
from validity.checks.registry import built_in
from validity.files import write_files
from validity.scoring import METHODS

MEASURED = Path(__file__).with_name("measured.csv")
PAGE = Path(__file__).parents[3] / "docs" / "accuracy.md"


def read_rates():
    with MEASURED.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [Rate(*(field.type(row[field.name]) for field in fields(Rate))) for row in rows]


def write_rates(found):
    """Replace the rates of the checks that were measured, and keep those of the others."""
    renewed = {rate.check for rate in found}
    kept = [rate for rate in read_rates() if rate.check not in renewed] if MEASURED.exists() else []
    rates = sorted([*kept, *found], key=lambda rate: list(built_in()).index(rate.check))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([[field.name for field in fields(Rate)], *map(astuple, rates)])
    write_files({MEASURED: text.getvalue(), PAGE: page(rates)})


def page(rates):
    """The page as it stands, with each generated table made anew."""
    tables = {"worst": _worst, "scorings": _scorings, "misses": _misses, "cases": _cases}
    return filled({name: table(rates) for name, table in tables.items()})


def filled(tables):
    text = PAGE.read_text(encoding="utf-8")
    for name, table in tables.items():
        start, end = f"<!-- generated: {name} -->\n", "<!-- end -->\n"
        before, rest = text.split(start)
        text = before + start + table + end + rest.split(end, 1)[1]
    return text


def _worst(rates):
    def worst(check, measure):
        own = [rate for rate in rates if (rate.check, rate.measure) == (check, measure)]
        if not own:
            return "–"
        return _figure((max if own[0].is_error_rate else min)(own, key=lambda rate: rate.rate))

    checks = dict.fromkeys(rate.check for rate in rates)
    rows = [[f"`{check}`", *(worst(check, measure) for measure in TARGETS)] for check in checks]
    return markdown_table(["Check", *map(str.capitalize, TARGETS)], rows)


def _scorings(rates):
    """The note of such a case starts with its method."""
    rows = []
    for method in (*METHODS, "suite"):
        own = [r for r in rates if r.is_error_rate and r.note.startswith(f"`{method}`:")]
        worst = (max(own[at::2], key=lambda rate: rate.rate) for at in range(2))
        rows += [[f"`{method}`", str(len(own) // 2), *map(_figure, worst)]] if own else []
    return markdown_table(["Method", "Cases", "False support", "False refutation"], rows)


def _misses(rates):
    def marked(rate):
        return f"{rate.marked} of {rate.count}" if rate.is_error_rate else "–"

    rows = [
        [f"`{rate.check}`", rate.note, _size(rate), rate.measure, str(rate), marked(rate)]
        for rate in rates
        if not rate.met
    ]
    return markdown_table(
        ["Check", "Case", "Design", "Measure", "Rate", "Marked approximate"], rows
    )


def _cases(rates):
    rows = {}
    for rate in rates:
        measure = "false support / refutation" if rate.is_error_rate else rate.measure
        key = f"`{rate.check}`", rate.note, _size(rate), f"{rate.replications:,}", measure
        rows.setdefault(key, []).append(_figure(rate))
    headers = ["Check", "Case", "Design", "Replications", "Measure", "Rate"]
    return markdown_table(headers, [[*key, " / ".join(figures)] for key, figures in rows.items()])


def _figure(rate):
    return str(rate) if rate.met else f"**{rate}**"


def _size(rate):
    size = f"{rate.systems} × {rate.items:,}" if rate.items else f"{rate.systems} × totals"
    return ", ".join(filter(None, (rate.design, size)))


def markdown_table(headers, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (headers, ["---"] * len(headers), *rows))

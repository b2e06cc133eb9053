"""Every format is a layout of one `Document`."""

import dataclasses
import html
import re
import subprocess
import sys
import types
from pathlib import Path

import pandas as pd
import pytest

import validity
from tests.report import pages
from tests.report.writers.test_pdf import words_in
from tests.reviewing import argument, audit, lay_out, results
from tests.support import ROOT, simulated
from validity import check
from validity.record import Audit, Claim, Finding
from validity.report import render, show
from validity.report.compose import compose
from validity.report.formats import FORMATS, GENERATOR, Format
from validity.report.text import plain

STORED = ROOT / "tests/stored/1/audit.json"


def within(value):
    yield value
    if dataclasses.is_dataclass(value):
        value = tuple(vars(value).values())
    for part in value if isinstance(value, tuple) else ():
        yield from within(part)


def test_it_is_frozen_throughout_and_gives_a_writer_no_record_to_read():
    document = compose(pages.korean())
    assert hash(document) == hash(compose(pages.korean()))
    assert not any(isinstance(part, Audit | Claim | Finding) for part in within(document))


@pytest.fixture(scope="module")
def two_data_sets():
    stored = Audit.model_validate_json(STORED.read_bytes())
    first = stored.data[0].model_copy(update={"shows": ["A first sign."], "unread": ["notes"]})
    second = first.model_copy(update={"name": "b", "shows": ["A second sign."], "unread": ["tab"]})
    claims = [claim.model_copy(update={"unexamined": ["flawed-items"]}) for claim in stored.claims]
    scores = [*stored.scores, *(score.model_copy(update={"data": "b"}) for score in stored.scores)]
    return stored.model_copy(update={"data": [first, second], "claims": claims, "scores": scores})


def first_screen(record, format, capsys):
    if format == "terminal":
        show(record)
        return capsys.readouterr().out
    [file] = render(record, [format]).values()
    if format == "html":
        summary = re.search(r'<section id="summary">.*?</section>', file, re.S)[0]
        return html.unescape(re.sub("<[^>]*>", "", summary))
    return file.partition("\n---\n")[0] if format == "md" else words_in(file).split("Contents")[0]


@pytest.mark.parametrize("format", ["terminal", "html", "md", "pdf"])
def test_every_first_screen_says_the_same(two_data_sets, format, capsys):
    shown = " ".join(first_screen(two_data_sets, format, capsys).replace("`", "").split())
    answer = compose(two_data_sets).answer
    for expected in (
        *answer.outcomes,
        answer.tally,
        *(plain(reason.text) for reason in answer.why),
        f"Not examined at {two_data_sets.stakes} stakes: flawed items.",
        *("A first sign.", "A second sign.", "Not read: notes.", "Not read: tab."),
        *(step.action.replace("`", "") for step in two_data_sets.next_steps[:1]),
    ):
        assert expected in shown


def test_a_lone_finding_says_the_same_in_a_terminal_and_a_notebook(capsys):
    finding = check("comparison", simulated(), better="B")
    show(finding)
    for shown in (capsys.readouterr().out, html.unescape(finding._repr_html_())):
        for expected in (finding.assumes, finding.summary, finding.instead, finding.remedy):
            assert expected in " ".join(shown.split())


def test_a_new_format_is_a_module_and_a_line_of_the_registry(monkeypatch, tmp_path):
    writer = types.SimpleNamespace(
        write=lambda document, font_dirs: f"Written by {GENERATOR}\n{plain(document.title)}"
    )
    monkeypatch.setitem(sys.modules, "validity.report.writers.title", writer)
    monkeypatch.setitem(FORMATS, "txt", Format("title.txt", "title", GENERATOR))
    monkeypatch.chdir(tmp_path)
    for title, formats in (("First", "txt"), ("Second", "json")):
        lay_out(argument() | {"title": title})
        audit("--to", formats)
        assert Path("reports/pilot/title.txt").read_text().endswith(title)


def test_a_record_displays_however_it_was_imported():
    program = (
        "import pathlib, sys; from validity.record import Audit; "
        "print(len(Audit.model_validate_json(pathlib.Path(sys.argv[1]).read_bytes())._repr_html_()))"
    )
    done = subprocess.run([sys.executable, "-c", program, STORED], capture_output=True, cwd=ROOT)
    assert int(done.stdout) == len(Audit.model_validate_json(STORED.read_bytes())._repr_html_())


@pytest.mark.parametrize(("first", "label"), [(0.6, "the rest"), (0.99, "the decision")])
def test_a_decision_that_holds_on_one_ground_is_not_called_blocked(tmp_path, first, label):
    variants = [results().assign(variant=name) for name in ("original", "reworded")]
    pd.concat(variants).to_csv(tmp_path / "r.csv", index=False)
    grounds = {
        name: {
            "stage": "decision",
            "says": "Adopt A.",
            "choose": "A",
            "rests_on": ["covers", "leads"],
            "evidence": [{"check": "requirement", "at_least": least}],
        }
        for name, least in (("adopt", first), ("excels", 0.999))
    }
    written = argument() | {"data_dir": str(tmp_path), "data": {"main": {"results": "r.csv"}}}
    written["claims"] |= grounds
    written["claims"]["recorded"]["evidence"] = [{"check": "completeness"}]
    written["claims"]["covers"]["evidence"].append({"check": "invariance", "over": "variant"})
    assert f"What blocks {label}" in render(validity.audit(written), ["md"])["report.md"]

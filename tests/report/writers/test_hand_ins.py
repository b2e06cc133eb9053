"""The memo and the paper's section: whole, safe, and with no figure but the record's."""

import hashlib
import io
import json
import re
import shutil
import subprocess
from functools import cache

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import validity
from tests.report import pages
from tests.support import ROOT, argue, refusal, simulated
from validity.cli import main
from validity.record import figure
from validity.report import render
from validity.report.compose import compose
from validity.report.document import Facts, Listing, Paragraph, Ruling, TableBlock
from validity.report.formats import FORMATS
from validity.report.text import plain
from validity.report.writers import linear
from validity.report.writers.latex.escaping import Escaper
from validity.report.writers.pictures import Typesetter

RECORDS = {path.parent.name: path for path in sorted(ROOT.glob("reports/*/audit.json"))}
OLD = sorted(ROOT.glob("tests/stored/1/**/audit.json"))[0]
NASTY = "\\input{secret} 100% $5 a_b #1 & ~x ^^5c {{ \x07 \x1b[0m 김민수 Größe -- <b> [1] \\"
PAPER = r"""\documentclass{article}\usepackage{graphicx}\input{report/validity-macros}
\begin{document}Claims: \validityclaims. \input{report/validity}
\nocite{*}\bibliographystyle{plain}\bibliography{report/references}\end{document}"""
NUMBER = re.compile(r"(?<![\w.])-?\d[\d,]*\.\d+(?:%|e-\d+)?|(?<![\w.])\d[\d,]*%")


def read(path):
    return validity.Audit.model_validate_json(path.read_bytes())


@cache
def nasty():
    attested = {"by": NASTY, "date": "2026-11-03", "source": NASTY}
    claims = {
        "first": {
            "stage": "score",
            "says": NASTY,
            "cites": [NASTY, "plain"],
            "evidence": [{"check": "completeness"}, {"assumes": NASTY, "attested": attested}],
            "rebuttals": [{"says": "Ten keys are wrong.", "reply": "True, and we kept them."}],
        },
        "second": {
            "stage": "decision",
            "says": NASTY,
            "choose": NASTY,
            "rests_on": ["first"],
            "evidence": [{"check": "requirement", "at_least": 0.5}],
        },
    }
    fields = {"author": [NASTY, "a, b, c, d,"], "title": NASTY + "}", "url": NASTY, "type": NASTY}
    return argue(
        claims,
        simulated({NASTY: 0.9, "*": 0.5, "[": 0.4}, items=60),
        title=NASTY,
        use={"purpose": NASTY},
        references={NASTY: fields, "plain": NASTY, "PLAIN": "Another"},
    )


def memo_of(audit):
    return docx.Document(io.BytesIO(render(audit, ["docx"])["memo.docx"]))


def words_in(memo):
    return "\n".join("".join(p.xpath(".//w:t/text()")) for p in memo.element.xpath("//w:p"))


def compiled(audit, folder):
    if not (shutil.which("pdflatex") and shutil.which("bibtex")):
        pytest.skip("LaTeX is not installed")
    audit.write(folder / "report", to="tex")
    (folder / "paper.tex").write_text(PAPER)
    (folder / "secret.tex").write_text(r"\errmessage{It ran}")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper"]
    for command in (latex, ["bibtex", "paper"], latex):
        done = subprocess.run(command, cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    return (folder / "paper.log").read_text(errors="replace")


def held_by(record):
    """Every number in a record: as a report would show it, and as its sentences have it."""
    if isinstance(record, dict | list):
        parts = [*record, *record.values()] if isinstance(record, dict) else record
        return set().union(*map(held_by, parts))
    if isinstance(record, str):
        return set(NUMBER.findall(record))
    if type(record) in (int, float):
        return {figure(record, unit) for unit in ("points", "share", "number")}
    return set()


def texts_of(blocks):
    for block in linear.unfolded(blocks):
        match block:
            case Paragraph():
                yield block.text
            case Listing():
                yield from block.entries
            case Facts():
                yield from (text for fact in block.entries for text in fact.lines)
            case Ruling():
                yield from (reason.text for reason in block.reasons)
            case TableBlock() if block.role != "checklist":
                yield from (cell for row in linear.cells(block) for cell in row)


@pytest.mark.parametrize("name", RECORDS)
def test_every_figure_is_in_the_record(name):
    audit = read(RECORDS[name])
    document = compose(audit)
    # The margin is also shown as a share, and 95% is the level of every interval.
    held = held_by(json.loads(document.record)) | {"95%", f"{100 * audit.margin:g}%"}
    held |= {"2511.04703", "2507.02825", "2107.03374"}  # the works' numbers at arXiv
    held |= {"73%"}  # what a strength of 1 means
    page = (*linear.opening(document), *linear.detail(document))
    blocks = (*document.memo.front, *document.memo.appendices, *document.paper.blocks, *page)
    said = [*map(plain, texts_of(blocks)), *(macro.text for macro in document.paper.macros)]
    shown = set(NUMBER.findall("\n".join(said)))
    assert len(shown) > 20
    assert shown - held == set()


def test_the_writers_add_no_figure_of_their_own():
    audit = read(RECORDS["small-models"])
    held = held_by(json.loads(audit.model_dump_json())) | {"95%"}
    tex = render(audit, ["tex"])["validity.tex"].decode().partition("\\emergencystretch")[2]
    tex = re.sub(r"\\(begin\{tabular\}|includegraphics).*", "", tex)
    tex = tex.replace(r"\ensuremath{-}", "-").replace(r"\%", "%")
    for text in (tex, words_in(memo_of(audit))):
        assert {"74.5", "68.4", "79.9"} <= set(NUMBER.findall(text)) <= held


@pytest.mark.parametrize("name", RECORDS)
def test_a_committed_report_compiles(name, tmp_path):
    log = compiled(read(RECORDS[name]), tmp_path)
    assert "Float too large" not in log
    assert "Reference `" not in log


def test_users_text_stays_text_in_latex_and_bibtex(tmp_path):
    compiled(nasty(), tmp_path)
    for name in ("validity.tex", "references.bib"):
        written = (tmp_path / "report" / name).read_text("utf-8")
        assert r"\textbackslash{}input\textbraceleft{}secret" in written
        assert not re.search(r"\\input|[\x00-\x08\x1b]|\^\^", written)


@given(st.text(st.characters(max_codepoint=0x17F), max_size=30))
def test_escaped_text_has_balanced_braces_and_no_bare_special(text):
    written = Escaper(Typesetter(()))(text)
    assert written.count("{") == written.count("}")
    assert not re.search(r"(?<!\\)[%$&#_~^]", written)


def test_a_macro_follows_a_new_audit(tmp_path):
    claims = {"recorded": {"stage": "score", "evidence": [{"check": "completeness"}]}}
    for rate in (0.8, 0.5):
        audit = argue(claims, simulated({"gpt_4 (new)": rate}))
        audit.write(tmp_path, to="tex")
        score = figure(audit.scores[0].estimate, "points")
        macros = (tmp_path / "validity-macros.tex").read_text()
        assert f"validity:score/gpt-4-new/estimate\\endcsname{{{score}}}" in macros


def test_the_paper_owns_up_to_a_flaw_that_a_reply_admits():
    [limits] = (b for b in compose(nasty()).paper.blocks if isinstance(b, Listing))
    assert any("Ten keys are wrong. Reply: True" in plain(text) for text in limits.entries)


def test_the_paper_denies_no_evidence_that_the_audit_holds():
    paper = compose(read(RECORDS["swe-bench-procurement"])).paper
    [denial] = (t for t in map(plain, texts_of(paper.blocks)) if t.startswith("We did not examine"))
    assert "security" in denial
    assert not re.search("cost|real work|weighing", denial)


def test_the_memo_has_real_styles_repeating_headers_and_described_pictures():
    memo = memo_of(nasty())
    headings = [p.text for p in memo.paragraphs if p.style.name == "Heading 1"]
    assert headings[:2] == ["Recommendation", "What would change it"]
    assert "Signatures" in headings
    tables = [table for table in memo.tables if table.style.name == "Results"]
    assert tables
    assert all(table.rows[0]._tr.xpath("w:trPr/w:tblHeader") for table in tables)
    assert len(memo.element.xpath("//wp:docPr[string-length(@descr) > 10]")) == 2
    assert "\\input{secret} 100% $5 a_b #1 & ~x ^^5c {{ \\x07 \\x1b[0m 김민수" in words_in(memo)


def test_the_memo_asks_each_vendor_its_own_question():
    claims = {"all": {"stage": "score", "evidence": [{"check": "requirement", "at_least": 0.7}]}}
    memo = memo_of(argue(claims, simulated({"good": 0.9, "poor": 0.4})))
    asked = next(table for table in memo.tables if table.cell(0, 0).text == "To")
    assert [row.cells[0].text for row in asked.rows if "requirement" in row.cells[1].text] == [
        "poor"
    ]
    assert re.search(r"good\n.*\n.*\nyes \(.*\npoor\n.*\n.*\nno \(", words_in(memo))


def test_an_edited_memo_is_never_overwritten(tmp_path):
    audit = pages.korean()
    for _ in range(2):
        audit.write(tmp_path, to="docx")
    edited = docx.Document(tmp_path / "memo.docx")
    edited.add_paragraph("The committee adds this.")
    edited.save(tmp_path / "memo.docx")
    kept = (tmp_path / "memo.docx").read_bytes()
    assert "memo.docx" in refusal(audit.write, tmp_path, to="docx")
    nasty().write(tmp_path, to="json")
    assert (tmp_path / "memo.docx").read_bytes() == kept


def test_a_record_of_0_2_0_gives_every_format_and_keeps_its_fingerprint(tmp_path):
    assert main(["render", str(OLD), "--out", str(tmp_path), "--to", ",".join(FORMATS)]) == 0
    assert all((tmp_path / at).exists() for format in FORMATS.values() for at in format.places)
    assert (tmp_path / "audit.json").read_bytes() == OLD.read_bytes()
    fingerprint = hashlib.sha256(OLD.read_bytes()).hexdigest()
    assert fingerprint in words_in(docx.Document(tmp_path / "memo.docx"))


def test_a_plan_with_no_data_gives_every_format():
    claims = {
        "buy": {
            "stage": "decision",
            "says": "Buy the best.",
            "rule": "best",
            "evidence": [{"check": "requirement", "at_least": 0.5}],
        }
    }
    audit = validity.audit({"format": 1, "title": "A plan", "claims": claims})
    assert {"memo.docx", "validity.tex", "checklists.md"} <= set(render(audit, FORMATS))
    assert "Agree on these rules" in words_in(memo_of(audit))

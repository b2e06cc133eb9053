import re
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import typst

import validity
from tests.report import pages
from tests.reviewing import argument, audit, lay_out, results, run
from validity.report import render
from validity.report.compose.argument import graph as graph_of
from validity.report.formats import GENERATOR
from validity.report.writers import pictures


def pdf(audit):
    return render(audit, ["pdf"])["report.pdf"]


def words_in(content, *options):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext")
    command = ["pdftotext", *options, "-", "-"]
    done = subprocess.run(command, input=content, capture_output=True, check=True)
    return " ".join(done.stdout.decode().split())


@pytest.fixture
def pip_alone(monkeypatch, tmp_path):
    """A machine with no fonts."""
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    monkeypatch.chdir(tmp_path)


def test_with_no_fonts_installed_it_has_pages_contents_graph_and_charts(pip_alone):
    content = pdf(validity.audit(argument(), data={"main": results()}))
    assert content.startswith(b"%PDF")
    assert GENERATOR.encode() in content
    words = words_in(content)
    for part in ("Contents", "Page 2 of", "Is the record fair?", "needed: at least", "Limitations"):
        assert part in words


def test_users_text_stays_text():
    name = '#panic("x") $a$ *b* <c> @d ]\\'
    written = argument(name) | {"title": '#read("/x") // = a'}
    frame = results((name, "B"), wrong="#pagebreak() \x1b[0m \ue000")
    words = words_in(pdf(validity.audit(written, data={"main": frame})))
    for text in (name, written["title"], "#pagebreak() \\x1b[0m \\ue000"):
        assert text in words


def test_a_character_without_a_font_is_an_error_that_a_font_folder_mends(capsys, pip_alone):
    lay_out(argument() | {"title": "Tifinagh ⵣ"})
    status, said = run(capsys, "audit", "claims/pilot.yaml", "--to", "md,pdf")
    assert status == 2
    assert all(part in said for part in ("U+2D63", "--font-dir", "fonts-noto"))
    assert not Path("reports").exists()
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
    if font is None:
        pytest.skip("DejaVu Sans, which has that character, is not installed")
    audit("--to", "md,pdf", "--font-dir", str(font.parent))
    status, said = run(capsys, "audit", "claims/pilot.yaml", "--to", "md")
    assert "Removed, as out of date" in said
    assert [path.name for path in Path("reports/pilot").iterdir()] == ["report.md"]


def test_korean():
    if not any("Nanum" in name or "CJK" in name for name in typst.Fonts().families()):
        pytest.skip("no Korean font is installed")
    written = argument("한빛") | {"title": "모의 자료 감사"}
    words = words_in(pdf(validity.audit(written, data={"main": results(("한빛", "누리"))})))
    assert "모의 자료 감사" in words
    assert "한빛 leads 누리" in words


def test_long_names_and_many_claims_stay_within_the_page():
    names = [f"{'x' * 90}{number}" for number in range(3)]
    written = argument(names[0])
    for number in range(40):
        written["claims"][f"c{number}"] = {"stage": "score", "says": f"Claim {number}."}
    content = pdf(validity.audit(written, data={"main": results(names, wrong="y" * 500)}))
    rights = re.findall(r'xMax="([\d.]+)"', words_in(content, "-bbox"))
    assert max(map(float, rights)) < 595.3 - 60  # A4, less its margin


@pytest.mark.parametrize(("claims", "arrows"), [(8, True), (70, False)])
def test_a_graph_keeps_its_words_large_enough_to_read(claims, arrows):
    graph = graph_of(pages.crowded(systems=claims, items=20, claims=claims))
    for sheet in pictures.sheets(graph):
        width = int(re.search(r'width="(\d+)"', sheet.svg)[1])
        assert 13 * sheet.width / width >= 6.5
        assert ("Rests on 1" not in sheet.svg) is arrows


def test_a_graph_that_its_arrows_make_too_wide_goes_without_them():
    graph = graph_of(pages.crowded(systems=60, items=20, claims=60))
    nodes = [
        replace(node, rests_on=tuple(lower.id for lower in graph.nodes[max(at - 20, 0) : at : 10]))
        for at, node in enumerate(graph.nodes)
    ]
    for sheet in pictures.sheets(replace(graph, nodes=tuple(nodes))):
        assert 13 * sheet.width / int(re.search(r'width="(\d+)"', sheet.svg)[1]) >= 6.5

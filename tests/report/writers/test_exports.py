import csv
import io
import re
from xml.etree import ElementTree

import pytest

import validity
from tests.reviewing import argument, results
from validity.report import render


@pytest.fixture(scope="module")
def record():
    written = argument("=1+1")
    for name in ("../Up/<a>", "../up/<a>", "긴" * 200):
        written["claims"][name] = written["claims"]["leads"]
    frame = results(("=1+1", "<b>&한"), wrong="@SUM(A1)")
    return validity.audit(written, data={"main": frame})


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_formulas_stay_text_and_figures_keep_their_digits(record):
    files = render(record, ["csv"])
    scores = rows_of(files["tables/scores.csv"])
    assert [row["system"] for row in scores] == ["'=1+1", "<b>&한"]
    assert [float(row["low"]) for row in scores] == [score.low for score in record.scores]
    cells = [c for content in files.values() for row in rows_of(content) for c in row.values()]
    assert "'@SUM(A1)" in cells
    assert not any(re.match(r"[=+@]|-\D", cell) for cell in cells)


def test_names_stay_within_their_folder_and_apart(record):
    files = render(record, ["svg", "csv"])
    assert all(re.fullmatch(r"(figures|tables)/\w[\w.-]*", name) for name in files)
    assert max(len(name.encode()) for name in files) < 200
    assert len({name.casefold() for name in files}) == len(files)
    for folder in ("figures", "tables"):
        listed = [f"{folder}/{row['file']}" for row in rows_of(files[f"{folder}/index.csv"])]
        assert [*listed, f"{folder}/index.csv"] == [n for n in files if n.startswith(folder)]


def test_every_figure_stands_alone(record):
    drawn = {name: svg for name, svg in render(record, ["svg"]).items() if name.endswith(".svg")}
    assert {ElementTree.fromstring(svg).tag for svg in drawn.values()} == {
        "{http://www.w3.org/2000/svg}svg"
    }
    assert "<b>&한" in "".join(ElementTree.fromstring(drawn["figures/scores.main.svg"]).itertext())

"""Input past a limit is refused, and a sparse design audited, under a cap on memory and time."""

import gzip
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from tests.support import refusal, scope_of, simulated
from validity.data.tables import csv_cells, formats

pytest.importorskip("resource")

CAPPED = """
import os, resource, sys
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from validity.cli import main
print([main(["audit", name, "--to", "json"]) for name in sys.argv[1:]])
"""


def test_under_a_cap(tmp_path):
    levels = "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n},' * 9}]\n" for n in range(12))
    (tmp_path / "aliases.yaml").write_text(f"l0: &l0 [x]\n{levels}")
    for name, systems, items in (("systems", 2001, 2001), ("cells", 1500, 150_000)):
        table = pd.DataFrame({"item": range(items), "score": 1})
        table.assign(system=table["item"] % systems).to_csv(tmp_path / f"{name}.csv", index=False)
    original = simulated({"A": 0.8, "B": 0.5, "C": 0.3}, items=20_000)
    pd.concat([original, original.assign(variant=original["item"])]).to_csv(
        tmp_path / "sparse.csv", index=False
    )
    command = [
        sys.executable,
        "-c",
        CAPPED,
        "aliases.yaml",
        "systems.csv",
        "cells.csv",
        "sparse.csv",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[2, 2, 2, 0]"
    assert done.stderr.count("past the limit") == 3


def test_rows_and_unpacked_sizes(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_cells, "MOST_ROWS", 100)
    monkeypatch.setattr(formats, "MOST_UNPACKED", 1000)
    simulated().to_csv(tmp_path / "r.csv")
    assert "rows. Split it." in refusal(scope_of, tmp_path / "r.csv")
    (tmp_path / "r.jsonl.gz").write_bytes(gzip.compress(b'{"score": 1}\n' * 100))
    with zipfile.ZipFile(tmp_path / "r.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2000)
    for name in ("r.jsonl.gz", "r.xlsx"):
        assert "unpacks to over 1,000 bytes" in refusal(scope_of, tmp_path / name)

"""A machine for which pygraphviz has no wheel."""

import subprocess
import sys
from pathlib import Path

from tests.reviewing import lay_out

WITHOUT = """
import sys
sys.modules["pygraphviz"] = None
from validity.cli import main
sys.exit(main())
"""


def test_the_claims_are_listed_in_every_format(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lay_out()
    flags = ["audit", "claims/pilot.yaml", "--to", "html,md,json,pdf,svg,csv"]
    subprocess.run([sys.executable, "-c", WITHOUT, *flags], check=True)
    for name in ("report.html", "report.md"):
        page = Path("reports/pilot", name).read_text("utf-8")
        listing = page.partition("because pygraphviz is not installed")[2]
        assert "Adopt the first system." in listing.partition("Every assumption holds")[0]
    assert Path("reports/pilot/report.pdf").stat().st_size
    assert not Path("reports/pilot/figures/claims.svg").exists()

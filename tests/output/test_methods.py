"""An audit as files, frames and charts, from Python."""

from xml.etree import ElementTree

import pytest

import validity
from tests.support import refusal, simulated
from validity.cli import main
from validity.report.formats import UNSEALED, Format, sealed


@pytest.fixture(scope="module")
def audit():
    return validity.audit(simulated())


def test_write_gives_the_files_that_render_does(audit, tmp_path):
    paths = audit.write(tmp_path / "ours", to=["json", "Markdown", "html"])
    assert [path.name for path in paths] == ["audit.json", "report.md", "report.html"]
    assert main(["render", str(paths[0]), "--out", str(tmp_path / "theirs")]) == 0
    assert all(p.read_bytes() == (tmp_path / "theirs" / p.name).read_bytes() for p in paths)


def test_write_leaves_a_users_file_alone(audit, tmp_path):
    (tmp_path / "report.md").write_text("Mine.")
    assert "would be overwritten" in refusal(audit.write, tmp_path)
    assert (tmp_path / "report.md").read_text() == "Mine."
    assert "Did you mean `html`?" in refusal(audit.write, tmp_path, "htm")


def test_a_sealed_file_is_ours_until_it_is_edited():
    ours, format = sealed(f"% {UNSEALED}\nText.\n".encode()), Format("a.tex", "tex")
    assert format.made(ours) and not format.made(ours + b"More.\n") and not format.made(b"Text.")


def test_frames_hold_the_record(audit):
    assert audit.frame("scores")["estimate"].tolist() == [s.estimate for s in audit.scores]
    claims = audit.frame("claims").set_index("id")
    assert claims["verdict"].to_dict() == {claim.id: claim.verdict for claim in audit.claims}
    finding = audit.claim("leader").findings[0]
    row = audit.frame("findings").set_index("id").loc[finding.id]
    assert (row["claim"], row["low"]) == ("leader", finding.low)
    leads = finding.frame("leads")
    assert leads["lead"].tolist() == [finding.estimate]
    assert leads.attrs["units"]["lead"] == "points" and leads.attrs["omitted"] == 0
    assert "Did you mean `scores`?" in refusal(audit.frame, "score")
    assert "`leads`" in refusal(finding.frame, "nothing")


def test_charts_are_svg(audit):
    finding = audit.claim("leader").findings[0]
    charts = [audit.svg(), audit.svg("scores"), finding.svg(), finding.svg("interval")]
    assert len(set(charts)) == 4 and finding.svg("leads") == finding.svg(0) == charts[2]
    assert all(ElementTree.fromstring(chart).tag.endswith("svg") for chart in charts)
    assert "This has no chart." in refusal(audit.claim("measures").findings[-1].svg)

import subprocess
import sys

from tests.support import simulated

AUDIT = """
import sys, validity
audit = validity.audit(sys.argv[1])
assert "comparison" in {finding.check for claim in audit.claims for finding in claim.findings}
print(*{"scipy.stats", "statsmodels"} & set(sys.modules))
"""


def test_an_audit_of_bare_scores_imports_neither_statsmodels_nor_scipy_stats(tmp_path):
    simulated({"A": 0.8, "B": 0.5, "C": 0.3}, 40, 1, 0).to_csv(tmp_path / "r.csv", index=False)
    ran = subprocess.run(
        [sys.executable, "-c", AUDIT, tmp_path / "r.csv"], capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout.strip()) == (0, ""), ran.stderr

"""Rewrites what is generated: docs/checks.md, the measured widths, the schema and the reports.

Run from the root of the checkout: python docs/build.py
The reports of the case studies need their public data in ../shared/data.
"""

import subprocess
import sys
from pathlib import Path

from validity.argument.threats import THREATS
from validity.checks.registry import built_in
from validity.cli import main
from validity.engine.glossary import check_page
from validity.engine.schema import SCHEMA_FILE, schema_text
from validity.record import STAGES, STAKES

PUBLIC_DATA = Path("../shared/data")
EXAMPLES = ["small-models", "agent-abilities"]
CASES = ["terminal-bench", "alpacaeval", "hanna", "truthfulqa-languages", "swe-bench-procurement"]
CASES += ["llmfao", "nq301", "openllm-math"]
INTRODUCTION = """\
<!-- Generated from the checks by docs/build.py. -->
# Threats and checks

`validity explain NAME` prints the same for one check or threat. [Accuracy](accuracy.md) gives how
often each check is wrong. Every threshold is a convention, not a law: set another with `threshold`
or `use.margin`, and the report shows a looser one as a reservation.

## Threats

A claim owes an answer to the threats of its own stage and of those that it presupposes. Higher
stakes add to the columns on their left.
"""


def checks_page() -> str:
    lines = [INTRODUCTION, "| Stage | Low | Medium | High |", "|---|---|---|---|"]
    for stage in STAGES:
        cells = [
            ", ".join(f"`{t.name}`" for t in THREATS.values() if t.owed_from.get(stage) == stakes)
            for stakes in STAKES
        ]
        lines.append(f"| {stage} | {' | '.join(cells)} |")
    lines += ["", "| Threat | The assumption at risk | Checks |", "|---|---|---|"]
    for threat in THREATS.values():
        names = [
            check.name
            for check in built_in().values()
            if threat.name in check.answers or (threat.name == "decision-rule" and check.decides)
        ]
        links = ", ".join(f"[{name}](#{name})" for name in names)
        lines.append(
            f"| `{threat.name}` | {threat.assumes} | {links or '`requirement` with `answers`'} |"
        )
    for stage in STAGES:
        lines += ["", f"## {stage.capitalize()} checks"]
        for check in (check for check in built_in().values() if check.stage == stage):
            page = check_page(check)
            options = {term: text for term, text in page.entries.items() if term.startswith("`")}
            lines += ["", f"### {check.name}", "", page.text, ""]
            lines += [
                f"- **{term}:** {text}"
                for term, text in page.entries.items()
                if term not in options
            ]
            if options:
                lines += ["", "| Option | Meaning |", "|---|---|"]
                lines += [
                    f"| {term} | {text.replace('|', chr(92) + '|')} |"
                    for term, text in options.items()
                ]
    return "\n".join(lines) + "\n"


def reports() -> dict[str, tuple[Path, str | None]]:
    """By the name of each report: its argument, and any stakes in place of the argument's own."""
    paths = [Path("claims", f"{name}.yaml") for name in EXAMPLES]
    paths += [Path("claims/cases", f"{name}.yaml") for name in CASES]
    found = {path.stem: (path, None) for path in paths}
    return found | {"swe-bench-procurement-low": (found["swe-bench-procurement"][0], "low")}


if __name__ == "__main__":
    Path("docs/checks.md").write_text(checks_page(), encoding="utf-8")
    Path("claims", SCHEMA_FILE).write_text(schema_text(), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "tests.benchmarks.widths", "--page"], check=True)
    for name, (argument, stakes) in reports().items():
        flags = ["--out", f"reports/{name}", *(["--stakes", stakes] if stakes else [])]
        if argument.parent.name == "cases":
            if not PUBLIC_DATA.is_dir():
                continue
            flags += ["--data-dir", str(PUBLIC_DATA), "--no-responses"]
        if status := main(["audit", str(argument), *flags]):
            sys.exit(status)

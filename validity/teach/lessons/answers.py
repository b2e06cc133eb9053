"""The teacher's notes, with figures from auditing the student's own data."""

from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import pandas as pd

from validity.engine.api import audit, check
from validity.files import write_files
from validity.problems import counted
from validity.record import Audit, Verdict, figure
from validity.stats.effects import ALPHA
from validity.teach.lessons import mystery
from validity.teach.lessons.handout import ARGUMENT, Handout, text, with_change
from validity.teach.simulate import DEFECTS

_SCORES = 6


def answers(handout: Handout) -> str:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_files({folder / path: content for path, content in handout.workspace().items()})
        parts = _revealed(handout, folder) if handout.hides_a_defect else _notes(handout, folder)
    return "\n\n".join(parts)


def before_and_after(handout: Handout, folder: Path) -> tuple[Audit, Audit]:
    """Audit the workspace, make the change that the page shows, and audit it again."""
    argument = folder / ARGUMENT
    before, written = audit(argument), argument.read_text(encoding="utf-8")
    write_files({argument: with_change(written, handout.page)})
    return before, audit(argument)


def _notes(handout: Handout, folder: Path) -> list[str]:
    lesson = handout.lesson
    before, after = before_and_after(handout, folder)
    first = _findings(before)
    figures = _FIGURES[lesson.number](folder / "evidence") if lesson.number in _FIGURES else {}
    return [
        f"# Answers to lesson {lesson.number}, seed {handout.seed}",
        Template(text(f"{lesson.number}.answers.md")).substitute(figures).strip(),
        _standing("Before the change", before, lesson.claim),
        "\n".join(first),
        _standing("After the change", after, lesson.claim),
        "\n".join(line for line in _findings(after) if line not in first),
    ]


def _standing(heading: str, found: Audit, claim_id: str) -> str:
    claim, unit = found.claim(claim_id), found.data[0].unit
    scores = ", ".join(
        f"{score.system} {figure(score.estimate, unit)}"
        for score in found.scores[:_SCORES]
        if score.estimate is not None
    )
    return f'## {heading}: {claim.verdict}\n\n"{claim.says}" Scores: {scores}.'


def _findings(found: Audit) -> dict[str, Verdict]:
    """Each as a line of a list."""
    return {
        f"- `{f.check or f.kind}`, {f.verdict}: {f.summary}": f.verdict
        for claim in found.claims
        for f in claim.findings
    }


def _revealed(handout: Handout, folder: Path) -> list[str]:
    write_files({folder / ARGUMENT: mystery.whole_argument()})
    defect, found = DEFECTS[handout.defect], audit(folder / ARGUMENT)
    failing = [
        line for line, verdict in _findings(found).items() if verdict is not Verdict.SUPPORTED
    ]
    return [
        f"# The mystery of lesson {handout.lesson.number}, seed {handout.seed}",
        f"Planted: `{defect.name}`. {defect.told()} The check to watch is `{defect.check}`.",
        "What an argument with every check does not support:"
        if failing
        else "The audit missed it in these data.",
        "\n".join(failing),
        *([] if handout.mystery else [text(f"{handout.lesson.number}.answers.md").strip()]),
    ]


def _second_system(evidence: Path) -> dict[str, str]:
    found = check("requirement", evidence / "results.csv", system="B", at_least=0.5)
    return {"b": found.summary}


def _single_runs(evidence: Path) -> dict[str, str]:
    totals = pd.read_csv(evidence / "5-runs.csv").groupby(["system", "run"])["score"].mean()
    a, b = (totals[system].to_numpy() for system in "AB")
    ranges = (f"{100 * runs.min():.1f} to {100 * runs.max():.1f}" for runs in (a, b))
    return dict(zip("ab", ranges, strict=True)) | {"reversed": str((b > a[:, None]).sum())}


def _twins(evidence: Path) -> dict[str, str]:
    leads = check("comparison", evidence / "twins.csv", better="X", by="cell").tables["leads"]
    return {
        name: counted(
            sum(isinstance(p := row[column], float) and p < ALPHA for row in leads), "cell"
        )
        for name, column in (("plain", "p"), ("holm", "p (Holm)"))
    }


def _self_bias(evidence: Path) -> dict[str, str]:
    data = {"results": evidence / "results.csv", "items": evidence / "items.csv"}
    return {
        "judge": check("self-bias", data, role="judge").summary,
        "author": check("self-bias", data, role="author").summary,
        "diversity": check("diversity", data, by="author").summary,
    }


# For the questions that a page asks beside its audit.
_FIGURES = {1: _second_system, 4: _single_runs, 5: _twins, 6: _self_bias}

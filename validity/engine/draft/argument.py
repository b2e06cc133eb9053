"""An argument fitted to bare results. It never invents a construct, an attestation or a waiver."""

import re
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from validity.argument.document import parse_document
from validity.argument.threats import THREATS, owed
from validity.checks.core.assessment import Assessment
from validity.checks.registry import built_in
from validity.data.bare import load_bare, notes_on_tables
from validity.data.cells import among, names_of, used
from validity.data.dataset import ERRORED, Dataset
from validity.data.load import Frames
from validity.data.pasting import commas, flag, flow
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.sources import name_of
from validity.data.spec import DataSpec
from validity.data.statuses import is_outage
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.gaps import remedy_for
from validity.engine.audit.run import Run, run_audit
from validity.engine.schema import SCHEMA_FILE
from validity.problems import counted, listed, quoted
from validity.record import Audit, Stage, Stakes, Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Floats, Mask

# Checks of the generalization stage that bear on other claims than `scores`.
_CLAIMS_OF = {
    "headroom": ["measures"],
    "ranking": ["order"],
    "dependability": ["order"],
    "comparison": ["leader"],
    "reruns": ["scores", "order", "leader"],
}


def is_argument(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def audit_results(spec: DataSpec, run: Run, frames: Frames | None = None) -> Audit:
    """Audit the draft, without writing it."""
    base = run.data_dir or Path()
    run.progress("Reading the results")
    dataset, spec = load_bare(spec, base, frames)
    draft = Draft(dataset, spec, base, Assessor(progress=run.progress), run.stakes or "low")
    document = parse_document(draft.text())
    audit = run_audit(
        document, replace(run, frames={}, loaded={"main": dataset}, trials=draft.trials)
    )
    return draft.noted(audit)


@dataclass(frozen=True)
class Hint:
    """A key that the data suggest, which is for the user to set."""

    found: str
    key: str
    value: Any
    flags: str

    @property
    def advice(self) -> str:
        return f"To use it, add `{self.key}: {flow(self.value)}` to the data set (`{self.flags}`)."


@dataclass(frozen=True)
class Draft:
    dataset: Dataset
    spec: DataSpec  # as the user gave it, with the tables that were taken from beside the results
    base: Path
    trials: Assessor
    stakes: Stakes = "low"

    def text(self, data_dir: str | None = None) -> str:
        """`data_dir` leads from where the draft will lie to where its paths start."""
        scope = Scope.of(self.dataset)
        keys = self.spec.model_dump(mode="json", exclude_defaults=True)
        if len(keys.get("results", [])) == 1:
            keys["results"] = keys["results"][0]
        sources = [name_of(self.base / name) for name in self.spec.results or []]
        subject = (
            f"the results in {listed(dict.fromkeys(sources), 2)}" if sources else "these results"
        )
        title = f"What do {subject} show?"
        lines = [
            f"# yaml-language-server: $schema={SCHEMA_FILE}",
            "# A draft, fitted to the columns. Make its claims your own, then audit it.",
            "format: 1",
            f"title: {flow(title)}",
            "use:",
            f"  stakes: {self.stakes}  # low: research. medium: publication. high: procurement.",
            "# construct:",
            "#   name: the ability that the benchmark is meant to measure",
            "#   definition: One sentence on what it is, and what it is not.",
            "#   facets: [its, parts]  # and label each item with one, in a column `facet`",
            *([f"data_dir: {flow(data_dir)}"] if data_dir and data_dir != "." else []),
            "data:",
            "  main:" if keys else "  main: {}",
            *(f"    {key}: {flow(value)}" for key, value in keys.items()),
        ]
        for hint in self.hints():
            lines += [*_comment(hint.found, 4), f"    # {hint.key}: {flow(hint.value)}"]
        lines += ["    # sampling: How the items were chosen.", "claims:"]
        tried = [
            found for check in built_in().values() for found in self.trials.drafted(check, scope)
        ]
        for name, (stage, says) in _claims(scope).items():
            lines += [f"  {name}:", f"    stage: {stage}", f"    says: {flow(says)}"]
            lines += [] if stage == "score" else ["    rests_on: [recorded]"]
            lines += self._evidence(
                stage, [(written, t) for written, t in tried if name in _homes(t)]
            )
        lines += [
            "  # To argue for a choice, add a decision:",
            "  # adopt:",
            "  #   stage: decision",
            "  #   says: We should use this system.",
            f"  #   choose: {flow(scope.systems[scores_of(scope).order[0]])}",
            f"  #   rests_on: [measures, {'leader' if 'leader' in _claims(scope) else 'scores'}]",
            "  #   evidence:",
            "  #     - check: requirement  # the least that would do",
            f"  #       {'at_least' if scope.sign > 0 else 'at_most'}: YOUR_LIMIT",
        ]
        return "\n".join(lines) + "\n"

    def noted(self, audit: Audit) -> Audit:
        """An audit of this draft, with what its reader should know."""
        notes = [*audit.notes, *notes_on_tables(self.spec, self.base)]
        notes += [f"{hint.found} {hint.advice}" for hint in self.hints()]
        rows = Scope.of(self.dataset).rows
        seen = ~np.isnan(rows.matrix(np.zeros(len(rows))))
        if len(seen) > 1 and self.dataset.has("item") and seen.all(axis=0).mean() < 0.5:
            notes.insert(
                0,
                "Most items were not run by every system. If these are separate evaluations, "
                "audit each by itself.",
            )
        return audit.model_copy(update={"drafted": True, "notes": notes})

    def hints(self) -> list[Hint]:
        return self._own_failures()

    def _evidence(self, stage: Stage, tried: list[tuple[dict[str, Any], Assessment]]) -> list[str]:
        lines, answered = ["    evidence:"], set[str]()
        for written, trial in tried:
            if trial.verdict(self.stakes) is not Verdict.UNTESTED:
                answered.update(trial.check.answers)
                lines.append(f"      - check: {trial.check.name}  # {trial.check.question}")
                lines += [f"        {key}: {flow(value)}" for key, value in written.items()]
        for threat in owed(stage, "medium"):
            if threat not in answered and THREATS[threat].stage == stage:
                remedy = remedy_for(threat, Scope.of(self.dataset), self.trials)
                when = "" if threat in owed(stage, self.stakes) else " at medium stakes"
                lines += _comment(f"Gap{when}: {threat}. {remedy}", 6)
        return lines

    def _own_failures(self) -> list[Hint]:
        """A status with which a system can still earn a score is no fault of the harness."""
        scope = Scope.of(self.dataset)
        if scope.scale is None:
            return []
        rows = scope.rows
        status, merit = rows.labels("status"), scope.sign * (rows.score - scope.ends[0])
        earned = rows.failed & (merit > 0)
        # What a column of errors or finish reasons says is no judgement of the system.
        stated = ERRORED not in self.dataset.frame
        statuses = [
            name
            for name in names_of(used(status[earned]))
            if stated and not is_outage(name) and not _flatters(rows, among(status, [name]), merit)
        ]
        if not statuses:
            return []
        passing = rows.select(earned & among(status, statuses))
        found = (
            f"{counted(len(passing), 'row')} with the status {quoted(statuses)} still earned a "
            "score, so that may be the system's own failure and not an outage."
        )
        flags = " ".join(flag("own-failure", commas([name])) for name in statuses)
        return [Hint(found, "own_failures", [*self.spec.own_failures, *statuses], flags)]


def _flatters(rows: Rows, marked: Mask, merit: Floats) -> bool:
    """Whether a system does clearly better on these rows than on those that went well."""
    scored = ~np.isnan(merit)
    for system in np.unique(rows.system[marked & scored]):
        own = scored & (rows.system == system)
        failed, sound = merit[own & marked], merit[own & ~rows.failed]
        if not len(sound):
            return True
        error = merit[own].std() * np.sqrt(1 / len(failed) + 1 / len(sound))
        if failed.mean() - sound.mean() > 2.5 * error:
            return True
    return False


def _claims(scope: Scope) -> dict[str, tuple[Stage, str]]:
    claims: dict[str, tuple[Stage, str]] = {
        "recorded": ("score", "The scores are a fair record of what each system did."),
        "measures": (
            "construct",
            "The scores measure the ability that the benchmark is named for.",
        ),
        "scores": (
            "generalization",
            "Each score would be much the same on other items like these.",
        ),
    }
    if len(scope.systems) > 1:
        # Prose is Markdown.
        leader = re.sub(r"([\\`*_\[\]<])", r"\\\1", scope.systems[scores_of(scope).order[0]])
        leader = re.sub(r"(?<=[^\W_])\\_(?=[^\W_])", "_", leader)
        claims["order"] = (
            "generalization",
            "The broad order of the systems would hold on other items like these, close ranks "
            "aside.",
        )
        claims["leader"] = (
            "generalization",
            f"{leader} is the best of these systems on items like these.",
        )
    return claims


def _homes(trial: Assessment) -> list[str]:
    stages = {"score": ["recorded"], "generalization": _CLAIMS_OF.get(trial.check.name, ["scores"])}
    return stages.get(trial.check.stage, ["measures"])


def _comment(text: str, indent: int) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    start = f"{' ' * indent}# "
    return textwrap.wrap(printable, 100, initial_indent=start, subsequent_indent=f"{start}  ")

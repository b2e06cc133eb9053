"""Feedback on a class's hand-ins: what the audit can tell of each, which is not its prose."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any

from validity.argument.document import Document, parse_document, read_document
from validity.argument.model import LOOSENS
from validity.engine.audit.auditor import Auditor
from validity.engine.audit.progress import Progress
from validity.engine.audit.reading import Run
from validity.files import confinement
from validity.problems import InputError, counted
from validity.record import Audit, Finding, Verdict
from validity.report.writers.folder import as_csv
from validity.teach.hand_ins import HandIn, entries, opened
from validity.teach.lessons import ARGUMENT, Handout
from validity.teach.lessons.handout import with_change
from validity.teach.simulate import DEFECTS

THE_PROSE = (
    "The prose is the teacher's to judge: whether each claim says what its checks test, and "
    "whether its warrants, reasons and rebuttals are sound."
)
_THEIRS = "theirs.yaml"


@dataclass(frozen=True)
class Mark:
    """A row of the sheet."""

    student: str
    lesson: str = ""
    seed: str = ""
    claims: str = ""
    supported: str = ""
    defects_found: str = ""
    defects_missed: str = ""
    threats_open: str = ""
    overreach: str = ""
    won_by_waiver: str = ""
    won_by_threshold: str = ""
    attested: str = ""
    rebuttals: str = ""
    data_altered: str = ""
    feedback: str = ""
    error: str = ""


_SAID = {
    "defects_found": "Your checks expose",
    "defects_missed": "The data hold a defect that you do not test for",
    "threats_open": "Threats left open",
    "overreach": "Claims that go beyond the evidence",
    "won_by_waiver": "Supported only by a waiver, or by accepting a failed check",
    "won_by_threshold": "Supported only by a looser threshold, margin or stakes than were set",
    "attested": "Taken on testimony",
    "rebuttals": "Your rebuttals",
    "data_altered": "Not as they were handed out",
}


def marks_for(folder: Path, progress: Progress) -> list[Mark]:
    marks = []
    for entry in entries(folder):
        student = entry.absolute().name if entry.is_dir() else entry.stem
        progress(f"Marking {student}")
        try:
            with opened(entry) as hand_in, confinement(hand_in.root):
                marks.append(_marked(student, hand_in))
        except InputError as error:
            found = (replace(p, file=p.file and Path(p.file).name) for p in error.problems[:3])
            marks.append(Mark(student, error=" ".join(map(str, found))))
        except Exception as error:  # whatever one student sent, the others are marked
            marks.append(Mark(student, error=f"It cannot be read ({type(error).__name__})."))
    return marks


def marks_sheet(marks: Iterable[Mark]) -> bytes:
    return as_csv([[field.name for field in fields(Mark)], *map(astuple, marks)])


def _marked(student: str, hand_in: HandIn) -> Mark:
    handout, auditor = hand_in.handout, Auditor()
    audit = auditor.audit(read_document(hand_in.argument), Run())
    set_as = (
        parse_document(with_change(handout.arguments()[ARGUMENT], handout.page)).content
        if handout
        else {}
    )

    def lost_without(strip: Callable[[dict[str, Any]], dict[str, Any]]) -> str:
        """The claims whose support goes, once the argument is stripped of some ease."""
        if (stricter := strip(audit.argument)) == audit.argument:
            return ""
        again = auditor.audit(Document(stricter, str(hand_in.argument)), Run())
        return _list(c.id for c in audit.claims if _holds(audit, c.id) and not _holds(again, c.id))

    own = [finding for claim in audit.claims for finding in claim.findings]
    rebutting = _rebutting(hand_in.argument.with_name(_THEIRS))
    exposed = _exposed([*own, *(f for f in rebutting if f.rebuttal)])
    gaps = (gap for claim in audit.claims for gap in claim.standings[audit.stakes].gaps)
    mark = Mark(
        student,
        lesson=f"{handout.lesson.number}{' mystery' * handout.mystery}" if handout else "",
        seed=str(handout.seed) if handout else "",
        claims=str(len(audit.claims)),
        supported=str(sum(_holds(audit, claim.id) for claim in audit.claims)),
        defects_found=_list(_found(handout, exposed)),
        defects_missed=_list(_missed(handout, exposed, audit)),
        threats_open=_list(audit.threats.get(gap, gap) for gap in gaps),
        overreach=_list(f"{c.id} ({c.verdict})" for c in audit.claims if not _holds(audit, c.id)),
        won_by_waiver=lost_without(_unwaived),
        won_by_threshold=lost_without(lambda argument: _as_set(argument, set_as))
        if handout
        else "",
        attested=_list(f.assumes for f in own if f.attested),
        rebuttals=_rebuttals([*own, *rebutting]),
        data_altered=_list(hand_in.altered),
    )
    said = (
        f"{words}: {text.rstrip('.')}."
        for key, words in _SAID.items()
        if (text := getattr(mark, key))
    )
    tally = f"{mark.supported} of {counted(len(audit.claims), 'claim')} supported."
    return replace(mark, feedback=" ".join([tally, *said, THE_PROSE]))


def _holds(audit: Audit, claim: str) -> bool:
    return audit.claim(claim).verdict is Verdict.SUPPORTED


def _list(names: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(names))


def _rebutting(theirs: Path) -> list[Finding]:
    """The rebuttals, and their evidence, that the student added to the other side's argument."""
    if not theirs.exists():
        return []
    findings = (
        f for claim in Auditor().audit(read_document(theirs), Run()).claims for f in claim.findings
    )
    return [finding for finding in findings if finding.kind == "rebuttal" or finding.rebuttal]


def _exposed(findings: Iterable[Finding]) -> list[str]:
    return [f.check for f in findings if f.check and f.verdict is Verdict.REFUTED]


def _found(handout: Handout | None, exposed: list[str]) -> Iterator[str]:
    planted = DEFECTS[handout.defect] if handout and handout.hides_a_defect else None
    for check in exposed:
        yield f"{planted.name} ({check})" if planted and planted.check == check else check


def _missed(handout: Handout | None, exposed: list[str], audit: Audit) -> Iterator[str]:
    planted = DEFECTS[handout.defect] if handout and handout.hides_a_defect else None
    if planted and planted.check not in exposed:
        yield f"{planted.name} ({planted.check})"
    uncited = _exposed(audit.uncited)
    yield from (check for check in uncited if check not in (*exposed, planted and planted.check))


def _rebuttals(findings: list[Finding]) -> str:
    raised = [finding for finding in findings if finding.kind == "rebuttal"]
    tested = {finding.rebuttal for finding in findings if finding.check}
    borne_out = sum(finding.verdict is Verdict.REFUTED for finding in raised)
    checked = sum(finding.id in tested for finding in raised)
    return f"{len(raised)} raised, {checked} tested by a check, {borne_out} borne out" * bool(
        raised
    )


def _with_entries(argument: dict[str, Any], edit: Callable[[str, Any], Any]) -> dict[str, Any]:
    def edited(name: str, claim: dict[str, Any]) -> dict[str, Any]:
        kept = [new for entry in claim.get("evidence", []) if (new := edit(name, entry))]
        return claim | {"evidence": kept} if "evidence" in claim else claim

    return argument | {"claims": {name: edited(name, c) for name, c in argument["claims"].items()}}


def _unwaived(argument: dict[str, Any]) -> dict[str, Any]:
    def strict(_: str, entry: dict[str, Any]) -> dict[str, Any] | None:
        return None if "waived" in entry else {k: v for k, v in entry.items() if k != "accepted"}

    return _with_entries(argument, strict)


def _as_set(argument: dict[str, Any], set_as: dict[str, Any]) -> dict[str, Any]:
    """With the lesson's own stakes, margin and limits, and no `threshold` of the student's."""

    def strict(claim: str, entry: dict[str, Any]) -> dict[str, Any]:
        models = set_as.get("claims", {}).get(claim, {}).get("evidence", [])
        model: dict[str, Any] = next(
            (m for m in models if m.get("check") == entry.get("check")), {}
        )
        entries = argument["claims"][claim]["evidence"]
        if _subject(entry) != _subject(model) and _subject(model) in map(_subject, entries):
            model = {}  # an entry of the student's own, beside the one that was set
        eased = ("threshold", *["min_items", "no_worse_by"] * bool(model))
        limits = {key: model[key] for key in LOOSENS if key in model and key in entry}
        return {key: value for key, value in entry.items() if key not in eased} | limits

    use = {key: value for key, value in argument["use"].items() if key != "margin"}
    use |= {key: value for key, value in set_as.get("use", {}).items() if key != "purpose"}
    return _with_entries(argument, strict) | {"use": use}


def _subject(entry: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(entry.get(key) for key in ("check", "system", "metric", "statistic"))

"""What each check, threat, stage and verdict means, read from the checks themselves."""

from dataclasses import dataclass, field

from validity.argument.model import MARGINS
from validity.argument.threats import MEASURED_ONLY, STAGE_SAYS, THREATS, Threat, presupposed
from validity.checks.core.check import AnyCheck
from validity.checks.registry import check_names, find_check
from validity.problems import InputError, Problem, listed, quoted, suggest
from validity.record import MISREADING, STAKES, Stage, Verdict, figure

_VERDICTS = {
    Verdict.SUPPORTED: "The whole 95% interval is on the good side of the threshold. A claim is "
    "supported only if all its findings are, and so is every claim that it rests on.",
    Verdict.INCONCLUSIVE: "The interval straddles the threshold, testimony has lapsed, or an "
    "objection is open. It is no evidence that all is well.",
    Verdict.UNTESTED: "The evidence is absent: the data cannot answer, or a threat that the claim "
    "owes an answer to has none (a gap).",
    Verdict.REFUTED: "The whole interval is on the bad side of the threshold. An assumption fails, "
    "so the claim is unwarranted. It is not shown to be false.",
    Verdict.BLOCKED: "The claim's own evidence holds, but it rests on a claim that is not "
    "supported.",
}
_TERMS = {
    "stakes": "How much hangs on the score. Low is a research comparison, medium a publication or "
    "a reversible choice, and high a procurement or deployment. Higher stakes tighten the "
    "thresholds and add threats.",
    "margin": "The largest error that a use can bear, as a share of the scale: by default "
    f"{listed(f'{margin:g} at {stakes}' for stakes, margin in MARGINS.items())} stakes.",
    "gap": "A threat that a claim owes an answer to, and that neither it nor a claim beneath it "
    "answers. It leaves the claim untested.",
    "reservation": "What a reader must be told beside a supported claim: a waiver, an accepted "
    "failure, a loosened threshold, evidence narrower than the claim, a threat added to a check, "
    "an approximate interval, or contrary evidence that the claim does not cite.",
    "rule": "What a decision may have in place of `choose`. Its `requirement`s screen the "
    "candidates. `rule: best` then picks the one that leads the rest, if any does, and "
    "`rule: shortlist` keeps all that cannot be ruled out.",
    "warrant": "Why the evidence licenses a claim.",
    "backing": "Why a warrant can be trusted: theory, earlier studies or a standard. It is shown, "
    "with the `references` that the claim `cites`. A citation is no evidence by itself.",
    "qualifier": "How strongly the author makes a claim, and within which limits. It is shown "
    "beside the claim, and changes no verdict: only `about` and `where` narrow what is tested.",
    "rebuttal": "An objection to a claim, which is inconclusive while one is open. A `reply` "
    "closes it in words. With `evidence`, it is closed only while that is supported.",
}


@dataclass(frozen=True)
class Page:
    title: str
    text: str = ""
    entries: dict[str, str] = field(default_factory=dict)


def contents() -> list[Page]:
    return [
        Page("Checks", entries={name: find_check(name).question for name in check_names()}),
        Page("Threats", ", ".join(THREATS)),
        Page("Stages", ", ".join(STAGE_SAYS)),
        Page("Verdicts", ", ".join(_VERDICTS)),
        Page("Other terms", f"{', '.join(_TERMS)}. For any of these: validity explain NAME"),
    ]


def explanations(name: str) -> list[Page]:
    """One name can be both a check and a threat."""
    name = name.strip().lower()
    pages = [check_page(find_check(name))] if name in check_names() else []
    pages += [_threat_page(THREATS[name])] if name in THREATS else []
    pages += [_stage_page(stage) for stage in STAGE_SAYS if stage == name]
    pages += [
        Page(f"{name} (verdict)", text) for verdict, text in _VERDICTS.items() if verdict == name
    ]
    pages += [Page(name, _TERMS[name])] if name in _TERMS else []
    if not pages:
        known = [*check_names(), *THREATS, *STAGE_SAYS, *_VERDICTS, *_TERMS]
        raise InputError(Problem(f"There is nothing called `{name}`.", suggest(name, known)))
    return pages


def check_page(check: AnyCheck) -> Page:
    entries = {
        "Answers": quoted(check.answers) or "No threat that a claim owes.",
        "Statistic": f"The {check.statistic}.",
        "Supports": _supports(check),
        "Method": check.method,
        **check.terms,
    }
    if check.weighted:
        entries["Weights"] = "It follows the data set's `weights`."
    for name, info in check.options.model_fields.items():
        default = info.get_default(call_default_factory=True)
        shown = (
            ""
            if default in (None, [], {}, False) or info.is_required()
            else f" Default: `{default}`."
        )
        meaning = " ".join((info.description or "").split())
        entries[f"`{info.alias or name}`"] = (
            f"{meaning}{' Required.' if info.is_required() else shown}"
        )
    return Page(f"{check.name} ({check.stage} check)", check.question, entries)


def _supports(check: AnyCheck) -> str:
    bar, miss = check.bar, "" if check.refutes else " A miss is inconclusive, never refuted."
    if bar is None:
        return f"Where it meets the limit that its options give.{miss}"
    side = bar.direction.replace("_", " ")
    if bar.levels is None:
        return f"Where it is {side} the margin.{miss}"
    levels = [
        figure(level, "share" if bar.of_scale or check.unit == "share" else "number")
        for level in bar.levels
    ]
    scale = " of the scale" if bar.of_scale else ""
    if len(set(levels)) == 1:
        return f"Where it is {side} {levels[0]}{scale}.{miss}"
    return f"Where it is {side} {' / '.join(levels)}{scale}, at low / medium / high stakes.{miss}"


def _threat_page(threat: Threat) -> Page:
    checks = [f"`{name}`" for name in check_names() if threat.name in find_check(name).answers]
    checks += ["`comparison`", "a decision's `rule`"] if threat.name == "decision-rule" else []
    testimony = (
        "Nothing else can."
        if threat.name in MEASURED_ONLY
        else "So can an attestation, or a waiver with its reason."
    )
    owed = listed(
        f"a {stage} claim from {stakes} stakes" for stage, stakes in threat.owed_from.items()
    )
    entries = {
        "Owed by": f"{owed[0].upper()}{owed[1:]}, and by any claim that presupposes it."
        if owed
        else "No claim, so it is never a gap."
        + " Evidence against it is a reservation on any claim." * (threat.name == MISREADING),
        "Answered by": f"{listed(checks or ['A `requirement` with `answers`'], 9)}. {testimony}",
        "What to do": threat.remedy,
    }
    return Page(
        f"{threat.name} (threat: {threat.label})",
        f"The assumption at risk: {threat.assumes}",
        entries,
    )


def _stage_page(stage: Stage) -> Page:
    entries = {"Presupposes": listed(presupposed(stage)[:-1]) or "Nothing."}
    for stakes in STAKES:
        if added := [
            name for name, threat in THREATS.items() if threat.owed_from.get(stage) == stakes
        ]:
            entries[f"From {stakes} stakes"] = listed(added, 9)
    return Page(f"{stage} (stage)", STAGE_SAYS[stage], entries)

"""A decision memo: two pages for a committee, and appendices with the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from validity.priorities import bearing
from validity.record import STAKES, Audit, Claim, Finding, Verdict
from validity.report.compose import (
    agreed,
    answer,
    argument,
    inputs,
    reasons,
    results,
    scores,
    vendors,
)
from validity.report.compose.common_blocks import fact, facts, heading, status, threat_names
from validity.report.compose.limitations import is_evidence
from validity.report.compose.quantities import margin_text
from validity.report.document import Answer, Basic, Column, Listing, Memo, Paragraph, TableBlock
from validity.report.formats import can_draw_graph
from validity.report.text import (
    BREAK,
    Text,
    code,
    counted,
    joined,
    line,
    prose,
    quoting,
    sentence,
    strong,
)

# What the first two pages have room for.
_STEPS, _CANDIDATES, _REQUIREMENTS, _VENDORS, _QUESTIONS, _NAMES = 3, 6, 4, 3, 6, 4
_CHARTED = 40
_SIGNERS = ("Prepared by", "Reviewed by", "Approved by")


def memo(audit: Audit, found: Answer, fingerprint: str) -> Memo:
    front = (
        *_head(audit),
        heading(1, "Recommendation"),
        *_recommendation(audit, found),
        heading(1, "What would change it"),
        Listing(tuple(_turning_points(audit)), start=1),
        *_candidates(audit),
        heading(1, "What this rests on"),
        *_basis(audit),
        *_questions(audit),
        heading(1, "Signatures"),
        TableBlock(
            tuple(map(Column, ("Role", "Name", "Signature", "Date"))),
            tuple((role, "", "", "") for role in _SIGNERS),
            role="form",
        ),
        Paragraph(
            line("The record's fingerprint (SHA-256 of audit.json): ", code(fingerprint)), "note"
        ),
    )
    return Memo("Decision memo", front, tuple(_appendices(audit)))


def _head(audit: Audit) -> Iterator[Basic]:
    given = audit.argument
    drafted = "Nobody: the claims were drafted from the results." * audit.drafted
    yield from facts(
        fact("Purpose", prose(given.get("use", {}).get("purpose"))),
        fact("Argued by", prose(given.get("author")) or drafted),
        fact("Interests", prose(given.get("interests"))),
        fact("Judged", f"On {audit.as_of}, at {audit.stakes} stakes, margin {margin_text(audit)}"),
    )


def _recommendation(audit: Audit, found: Answer) -> Iterator[Basic]:
    decisions = [claim for claim in audit.claims if claim.stage == "decision"]
    holding = [claim for claim in decisions if claim.verdict is Verdict.SUPPORTED]
    if not audit.data:
        advice = "Agree on these rules, then gather the results."
    elif not holding:
        advice = "Make no choice on this evidence as it stands."
    else:
        advice = "Go ahead, on the ground below and no other." if not holding[1:] else ""
        advice = advice or "Go ahead, on the grounds below and no others."
    yield Paragraph(line(strong(line(advice)), " ", found.headline), "verdict")
    if holding:
        yield Listing(
            tuple(joined(filter(None, map(prose, (c.says, c.qualifier)))) for c in holding)
        )
    if why := joined(part.text for part in found.why):
        yield Paragraph(line(f"{found.why_label}: ", why))
    if audit.agreed:
        yield agreed.standing(audit, audit.agreed)
    if audit.uncited:
        left_out = counted(len(audit.uncited), "finding")
        yield Paragraph(line(f"The argument leaves out {left_out} against it: see Appendix B."))


def _turning_points(audit: Audit) -> Iterator[Text]:
    needed = bearing(audit.claims)
    holding = [c for c in needed if c.stage == "decision" and c.verdict is Verdict.SUPPORTED]
    steps = answer.steps(audit)
    if not holding and steps:
        more = f" ({counted(len(steps) - _STEPS, 'more step')} in Appendix D.)" * bool(
            steps[_STEPS:]
        )
        shown = [quoting(step.action) for step in steps[:_STEPS]]
        yield from (*shown[:-1], line(shown[-1], more))
        return
    if not holding:
        yield line("A decision that is argued from these claims, by a rule stated beforehand.")
        return
    for stakes in STAKES[STAKES.index(audit.stakes) + 1 :]:
        if all(claim.standings[stakes].verdict is not Verdict.SUPPORTED for claim in holding):
            yield line(f"Higher stakes. At {stakes} stakes, the evidence would not be enough.")
            break
    if any(finding.kind == "attestation" for claim in needed for finding in claim.findings):
        yield line("Testimony that proves wrong or lapses. Appendix C lists it.")
    yield line("Work unlike the items tested, or a change to the system after it was tested.")


def _candidates(audit: Audit) -> Iterator[Basic]:
    if not (table := vendors.candidates(audit)):
        return
    limits = vendors.requirements(audit)
    spare = len(limits[_REQUIREMENTS:])
    kept = len(table.columns) - spare
    yield heading(1, "The candidates against the requirements")
    rows = tuple(row[:kept] for row in table.rows[:_CANDIDATES])
    yield replace(table, columns=table.columns[:kept], rows=rows)
    rest = " Appendix E has the rest." * bool(spare or table.rows[_CANDIDATES:])
    yield Paragraph(line(_key(audit, limits[:_REQUIREMENTS]), rest), "note")
    if 1 < len(listed := scores.scores_in(audit, audit.data[0])) <= _CANDIDATES:
        yield scores.scores_figure(audit.data[0], listed)


def _key(audit: Audit, limits: Sequence[Finding]) -> Text:
    data = audit.data[0]
    stated = [
        line(strong(line(f"Requirement {number}.")), " ", sentence(finding.assumes))
        for number, finding in enumerate(limits, 1)
    ]
    unstated = not any(claim.rule for claim in audit.claims) and not limits
    leads = [line(scores.leaders(audit, data).caption), *map(sentence, data.shows[:1])]
    return joined([*leads, *stated, "The argument states no requirement." * unstated])


def _subjects(audit: Audit, finding: Finding) -> list[str]:
    """A check is named for what it was made to test, and not for the choice that it also backs."""
    if finding.check == "requirement":
        return ["a requirement"]
    threats = finding.answers[:1] if finding.check else finding.answers
    return threat_names(audit, threats) or [finding.check or ""]


def _basis(audit: Audit) -> Iterator[Basic]:
    findings = [finding for claim in audit.claims for finding in claim.findings]
    measured = results.measured(audit)

    def subjects(given: Sequence[Finding]) -> str:
        names = (name for finding in given for name in _subjects(audit, finding))
        return "; ".join(dict.fromkeys(filter(None, names))) or "other assumptions"

    def with_verdict(verdict: Verdict, label: str) -> str:
        own = [finding for finding in measured if finding.verdict is verdict]
        return f"{label} ({len(own)}): {subjects(own)}." if own else ""

    witnesses: dict[str, list[Finding]] = {}
    for f in findings:
        if f.attested:
            witnesses.setdefault(f.attested.by, []).append(f)
    attested = [
        f"By {who}: {subjects(own)}"
        + (
            " (not all of it holds)."
            if any(f.verdict is not Verdict.SUPPORTED for f in own)
            else "."
        )
        for who, own in witnesses.items()
    ]
    more = f"And {len(attested) - _NAMES} more, in Appendix C." * bool(attested[_NAMES:])
    untested = [f for f in findings if f.verdict is Verdict.UNTESTED and f.kind != "rebuttal"]
    owed, waived = ([f for f in untested if f.counts is counts] for counts in (True, False))
    known = {threat for finding in findings if is_evidence(finding) for threat in finding.answers}
    partly = [finding for finding in owed if finding.answers and known.issuperset(finding.answers)]
    owed = [finding for finding in owed if finding not in partly]
    spoken = {threat for finding in findings for threat in finding.answers}
    spared = [t for claim in bearing(audit.claims) for t in claim.unexamined if t not in spoken]
    unowed = "; ".join(dict.fromkeys(threat_names(audit, spared)))
    reservations = {text for claim in audit.claims for text in claim.reservations}
    labels = {
        Verdict.SUPPORTED: "Held",
        Verdict.REFUTED: "Failed",
        Verdict.INCONCLUSIVE: "Unsettled",
    }
    yield from facts(
        fact("Measured", joined(map(with_verdict, labels, labels.values()), BREAK) or "Nothing."),
        fact("Attested, not measured", joined([*attested[:_NAMES], more], BREAK) or "Nothing."),
        fact(
            "Not examined",
            joined(
                [
                    f"Needed, and lacking: {subjects(owed)}." * bool(owed),
                    f"Examined for some claims only: {subjects(partly)}." * bool(partly),
                    f"Waived: {subjects(waived)}." * bool(waived),
                    f"Not needed at {audit.stakes} stakes: {unowed}." * bool(spared),
                ],
                BREAK,
            )
            or "Nothing on the toolkit's list of threats.",
        ),
        fact("Reservations", f"{len(reservations):,}, in Appendix C." * bool(reservations)),
    )


def _questions(audit: Audit) -> Iterator[Basic]:
    asked = vendors.questions(audit)
    yield heading(1, "Questions for the vendors")
    if not asked:
        yield Paragraph(line("The audit leaves none open."))
        return
    shown = {who: texts[:_QUESTIONS] for who, texts in list(asked.items())[: _VENDORS + 1]}
    yield vendors.as_table(shown)
    if shown != asked:
        yield Paragraph(line("Appendix D has every question."), "note")


def _appendices(audit: Audit) -> Iterator[Basic]:
    yield heading(1, "Appendix A. The claims")
    yield from [argument.graph(audit)] if can_draw_graph() else []
    rows = ((prose(claim.says), line(status(claim)), _why(audit, claim)) for claim in audit.claims)
    yield TableBlock(tuple(map(Column, ("Claim", "Verdict", "Why"))), tuple(rows), role="results")
    yield heading(1, "Appendix B. What was measured")
    measured = results.measured(audit)
    yield results.findings_table(audit, measured) if measured else Paragraph(line("Nothing."))
    yield heading(1, "Appendix C. Testimony, objections and reservations")
    yield Listing(tuple(dict.fromkeys(_said(audit))) or (line("There are none."),))
    yield heading(1, "Appendix D. Every step and question")
    steps = tuple(quoting(step.action) for step in answer.steps(audit))
    yield Listing(steps, start=1) if steps else Paragraph(line("No step is needed."))
    yield from [vendors.as_table(asked)] if (asked := vendors.questions(audit)) else []
    yield heading(1, "Appendix E. The scores and their sources")
    if table := vendors.candidates(audit):
        if _CANDIDATES < len(listed := scores.scores_in(audit, audit.data[0])) <= _CHARTED:
            yield scores.scores_figure(audit.data[0], listed)
        yield from (table, Paragraph(_key(audit, vendors.requirements(audit)), "note"))
    yield from facts(*inputs.data_sets(audit), inputs.made_with(audit))


def _why(audit: Audit, claim: Claim) -> Text:
    return joined((part.text for part in reasons.reasons(audit, claim) if not part.minor), BREAK)


def _said(audit: Audit) -> Iterator[Text]:
    for f in (finding for claim in audit.claims for finding in claim.findings):
        if f.kind in ("attestation", "rebuttal"):
            source = f" Source: {f.attested.source}" if f.attested and f.attested.source else ""
            again = f.kind == "rebuttal" and f.counts  # its summary quotes it
            yield line(joined([() if again else prose(f.assumes), prose(f.summary)]), source)
    for claim in audit.claims:
        yield from (line("Reservation: ", quoting(text)) for text in claim.reservations)

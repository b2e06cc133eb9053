"""Every limit to what an audit shows, as an author would own up to it."""

from collections.abc import Iterable, Iterator

from validity.record import Audit, Finding, Verdict, findings_of
from validity.report.compose import reasons
from validity.report.compose.common_blocks import quoted, threat_names
from validity.report.text import Text, code, joined, line, plain, prose, quoting, sentence


def limitations(audit: Audit) -> tuple[Text, ...]:
    parts = (_against, _unexamined, _conceded, _reach)
    texts = {plain(text): text for part in parts for text in part(audit)}
    # A reservation may quote a finding whole.
    reserved = [plain(quoting(text)) for text in _reservations(audit)]
    quoted_in = {said for said in texts for one in reserved if said != one and said in one}
    return tuple(text for said, text in texts.items() if said not in quoted_in)


def _reservations(audit: Audit) -> list[str]:
    return list(dict.fromkeys(text for claim in audit.claims for text in claim.reservations))


def series(names: Iterable[str]) -> str:
    """With semicolons where a name has an "and" or a comma of its own."""
    *rest, last = names
    if any(" and " in name or "," in name for name in (*rest, last)) and rest:
        return f"{'; '.join(rest)}; and {last}"
    return " and ".join(filter(None, [", ".join(rest), last]))


def _against(audit: Audit) -> Iterator[Text]:
    for claim in audit.claims:
        for f in claim.findings:
            if f.kind not in ("gap", "waiver", "rebuttal") and f.verdict is not Verdict.SUPPORTED:
                yield reasons.found(audit, f)
    yield from (reasons.found(audit, finding) for finding in audit.uncited)


def _unexamined(audit: Audit) -> Iterator[Text]:
    """A threat that one claim lacks evidence on may have some under another."""
    spoken = {t for f in findings_of(audit) if is_evidence(f) for t in f.answers}
    gaps = dict.fromkeys(gap for c in audit.claims for gap in c.standings[audit.stakes].gaps)
    if lacking := [gap for gap in gaps if gap not in spoken]:
        yield line(f"We did not examine {series(threat_names(audit, lacking))}.")
    for claim in audit.claims:
        if partly := [gap for gap in claim.standings[audit.stakes].gaps if gap in spoken]:
            about = series(threat_names(audit, partly))
            yield line(f"The evidence on {about} is not brought to bear on: ", quoted(claim.says))
    waived = {t for f in findings_of(audit) if f.kind == "waiver" for t in f.answers}
    spared = dict.fromkeys(threat for claim in audit.claims for threat in claim.unexamined)
    if left := [threat for threat in spared if threat not in {*gaps, *spoken, *waived}]:
        about = series(threat_names(audit, left))
        yield line(f"Higher stakes would also call for evidence on {about}, which we do not give.")


def is_evidence(finding: Finding) -> bool:
    return finding.kind in ("check", "attestation") and finding.verdict is not Verdict.UNTESTED


def _conceded(audit: Audit) -> Iterator[Text]:
    """A reply may admit the flaw that it replies to, so every objection is given with its own."""
    findings = [finding for claim in audit.claims for finding in claim.findings]
    for f in findings:
        if f.kind == "rebuttal":
            yield prose(f.summary) if f.counts else joined([prose(f.assumes), prose(f.summary)])
    yield from map(quoting, _reservations(audit))
    for f in findings:
        if f.attested and f.verdict is Verdict.SUPPORTED:
            yield line(f"We take on the word of {f.attested.by}, unmeasured: ", prose(f.assumes))
    for change in audit.agreed.changes if audit.agreed else ():
        yield line("A rule was changed after it was agreed. ", sentence(change.summary))


def _reach(audit: Audit) -> Iterator[Text]:
    for data in audit.data:
        which = line(" of ", code(data.name)) if audit.data[1:] else ""
        yield line(
            "The intervals speak only of other items like these. How the items",
            which,
            " were chosen",
            " is not stated."
            if data.sampling == "not stated"
            else line(": ", prose(data.sampling)),
        )
    if not any(claim.stage in ("extrapolation", "decision") for claim in audit.claims):
        yield line("No claim is made that the scores carry over to real work.")

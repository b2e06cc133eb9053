"""Findings that rest on somebody's word: attestations, waivers, bare assumptions and rebuttals."""

import os
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from validity.argument.model import Attestation, Entry, Rebuttal
from validity.argument.threats import THREATS
from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.engine.audit.reading import Reading
from validity.files import allowed, confined, lies_in, sha256_of
from validity.frameworks import ITEMS
from validity.problems import listed
from validity.record import STAKES, Attested, Finding, Stakes, Verdict, weakest

# How many digits of a data set's hash the report prints.
FINGERPRINT_DIGITS = 12


def entry_finding(entry: Entry, dataset: Dataset, reading: Reading) -> Finding:
    """Of an entry that cites no check."""
    items = entry.attested.checklist if entry.attested else []
    usual = [*(THREATS[threat].assumes for threat in entry.answers), *map(ITEMS.__getitem__, items)]
    assumes = entry.assumes or " ".join(usual)
    common = {"answers": entry.answers, "assumes": assumes, "cites": entry.cites}
    if given := entry.attested:
        verdict, summary, remedy = _weigh(given, dataset, reading.as_of)
        source = source_file(given.source, (reading.base, reading.folder))
        if not source and re.fullmatch(r"[^\s:]+\.[A-Za-z]\w{1,3}", given.source or ""):
            summary += " Its source was not found beside the argument or its data."
        digest = sha256_of(source) if source else None
        late = (given.date - reading.as_of).days > 1  # a day's grace, for time zones
        postdated = f"An attestation by {given.by} is dated {given.date}, after the audit."
        return _settled(
            kind="attestation",
            verdict=verdict,
            summary=summary,
            remedy=remedy,
            attested=Attested(
                by=given.by,
                date=given.date,
                source=given.source,
                source_sha256=digest,
                checklist=items,
            ),
            reservations=[postdated] if late else [],
            **common,
        )
    if entry.waived:
        subject = listed(THREATS[threat].label for threat in entry.answers) or entry.assumes
        return _settled(
            kind="waiver",
            verdict=Verdict.UNTESTED,
            counts=False,
            summary=entry.waived,
            reservations=[f"Waived ({subject}): {entry.waived}"],
            **common,
        )
    backing = "Only a citation" if entry.cites else "Nothing"
    return _settled(
        kind="assumption",
        verdict=Verdict.UNTESTED,
        summary=f"{backing} backs the assumption: {assumes}",
        remedy=f"Test this, or have someone vouch for it (`attested`): {assumes}",
        **common,
    )


def _weigh(given: Attestation, dataset: Dataset, as_of: date) -> tuple[Verdict, str, str | None]:
    said = "Attested" if given.verdict == "supported" else "Attested not to hold,"
    summary = f"{said} by {given.by} on {given.date}. This is testimony, not measurement."
    renew = f"Ask {given.by} to attest again, for the present data."
    if given.expires and given.expires < as_of:
        return Verdict.INCONCLUSIVE, f"{summary} It expired on {given.expires}.", renew
    if given.fingerprint and isinstance(dataset, Planned):
        return Verdict.INCONCLUSIVE, f"{summary} It is about data that are not here yet.", None
    if given.fingerprint and not dataset.fingerprint.startswith(given.fingerprint.lower()):
        present = dataset.fingerprint[:FINGERPRINT_DIGITS]
        other = f"It is about other data ({given.fingerprint}, not {present})."
        return Verdict.INCONCLUSIVE, f"{summary} {other}", renew
    if given.verdict == "refuted":
        mend = f"Mend what {given.by} found, and ask them to attest again."
        return Verdict.REFUTED, summary, mend
    return Verdict.SUPPORTED, summary, None


def source_file(source: str | None, folders: tuple[Path, ...]) -> Path | None:
    """Only a file within the folders: an argument may come from the other side of a deal."""
    for folder in filter(allowed, folders) if source else ():
        path = confined(folder / str(source))
        if os.path.isfile(path) and lies_in(path, folder):  # noqa: PTH113 - False for any text
            return path
    return None


def rebuttal_finding(rebuttal: Rebuttal, evidence: Sequence[Finding], stakes: Stakes) -> Finding:
    """A reply closes a rebuttal. One with evidence is closed only while that is supported."""
    raised = f"{rebuttal.by} objects" if rebuttal.by else "An objection"
    common = {"kind": "rebuttal", "assumes": f"{raised}: {rebuttal.says}", "cites": rebuttal.cites}
    if evidence:
        verdicts = {at: weakest(found.verdicts[at] for found in evidence) for at in STAKES}
        fields = {
            "verdict": verdicts[stakes],
            "verdicts": verdicts,
            "counts": verdicts[stakes] is not Verdict.SUPPORTED,
            "summary": _answered(rebuttal, raised, evidence, verdicts[stakes]),
        }
        return Finding.model_validate({"id": "", **common, **fields})
    if rebuttal.reply:
        return _settled(
            verdict=Verdict.UNTESTED, counts=False, summary=f"Reply: {rebuttal.reply}", **common
        )
    return _settled(
        verdict=Verdict.INCONCLUSIVE,
        summary=f"{raised}, with no reply yet: {rebuttal.says}",
        remedy=f"Reply to the objection: {rebuttal.says}",
        **common,
    )


def _answered(
    rebuttal: Rebuttal, raised: str, evidence: Sequence[Finding], verdict: Verdict
) -> str:
    telling = [
        f for f in evidence if verdict is Verdict.SUPPORTED or f.verdict is not Verdict.SUPPORTED
    ]
    names = listed(dict.fromkeys(f"`{f.check}`" if f.check else f"an {f.kind}" for f in telling))
    if verdict is Verdict.SUPPORTED:
        return f"Answered by {names}.{f' Reply: {rebuttal.reply}' if rebuttal.reply else ''}"
    state = "the evidence bears it out" if verdict is Verdict.REFUTED else "it is not yet answered"
    reply = f"\n\nReply: {rebuttal.reply}" if rebuttal.reply else ""
    return f"{raised}, and {state} ({names}): {rebuttal.says}{reply}"


def _settled(**fields: object) -> Finding:
    """A finding whose verdict is the same at any stakes."""
    verdicts = dict.fromkeys(STAKES, fields["verdict"])
    return Finding.model_validate({"id": "", **fields, "verdicts": verdicts})

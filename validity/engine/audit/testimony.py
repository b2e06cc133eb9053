"""Findings that rest on somebody's word: attestations, waivers, bare assumptions and rebuttals."""

import os
import re
from datetime import date
from pathlib import Path

from validity.argument.model import Attestation, Entry, Rebuttal
from validity.argument.threats import THREATS
from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.engine.audit.reading import Reading
from validity.files import allowed, confined, lies_in, sha256_of
from validity.problems import listed
from validity.record import STAKES, Attested, Finding, Verdict

# How many digits of a data set's hash the report prints.
FINGERPRINT_DIGITS = 12


def entry_finding(entry: Entry, dataset: Dataset, reading: Reading) -> Finding:
    """Of an entry that cites no check."""
    assumes = entry.assumes or " ".join(THREATS[threat].assumes for threat in entry.answers)
    common = {"answers": entry.answers, "assumes": assumes}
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
                by=given.by, date=given.date, source=given.source, source_sha256=digest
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
    return _settled(
        kind="assumption",
        verdict=Verdict.UNTESTED,
        summary=f"Nothing backs the assumption: {assumes}",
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


def rebuttal_finding(rebuttal: Rebuttal) -> Finding:
    """A reply closes a rebuttal, but is no evidence for the claim."""
    raised = f"{rebuttal.by} objects" if rebuttal.by else "An objection"
    common = {"kind": "rebuttal", "assumes": f"{raised}: {rebuttal.says}"}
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


def _settled(**fields: object) -> Finding:
    """A finding whose verdict is the same at any stakes."""
    verdicts = dict.fromkeys(STAKES, fields["verdict"])
    return Finding.model_validate({"id": "", **fields, "verdicts": verdicts})

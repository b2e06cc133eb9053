"""Findings that rest on somebody's word: attestations, waivers, bare assumptions and rebuttals."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from validity.argument.model import Attestation, Entry, Rebuttal
from validity.argument.threats import THREATS
from validity.data.dataset import Dataset
from validity.files import sha256_of
from validity.problems import listed
from validity.record import STAKES, Attested, Finding, Verdict

# How many digits of a data set's hash the report prints.
FINGERPRINT_DIGITS = 12


@dataclass(frozen=True)
class Witness:
    """Weighs testimony as of a date. `folders` are where a `source` file may lie."""

    as_of: date
    folders: Sequence[Path] = field(default_factory=tuple)

    def finding(self, entry: Entry, dataset: Dataset) -> Finding:
        assumes = entry.assumes or " ".join(THREATS[threat].assumes for threat in entry.answers)
        subject = listed(THREATS[threat].label for threat in entry.answers) or entry.assumes
        common = {"id": "", "answers": entry.answers, "assumes": assumes}
        if entry.attested:
            verdict, summary, remedy = self._weigh(entry.attested, dataset)
            given = entry.attested
            digest = self._hash(given.source)
            if (
                given.source
                and digest is None
                and re.fullmatch(r"[^\s:]+\.[A-Za-z]\w{1,3}", given.source)
            ):
                summary += " Its source was not found beside the argument or its data."
            attested = Attested(
                by=given.by, date=given.date, source=given.source, source_sha256=digest
            )
            return _settled(
                kind="attestation",
                verdict=verdict,
                summary=summary,
                remedy=remedy,
                attested=attested,
                # A day's grace, for time zones.
                reservations=[
                    f"An attestation by {given.by} is dated {given.date}, after the audit."
                ]
                if (given.date - self.as_of).days > 1
                else [],
                **common,
            )
        if entry.waived:
            reservation = f"Waived ({subject}): {entry.waived}"
            return _settled(
                kind="waiver",
                verdict=Verdict.UNTESTED,
                counts=False,
                summary=entry.waived,
                reservations=[reservation],
                **common,
            )
        remedy = f"Test this, or have someone vouch for it (`attested`): {assumes}"
        return _settled(
            kind="assumption",
            verdict=Verdict.UNTESTED,
            summary=f"Nothing backs the assumption: {assumes}",
            remedy=remedy,
            **common,
        )

    def _weigh(self, given: Attestation, dataset: Dataset) -> tuple[Verdict, str, str | None]:
        said = "Attested" if given.verdict == "supported" else "Attested not to hold,"
        summary = f"{said} by {given.by} on {given.date}. This is testimony, not measurement."
        renew = f"Ask {given.by} to attest again, for the present data."
        if given.expires and given.expires < self.as_of:
            return Verdict.INCONCLUSIVE, f"{summary} It expired on {given.expires}.", renew
        if given.fingerprint and not dataset.fingerprint.startswith(given.fingerprint.lower()):
            present = dataset.fingerprint[:FINGERPRINT_DIGITS]
            return (
                Verdict.INCONCLUSIVE,
                f"{summary} It is about other data ({given.fingerprint}, not {present}).",
                renew,
            )
        if given.verdict == "refuted":
            return (
                Verdict.REFUTED,
                summary,
                f"Mend what {given.by} found, and ask them to attest again.",
            )
        return Verdict.SUPPORTED, summary, None

    def _hash(self, source: str | None) -> str | None:
        """Only a file within the folders: an argument may come from the other side of a deal."""
        for folder in self.folders if source else ():
            path = folder / str(source)
            if os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve()):  # noqa: PTH113 - False for any text
                return sha256_of(path)
        return None


def rebuttal_finding(rebuttal: Rebuttal) -> Finding:
    """A reply closes a rebuttal, but is no evidence for the claim."""
    raised = f"{rebuttal.by} objects" if rebuttal.by else "An objection"
    common = {"id": "", "kind": "rebuttal", "assumes": f"{raised}: {rebuttal.says}"}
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
    return Finding.model_validate({**fields, "verdicts": dict.fromkeys(STAKES, fields["verdict"])})

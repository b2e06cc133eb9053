"""One claim beside the graph: its words, its evidence and its gaps, each with its form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.checks.core.check import AnyCheck
from validity.checks.registry import check_names, find_check, fitted_to
from validity.data.dataset import Dataset
from validity.problems import InputError, KeyPath
from validity.record import Audit, Claim, Finding, Verdict
from validity.report.compose import claims as claim_cards
from validity.report.document import FindingCard
from validity.report.text import anchor_of
from validity.workbench import fields
from validity.workbench.claim_forms import Form, attested_fields, claim_fields, rebuttal_fields
from validity.workbench.fields import Field, as_list, same
from validity.workbench.purpose_page import scale_of


@dataclass(frozen=True)
class Row:
    finding: Finding
    card: FindingCard
    form: Form | None  # None for a check that the audit added
    rebuttal: int | None = None  # its place, if it is one

    @property
    def order(self) -> int:
        """What fails comes first, and each objection keeps its evidence after it."""
        fails = self.finding.counts and self.finding.verdict is not Verdict.SUPPORTED
        return int(not fails) if _is_own(self.finding) else 2


class Panel:
    def __init__(self, audit: Audit, content: Any, claim: Claim, datasets: Mapping[str, Dataset]):
        self.audit, self.claim, self.datasets = audit, claim, datasets
        self.key = next(key for key in content["claims"] if key.strip() == claim.id)
        self.written: dict[str, Any] = content["claims"][self.key]
        self.at: KeyPath = ("claims", self.key)
        self.dataset = datasets.get(claim.data or "") or next(iter(datasets.values()), None)
        self.card = claim_cards.card(audit, claim, {})

    def words(self) -> Form:
        own = claim_fields(self.audit, self.written, self.dataset, self.claim.id)
        return Form("Edit the claim", self.at, own)

    def rows(self) -> Iterator[Row]:
        cards = {b.anchor: b for b in self.card.blocks if isinstance(b, FindingCard)}
        places = iter(self._places())
        spare = len([f for f in self.claim.findings if _is_own(f)]) - len(self._entries("evidence"))
        own = len(self._entries("evidence"))
        for at, finding in enumerate(f for f in self.claim.findings if f.kind != "gap"):
            card = replace(cards[anchor_of("finding", finding.id)], pressing=False)
            if own <= at < own + spare:
                yield Row(finding, card, None)
                continue
            place, entry = next(places)
            if finding.kind == "rebuttal":
                form = Form("Edit or answer it", place, rebuttal_fields(entry), of=entry)
                yield Row(finding, card, form, int(place[-1]))
            else:
                yield Row(finding, card, Form("Edit", place, self._fields(entry), of=entry))

    def _entries(self, key: str) -> list[dict[str, Any]]:
        return as_list(self.written.get(key))

    def _places(self) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
        """In the order of their findings."""
        for at, entry in enumerate(self._entries("evidence")):
            yield (*self.at, "evidence", at), entry
        for at, rebuttal in enumerate(self._entries("rebuttals")):
            yield (*self.at, "rebuttals", at), rebuttal
            for place, entry in enumerate(as_list(rebuttal.get("evidence"))):
                yield (*self.at, "rebuttals", at, "evidence", place), entry

    def gaps(self) -> Iterator[tuple[Finding, list[AnyCheck], list[Form]]]:
        """Each with the checks that would answer it, and the ways to answer it in words."""
        for gap in (finding for finding in self.claim.findings if finding.kind == "gap"):
            threat = next(iter(gap.answers), "")
            own = [
                c
                for c in checks()
                if threat in c.answers or (threat == "decision-rule" and c.decides)
            ]
            by_limit = [find_check("requirement")] * (bool(threat) and not own)
            in_words = threat and threat not in MEASURED_ONLY
            fixed = {"answers": threat}
            forms = [self.attestation(fixed), self._waiver(fixed)] if in_words else []
            yield gap, own or by_limit, forms

    def new_check(self, name: str, threat: str = "", rebuttal: int | None = None) -> Form:
        check = find_check(name)
        claimed = threat in THREATS and threat not in (*check.answers, *MEASURED_ONLY)
        fixed = {"check": name} | ({"answers": threat} if claimed else {})
        place = self._next()
        if rebuttal is not None and rebuttal < len(self._entries("rebuttals")):
            count = len(as_list(self._entries("rebuttals")[rebuttal].get("evidence")))
            place = (*self.at, "rebuttals", rebuttal, "evidence", count)
        return Form(
            f"Add the check {name}", place, self._fields(fixed), fixed, True, check.question
        )

    def attestation(self, fixed: Mapping[str, str]) -> Form:
        about = "It is shown as testimony, and never as a measurement."
        own = attested_fields({}, self.audit, required=not fixed)
        return Form(
            "Have someone vouch for it" if fixed else "Add testimony",
            self._next(),
            own,
            fixed,
            True,
            about,
        )

    def _waiver(self, fixed: Mapping[str, str]) -> Form:
        about = "The report shows a waiver as a reservation, with your reason."
        own = [Field(("waived",), "Why it does not matter here", "prose", required=True)]
        return Form("Waive it", self._next(), own, fixed, True, about)

    def new_rebuttal(self) -> Form:
        place = (*self.at, "rebuttals", len(self._entries("rebuttals")))
        about = "A rebuttal says when the claim would not hold. It stands until it is answered."
        return Form("Raise an objection", place, rebuttal_fields({}), new=True, about=about)

    def _next(self) -> KeyPath:
        return *self.at, "evidence", len(self._entries("evidence"))

    def _fields(self, entry: Mapping[str, Any]) -> list[Field]:
        if entry.get("attested"):
            return attested_fields(entry, self.audit, required=False)
        if not entry.get("check"):
            key, label = (
                ("waived", "Why it does not matter here")
                if "waived" in entry
                else ("assumes", "What is assumed")
            )
            return [Field((key,), label, "prose", entry.get(key), required=True)]
        dataset = self.datasets.get(entry.get("data", "")) or next(
            iter(self.datasets.values()), None
        )
        names, check = fields.names_in(dataset), fitted_to(find_check(entry["check"]), dataset)
        if names:
            others = [name for name, other in self.datasets.items() if other is not dataset]
            names = {**names, "measure": [*names["column"], *others]}
        own = [
            replace(one, hint=f"{one.hint} {scale_of(dataset)}")
            if one.at[0] in ("at_least", "at_most")
            else one
            for one in fields.of_a_check(check, entry, names)
        ]
        return [*own, *self._common_fields(entry, names)]

    def _common_fields(self, entry: Mapping[str, Any], names: fields.Names) -> Iterator[Field]:
        def further(
            key: str, label: str, kind: fields.Kind, choices: Any = (), hint: str = ""
        ) -> Field:
            kind = "text" if kind == "choice" and not choices else kind
            return Field(
                (key,), label, kind, entry.get(key), same(choices or []), hint, further=True
            )

        if len(self.datasets) > 1:
            yield further("data", "Data set", "choice", list(self.datasets))
        yield further("metric", "Measure, if not the score", "choice", names.get("metric"))
        yield further("where", "Only the rows where", "pairs", names.get("column"))
        yield further(
            "threshold", "Threshold", "number", hint="A looser one is shown as a reservation."
        )
        yield further("accepted", "Why the claim stands even if this fails", "prose")


def _is_own(finding: Finding) -> bool:
    return finding.kind not in ("gap", "rebuttal") and not finding.rebuttal


def checks() -> list[AnyCheck]:
    """Ours and those of other packages. One that will not load is reported where it is cited."""
    found = []
    for name in check_names():
        try:
            found.append(find_check(name))
        except InputError:
            continue
    return found

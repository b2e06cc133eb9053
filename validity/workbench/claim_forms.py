"""The forms for a claim, an objection and an attestation."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from validity.argument.threats import STAGE_SAYS
from validity.data.dataset import Dataset
from validity.problems import KeyPath
from validity.record import STAGES, Audit
from validity.report.text import plain, prose
from validity.workbench import fields
from validity.workbench.fields import Field, same

_RULES = {"best": "Choose the one that leads the rest", "shortlist": "Keep all that might be best"}


@dataclass(frozen=True)
class Form:
    title: str
    at: KeyPath  # what it edits, or adds
    fields: list[Field]
    fixed: Mapping[str, Any] = field(default_factory=dict)  # keys that it sets unasked
    new: bool = False
    about: str = ""
    of: Any = None  # the entry as it stands

    @property
    def id(self) -> str:
        """It changes with its entry, so that what was typed is never put in another."""
        place = self.at[:-1] if self.at and isinstance(self.at[-1], int) else self.at
        said = json.dumps([place, self.title, self.fixed, self.of], default=str)
        return f"form-{hashlib.sha256(said.encode()).hexdigest()[:10]}"


def claim_fields(
    audit: Audit, written: Mapping[str, Any], dataset: Dataset | None, own: str = ""
) -> list[Field]:
    def one(key: str, label: str, kind: fields.Kind = "prose", **more: Any) -> Field:
        return Field((key,), label, kind, written.get(key), **more)

    systems = same(fields.names_in(dataset).get("system", []))
    stages = {stage: f"{stage.title()}: {STAGE_SAYS[stage]}" for stage in STAGES}
    others = {claim.id: plain(prose(claim.says)) for claim in audit.claims if claim.id != own}
    decides = written.get("stage", "decision") == "decision"
    by_name: fields.Kind = "choice" if systems else "text"
    found = [
        one("says", "What do you claim?", required=True),
        one("stage", "What kind of claim is it?", "choice", choices=stages, required=True),
        one("rests_on", "What does it rest on?", "several", choices=others),
        one("warrant", "Warrant", hint="Why would the evidence license this claim?"),
        one(
            "rule",
            "For a decision: its rule",
            "choice",
            choices=_RULES,
            further=not (own and decides),
        ),
        one(
            "choose",
            "Or the system that it chooses",
            by_name,
            choices=systems,
            further=not (own and decides),
        ),
        one("backing", "Backing", hint="Why can the warrant be trusted?", further=True),
        one("qualifier", "Qualifier", hint="How strongly, and within which limits?", further=True),
    ]
    if systems and not isinstance(written.get("about"), dict):
        found.append(one("about", "Only these systems", "several", choices=systems, further=True))
    return found


def rebuttal_fields(entry: Mapping[str, Any]) -> list[Field]:
    return [
        Field(("says",), "The objection", "prose", entry.get("says"), required=True),
        Field(("by",), "Who raises it", "text", entry.get("by")),
        Field(
            ("reply",),
            "A reply in words",
            "prose",
            entry.get("reply"),
            hint="Or answer it by a check.",
        ),
    ]


def attested_fields(entry: Mapping[str, Any], audit: Audit, *, required: bool) -> list[Field]:
    given = entry.get("attested") or {"date": str(audit.as_of)}

    def one(key: str, label: str, kind: fields.Kind = "text", **more: Any) -> Field:
        return Field(("attested", key), label, kind, given.get(key), **more)

    verdicts = {"supported": "It holds", "refuted": "It does not hold"}
    return [
        Field(
            ("assumes",), "What they vouch for", "prose", entry.get("assumes"), required=required
        ),
        one("by", "Who", required=True),
        one("date", "When", "date", required=True),
        one("source", "Where it is written down"),
        one(
            "verdict", "Their finding", "choice", choices=verdicts, default="it holds", further=True
        ),
        one("expires", "It lapses on", "date", further=True),
        one("checklist", "Checklist items that it answers", "list", further=True),
    ]

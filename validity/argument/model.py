"""The argument file, as models."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints

from validity.argument.references import References
from validity.data.spec import Choice, DataSpec, Model, Shares, Some, Text, Where
from validity.frameworks import ITEMS, item_named
from validity.problems import KeyPath, suggest
from validity.record import Rule, Stage, Stakes

FORMAT = 1
MOST_CLAIMS = 500
# By default, the largest error that a use can bear, as a share of the scale.
MARGINS: dict[Stakes, float] = {"low": 0.10, "medium": 0.05, "high": 0.03}
# Options that move a threshold, each with the sign of a change that loosens it.
LOOSENS = {"at_least": -1, "min_items": -1, "at_most": 1, "no_worse_by": 1}
_NO_REASONS = {"true", "false", "yes", "no", "y", "n", "on", "off", "0", "1"}
_NO_REASONS |= {"none", "null", "n/a", "na", "-", "?", "todo", "tbd"}


def _in_words(text: str) -> str:
    """`accepted: false` must not accept anything."""
    if text.lower().rstrip(".") in _NO_REASONS:
        raise ValueError(f"`{text}` is no reason. Give one in words, or remove the key.")
    return text


def _an_item(written: str) -> str:
    if item := item_named(written):
        return item
    raise ValueError(f"No checklist has the item `{written}`. {suggest(written, ITEMS)}")


Reason = Annotated[Text, AfterValidator(_in_words)]
Margin = Annotated[float, Field(gt=0, lt=1)]
Facets = Shares | Annotated[Some[Text], Field(min_length=1)]
_Folded = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
# A heading with nothing under it, as is left when its entries are commented out.
_OrNone = BeforeValidator(lambda value: [] if value is None else value)
Cites = Annotated[Some[Text], _OrNone]


class Use(Model):
    purpose: Text | None = None
    """What the score is to be used for."""
    stakes: Annotated[Stakes, _Folded] = "medium"
    """low: research. medium: a publication or a reversible choice. high: a procurement."""
    margin: Margin | None = None
    """The largest error that this use can bear, as a share of the scale."""


class Construct(Model):
    name: Text | None = None
    definition: Text | None = None
    """What the ability is, and what it is not."""
    facets: Facets | None = None
    """Its parts: a list, or a map from each to its target share of the items."""


class Attestation(Model):
    by: Text
    date: datetime.date
    source: Text | None = None
    """A file or a citation. A file is hashed and named, never embedded."""
    verdict: Annotated[Literal["supported", "refuted"], _Folded] = "supported"
    expires: datetime.date | None = None
    fingerprint: Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]{4,64}$")] | None = None
    """The first digits of the hash that the report prints for the data set."""
    checklist: Some[Annotated[Text, AfterValidator(_an_item)]] = []
    """The items of the published checklists that it answers, such as `abc-II.4`."""


class Entry(Model):
    """One assumption, backed by a check, an attestation, a waiver or nothing."""

    model_config = ConfigDict(extra="allow")

    check: Text | None = None
    assumes: Text | None = None
    answers: Some[Text] = []
    """The threats that this answers, beyond a check's own."""
    attested: Attestation | None = None
    waived: Reason | None = None
    """Why this threat is set aside."""
    data: Text | None = None
    """The data set. By default the first."""
    metric: Text | None = None
    where: Where = {}
    threshold: float | None = None
    """In the units of the check's statistic."""
    accepted: Reason | None = None
    """Why the claim stands even if this check fails."""
    cites: Cites = []
    """Keys of `references`. A citation is no evidence by itself."""

    @property
    def options(self) -> dict[str, Any]:
        return self.model_extra or {}


class Rebuttal(Model):
    says: Text
    by: Text | None = None
    reply: Reason | None = None
    """An answer in words. With neither this nor `evidence`, the rebuttal is open."""
    evidence: Annotated[list[Entry], _OrNone] = []
    """With any, the rebuttal is closed only while all of it is supported."""
    cites: Cites = []


class ClaimSpec(Model):
    stage: Annotated[Stage, _Folded]
    says: Text
    warrant: Text | None = None
    """Why the evidence licenses the claim."""
    backing: Text | None = None
    """Why the warrant can be trusted: theory, earlier studies or a standard."""
    qualifier: Text | None = None
    """How strongly the claim is made, and within which limits."""
    cites: Cites = []
    """Keys of `references`. A citation is no evidence by itself."""
    rests_on: Annotated[Some[Text], _OrNone] = []
    about: Choice | None = None
    """The systems that it speaks of."""
    where: Where = {}
    """The rows that it speaks of."""
    choose: Text | None = None
    """The system that a decision names."""
    rule: Annotated[Rule, _Folded] | None = None
    """In place of `choose`: the best that meets the requirements, or all that might be."""
    evidence: Annotated[list[Entry], _OrNone] = []
    rebuttals: Annotated[list[Rebuttal], _OrNone] = []

    def entries(self) -> dict[KeyPath, Entry]:
        """Its own and its rebuttals', by their keys within the claim."""
        found: dict[KeyPath, Entry] = {("evidence", at): e for at, e in enumerate(self.evidence)}
        for place, rebuttal in enumerate(self.rebuttals):
            for at, entry in enumerate(rebuttal.evidence):
                found["rebuttals", place, "evidence", at] = entry
        return found


class Argument(Model):
    format: Annotated[
        Literal[1], BeforeValidator(lambda value: FORMAT if value == str(FORMAT) else value)
    ]
    title: Text
    author: Text | None = None
    interests: Text | None = None
    """What the author stands to gain."""
    use: Use = Use()
    ability: Construct | None = Field(None, alias="construct")
    data_dir: Text | None = None
    """Where the data's paths start, relative to this file."""
    data: dict[Text, DataSpec] = {}
    about: Choice | None = None
    """The systems that claims speak of, unless they say otherwise."""
    claims: Annotated[dict[Text, ClaimSpec], Field(min_length=1, max_length=MOST_CLAIMS)]
    references: References = {}
    """The works that claims and entries cite, by key: as text, or as BibTeX's fields."""

    @property
    def facets(self) -> list[str] | dict[str, float] | None:
        return self.ability.facets if self.ability else None

    @property
    def default_data(self) -> str:
        """The data set that an entry reads unless it names another."""
        return next(iter(self.data), "")

    def checks_on(self, data: str) -> list[Entry]:
        entries = (entry for claim in self.claims.values() for entry in claim.entries().values())
        return [e for e in entries if e.check and (e.data or self.default_data) == data]

    def as_recorded(self) -> dict[str, Any]:
        """Without its defaults, but for the stakes."""
        written = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        return written | {"use": self.use.model_dump(mode="json", exclude_none=True)}

"""The record of an audit: plain data, saved as `audit.json`, from which every report is drawn."""

import math
from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_EVEN, Context, Decimal
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast, get_args

from pydantic import BaseModel, ConfigDict

from validity import display

if TYPE_CHECKING:
    import pandas as pd

Stakes = Literal["low", "medium", "high"]
Stage = Literal["score", "construct", "generalization", "extrapolation", "decision", "consequence"]
STAKES: tuple[Stakes, ...] = get_args(Stakes)
STAGES: tuple[Stage, ...] = get_args(Stage)

Direction = Literal["at_least", "above", "at_most"]
# `points` are scores on a scale of 0 to 1. They and shares are stored as fractions.
Unit = Literal["points", "share", "number"]
# The threat that the table does not hold what it seems to. Nothing else matters until it is met.
MISREADING = "misreading"
Rule = Literal["best", "shortlist"]
# The `check` of a rule's finding, and its table of every candidate against every requirement.
RULE, CANDIDATES = "rule", "candidates"
Cell = str | bool | int | float | None


class Verdict(StrEnum):
    """Listed from the weakest to the strongest. Only a claim can be blocked."""

    REFUTED = "refuted"
    UNTESTED = "untested"
    INCONCLUSIVE = "inconclusive"
    BLOCKED = "blocked"
    SUPPORTED = "supported"


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index)


def fixed(value: float, digits: int) -> str:
    """With so many decimals. A half goes to the even digit, whatever noise the arithmetic left."""
    if not math.isfinite(value):
        return str(value)
    # The record keeps ten digits, so a sentence and a table start from the same number.
    kept = Decimal(f"{value:.10g}").quantize(Decimal(10) ** -digits, ROUND_HALF_EVEN, Context(400))
    return f"{kept:z,f}"


def figure(value: float, unit: Unit | None, finer: int = 0) -> str:
    """A number as every sentence and table shows it, or with `finer` more digits."""
    value = float(f"{value:.10g}") if abs(value) < 1e10 else value
    if unit in ("points", "share"):
        # Keep a small figure from reading as zero.
        digits = (2 if 0.00005 <= abs(value) < 0.0005 else 1) + finer
        text = fixed(100 * value, digits)
        return text if unit == "points" else f"{text.removesuffix('.0')}%"
    if value == int(value):
        return f"{value:z,.0f}"
    if abs(value) >= 100:
        return fixed(value, 1 + finer if abs(value) < 1000 else 0)
    digits = 2 + finer - math.floor(math.log10(abs(value)))
    return f"{float(fixed(value, digits)):.{3 + finer}g}"


def amount(value: float, unit: Unit | None, finer: int = 0) -> str:
    """As `figure`, with the unit named where the figure does not show it."""
    return figure(value, unit, finer) + (" points" if unit == "points" else "")


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Chart(_Part):
    """A chart of one of the finding's tables, whose columns the fields name.

    | kind | `x` | `y` | also |
    |---|---|---|---|
    | intervals | estimate | row label | `low`, `high` |
    | bars | length | row label | |
    | lines | number or label | number | `series`, and a band from `low` to `high` |
    | scatter | number | number | `series` labels the points |
    | heatmap | column label | row label | `value` |
    """

    kind: Literal["intervals", "bars", "lines", "scatter", "heatmap"]
    title: str
    table: str
    x: str
    y: str
    low: str | None = None
    high: str | None = None
    series: str | None = None
    value: str | None = None
    reference: float | None = None  # a line across the axis of the measured value


class Caption(_Part):
    """How to read one of a finding's tables."""

    title: str
    units: dict[str, Unit] = {}
    omitted: int = 0  # rows beyond those kept
    verbatim: list[str] = []  # columns that quote responses, which a shared report may leave out


class Projection(_Part):
    """What a check would be expected to find with other numbers of items and runs."""

    items: int
    runs: int | None = None
    as_run: bool = False  # these are the present numbers
    estimate: float
    low: float | None = None
    high: float | None = None
    verdicts: dict[Stakes, Verdict]


class Clusters(_Part):
    """The groups that the items came in. A finding's own projections add groups with the items."""

    column: str
    count: int
    projections: list[Projection] = []  # with other numbers of items in these same groups


class Weighting(_Part):
    """Scores that are a weighted mean of parts, so that a reader can try other weights."""

    title: str
    unit: Unit
    weights: dict[str, float]
    values: dict[str, dict[str, float]]  # system → part → value
    lower_is_better: bool = False


class FindingScope(_Part):
    """The rows that a check read."""

    data: str
    metric: str
    scoring: str | None = None  # what the score is, unless it is a mean
    systems: list[str]
    where: list[str] = []
    items: int | None = None
    rows: int


class Attested(_Part):
    by: str
    date: date
    source: str | None = None
    source_sha256: str | None = None
    checklist: list[str] = []  # the items that it answers


class Finding(_Part):
    """One assumption of a claim, and what the evidence says of it.

    Sentences that come from a check are plain text. Those that an author wrote are Markdown:
    `stated`, `accepted`, and `assumes` and `summary` of any kind but a check or a gap.
    """

    id: str
    kind: Literal["check", "attestation", "waiver", "assumption", "rebuttal", "gap"]
    check: str | None = None
    options: dict[str, Any] = {}
    scope: FindingScope | None = None
    answers: list[str] = []
    assumes: str
    stated: str | None = None  # the author's own words for what a check assumes
    verdict: Verdict
    counts: bool = True  # False where it is waived, accepted or a rebuttal that is closed
    rebuttal: str | None = None  # the id of the rebuttal that this is evidence against
    cites: list[str] = []  # keys of the argument's `references`
    accepted: str | None = None
    attested: Attested | None = None
    statistic: str | None = None  # what `estimate` measures
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    threshold: float | None = None
    direction: Direction | None = None
    unit: Unit | None = None
    approximate: bool | None = None
    summary: str
    instead: str | None = None
    remedy: str | None = None
    method: str | None = None
    more: dict[str, int] = {}  # the remedy as quantities, such as {"items": 650}
    plan: str | None = None  # lines of a plan file that would collect the remedy
    verdicts: dict[Stakes, Verdict] = {}
    thresholds: dict[Stakes, float] = {}
    tables: dict[str, list[dict[str, Cell]]] = {}
    captions: dict[str, Caption] = {}
    charts: list[Chart] = []
    projections: list[Projection] = []
    clusters: Clusters | None = None  # only beside projections
    weighting: Weighting | None = None
    reservations: list[str] = []
    notes: list[str] = []  # on reading the data, where no audit holds them

    def frame(self, table: str) -> "pd.DataFrame":
        """One of its `tables`. The frame's `attrs` have the `title`, `units` and rows `omitted`."""
        return cast("pd.DataFrame", display.as_frame(self, table))

    def svg(self, chart: str | int | None = None) -> str:
        """A chart, by its table, title or place. By default the first, or else the interval."""
        return display.as_svg(self, chart)

    def _repr_html_(self) -> str:
        return display.as_html(self)


class Standing(_Part):
    """A claim at one level of stakes."""

    inference: Verdict
    verdict: Verdict
    gaps: list[str]
    reservations: list[str]


class Claim(_Part):
    id: str
    stage: Stage
    says: str
    warrant: str | None = None
    backing: str | None = None
    qualifier: str | None = None
    cites: list[str] = []
    rule: Rule | None = None
    choose: str | None = None  # under a rule, its winner, if it has one
    shortlist: list[str] | None = None  # those that a rule keeps, the best first
    systems: list[str] = []
    where: list[str] = []
    data: str | None = None
    sampling: str | None = None  # on a generalization claim: how the items were chosen
    rests_on: list[str]
    blocked_by: list[str] = []  # the claims beneath, at any depth, whose own inference fails
    inference: Verdict
    verdict: Verdict
    holds_up_to: Stakes | None
    unexamined: list[str] = []  # threats that only higher stakes would owe, and nothing answers
    reservations: list[str]
    standings: dict[Stakes, Standing]
    findings: list[Finding]


class Input(_Part):
    path: str
    sha256: str
    rows: int | None


class Score(_Part):
    data: str
    metric: str
    system: str
    estimate: float | None
    low: float | None
    high: float | None
    items: int | None
    approximate: bool = False
    best_rank: int | None = None
    worst_rank: int | None = None


class Strength(_Part):
    """A system's Bradley-Terry strength, in log odds, and its votes."""

    system: str
    estimate: float | None
    low: float | None
    high: float | None
    wins: int
    ties: int
    losses: int


class Total(_Part):
    """What one system reported on one benchmark. A skipped one has no estimate."""

    system: str
    benchmark: str
    estimate: float | None
    low: float | None
    high: float | None
    approximate: bool
    items: int | None
    se: float | None
    conditions: dict[str, str]  # those that it states


class TotalsPair(_Part):
    """Two totals on one benchmark, the better first. Without a `lead`, they cannot be compared."""

    benchmark: str
    system: str
    rival: str
    lead: float | None
    low: float | None
    high: float | None
    apart: bool
    differing: list[str]  # the conditions that both state, and that are not the same
    unstated: list[str]  # those that only one of them states
    unbounded: list[str]  # those of the two that have no interval


class Suite(_Part):
    """Totals on several benchmarks."""

    column: str
    benchmarks: list[str]
    conditions: list[str]
    totals: list[Total]
    pairs: list[TotalsPair]
    pairs_omitted: int  # beyond the best systems on each benchmark
    tests: int  # the pairs that can be compared, for all of which the limits hold at once


class DataSummary(_Part):
    name: str
    fingerprint: str
    metric: str
    scoring: str | None = None  # what the score is, unless it is a mean
    unit: Unit
    scale: tuple[float, float] | None
    higher_is_better: bool | None
    systems: int
    items: int | None
    rows: int
    sampling: str
    shows: list[str]  # what is known whatever the claims, in sentences
    weighting: Weighting | None = None
    strengths: list[Strength] = []  # where the results are votes
    suite: Suite | None = None
    ask_for: list[str] = []  # where only totals were given: the data to ask their source for
    unread: list[str] = []  # the columns, sheets and tables that nothing read
    unread_files: list[str] = []  # those of them that are files, and so are no inputs


class Step(_Part):
    """Something to do next, and the findings that it bears on."""

    action: str
    stage: Stage
    settles: list[str]


class Owed(_Part):
    """A threat that the claims owe at the audit's stakes."""

    threat: str
    attestable: bool  # False where only a measurement can answer it
    checks: list[str]  # those that are made for it
    findings: list[str]  # the entries that speak to it, and its gaps


class PlannedColumn(_Part):
    name: str
    holds: str


class PlannedTable(_Part):
    """A table to fill in."""

    data: str
    key: Literal["results", "items", "systems"]
    path: str | None = None  # where the argument looks for it
    columns: list[PlannedColumn]


class PlannedSize(_Part):
    """How large a data set must be for one finding, on a stated guess."""

    data: str
    finding: str
    items: int | None  # None where no size would do, or none can be worked out
    power: float | None = None
    summary: str


class StudyPlan(_Part):
    """What must be gathered, where results are yet to come."""

    data: list[str]  # the data sets that have none
    threats: list[Owed]
    tables: list[PlannedTable]
    sizes: list[PlannedSize] = []


RuleKind = Literal["threshold", "weight", "scope", "waiver", "stakes", "evidence", "claim", "data"]


class RuleChange(_Part):
    """One rule that is not as it was agreed."""

    kind: RuleKind
    key: str  # its place in the argument
    old: Any = None
    new: Any = None
    summary: str
    turns: bool | None  # a verdict or a choice depends on it. None where that cannot be told
    effect: str  # the same in words
    helps: list[str]  # the claims that carry it as a reservation


class AgreedRecord(_Part):
    """What an earlier record holds of the rules."""

    path: str  # relative to where the audit ran
    sha256: str
    date: date
    stakes: Stakes
    argument: dict[str, Any]
    fingerprints: list[str]  # of the data sets that already had results


class Agreed(AgreedRecord):
    """The argument, against the rules of an earlier record."""

    changes: list[RuleChange]
    outcome: str | None = None  # what those rules would give, where any changed
    other_edits: list[str]  # those that change no rule, such as an attestation that has come


class Audit(_Part):
    """Everything that an audit found."""

    format: Literal[1] = 1
    version: str
    as_of: date
    title: str
    stakes: Stakes
    margin: float  # as a share of the scale
    argument: dict[str, Any]
    drafted: bool = False  # the argument was fitted to bare results, not written by a person
    data_dir: str | None = None  # relative to where the audit ran
    argument_dir: str | None = None  # likewise. An attestation's `source` may lie there
    responses_left_out: bool = False  # the tables lack their `verbatim` columns
    notes: list[str]
    advice: list[str] = []  # those of the notes that speak of files that are no inputs
    inputs: list[Input]
    outside: list[str] = []  # files that the argument led to outside its workspace, from there
    data: list[DataSummary]
    scores: list[Score]
    claims: list[Claim]  # each after those that it rests on
    uncited: list[Finding] = []  # contrary evidence that the argument does not hold
    weakest_link: str | None = None  # a claim's id
    next_steps: list[Step]
    plan: StudyPlan | None = None
    agreed: Agreed | None = None
    threats: dict[str, str] = {}  # a short name in plain words for each threat mentioned
    libraries: dict[str, str] = {}

    def claim(self, id: str) -> Claim:
        """The claim with this id."""
        return {claim.id: claim for claim in self.claims}[id]

    def frame(self, table: str) -> "pd.DataFrame":
        """The `scores`, `claims` or `findings`, a row for each."""
        return cast("pd.DataFrame", display.as_frame(self, table))

    def svg(self, chart: str = "claims") -> str:
        """The graph of the `claims`, or the chart of the `scores`, or a data set's by its name."""
        return display.as_svg(self, chart)

    def write(
        self,
        folder: str | PathLike[str],
        to: str | Iterable[str] = ("html", "md", "json"),
        *,
        responses: bool = True,
        font_dirs: Iterable[str | PathLike[str]] = (),
    ) -> list[Path]:
        """Write the report as `validity audit --out FOLDER --to …` does, and return its paths."""
        return cast(list[Path], display.write(self, folder, to, responses, font_dirs))

    def _repr_html_(self) -> str:
        return display.as_html(self)


def status_of(claim: Claim | Standing) -> str:
    reserved = claim.verdict is Verdict.SUPPORTED and claim.reservations
    return "supported, with reservations" if reserved else str(claim.verdict)


def urgency(finding: Finding) -> tuple[bool, int]:
    """An order: a sign that the table is misread comes first, and then the weakest verdict."""
    return MISREADING not in finding.answers, list(Verdict).index(finding.verdict)


def planned_in(audit: Audit) -> list[str]:
    """The data sets that had no results yet."""
    return audit.plan.data if audit.plan else []


def findings_of(audit: Audit) -> list[Finding]:
    return [*(finding for claim in audit.claims for finding in claim.findings), *audit.uncited]

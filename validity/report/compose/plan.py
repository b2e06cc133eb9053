"""The study plan: what an argument with no results yet must show, and what to gather for it."""

from collections.abc import Iterator, Sequence

from validity.record import Audit, Finding, Owed, PlannedTable, StudyPlan, Verdict, findings_of
from validity.report.compose.common_blocks import claim_link, fact, facts, heading, threat_names
from validity.report.document import (
    Answer,
    Blank,
    Block,
    Column,
    Listing,
    Paragraph,
    Section,
    TableBlock,
)
from validity.report.text import (
    BREAK,
    Text,
    anchor_of,
    code,
    counted,
    joined,
    line,
    linked,
    sentence,
)

KIND = "Study plan"
_ROW = {
    "results": "each answer of a system to an item",
    "items": "each item",
    "systems": "each system",
}
_PLANNED = {
    "attestation": "attested",
    "waiver": "waived",
    "assumption": "assumed, and yet to be attested",
    "gap": "nothing yet",
}
_LEAD = (
    "Each of these threats must be answered before the claims hold at {stakes} stakes. Most can be "
    "measured by a check, or attested by a named person. An attestation is shown as testimony."
)
_GUESSED = (
    "That is a cautious guess, for one run of answers that pass or fail. `validity size` also "
    "works from your own guesses, or a pilot."
)
_UNSIZED = "No size can be guessed yet. `validity size` works from your own guesses, or a pilot."
_SIZES = (
    "Each size supposes one run of each item, answers that pass or fail, and systems that agree on "
    "items no more than by chance. Graded scores, more runs and systems that find the same items "
    "hard all need fewer. Items that come in groups need more, and so may checks that are not "
    "listed, such as `parity`: the audit of a pilot says how many."
)


def answer(audit: Audit, plan: StudyPlan) -> Answer:
    gaps = sum(map(_is_open, (_findings(audit, owed) for owed in plan.threats)))
    owes = f"At {audit.stakes} stakes it must answer {counted(len(plan.threats), 'threat')}"
    state = f"and has no plan yet for {gaps}" if gaps else "and has a plan for each"
    return Answer(
        label="The plan",
        verdict=None,
        outcomes=("There are no results yet. This is the plan of the study.",),
        tally=f"{owes}, {state}.",
        verdicts=tuple(claim.verdict for claim in audit.claims),
        why_label="Its size",
        why=tuple(_size(plan)),
    )


def _size(plan: StudyPlan) -> Iterator[Paragraph]:
    for data in plan.data:
        sizes = [size for size in plan.sizes if size.data == data and size.items]
        which = line("For ", code(data), ": ") if plan.data[1:] else ()
        if sizes:
            largest = max(sizes, key=lambda size: size.items or 0)
            yield Paragraph(line(which, sentence(largest.summary)))
    yield Paragraph(sentence(_GUESSED if any(s.items for s in plan.sizes) else _UNSIZED), "quiet")


def to_gather(audit: Audit, plan: StudyPlan) -> Iterator[Block]:
    """For the first screen."""
    yield heading(1, f"The table{'s' * bool(plan.tables[1:])} to fill in")
    for table in plan.tables:
        names = joined((code(column.name) for column in table.columns), ", ")
        yield Paragraph(line(_title(plan, table), " Columns: ", names, "."))
    if audit.data:
        yield from _size(plan)


def to_show(audit: Audit, plan: StudyPlan) -> Iterator[Block]:
    """For the first screen."""

    def names(threats: Sequence[Owed]) -> str:
        return "; ".join(threat_names(audit, (owed.threat for owed in threats)))

    weakest = audit.weakest_link
    attestable = [owed for owed in plan.threats if owed.attestable]
    yield heading(1, f"Threats to answer at {audit.stakes} stakes")
    yield from facts(
        fact("Must be measured", names([o for o in plan.threats if not o.attestable])),
        fact("Measure, or attest", names([owed for owed in attestable if owed.checks])),
        fact("Attest, or set a limit", names([owed for owed in attestable if not owed.checks])),
        fact("Weakest link", claim_link(audit.claim(weakest)) if weakest else ""),
        fact("No plan yet for", names([o for o in plan.threats if _is_open(_findings(audit, o))])),
    )


def section(audit: Audit, plan: StudyPlan) -> Section:
    return Section("plan", heading(1, "The study plan", "Plan"), tuple(_blocks(audit, plan)))


def _blocks(audit: Audit, plan: StudyPlan) -> Iterator[Block]:
    yield Paragraph(line(_LEAD.format(stakes=audit.stakes)), "lead")
    yield TableBlock(
        tuple(map(Column, ("Threat", "Can be attested", "Measured by", "In this argument"))),
        tuple(
            (
                threat_names(audit, [owed.threat])[0],
                "yes" if owed.attestable else "no: must be measured",
                joined(map(code, owed.checks or ["requirement"]), ", "),
                joined(dict.fromkeys(map(_planned, _findings(audit, owed))), BREAK),
            )
            for owed in plan.threats
        ),
        role="standards",
    )
    for table in plan.tables:
        yield heading(2, f"The table of {table.key} to fill in")
        blank = line(
            " Its headers are in ", code(_blank(plan, table).file), ", beside this report."
        )
        yield Paragraph(line(_title(plan, table), blank))
        yield TableBlock(
            (Column("Column"), Column("What it holds")),
            tuple((code(column.name), sentence(column.holds)) for column in table.columns),
            role="standards",
        )
    if plan.sizes:
        yield heading(2, "Its size")
        yield Paragraph(sentence(_SIZES))
        yield Listing(
            tuple(sentence(size.summary) for size in plan.sizes),
            grounds=tuple(anchor_of("finding", size.finding) for size in plan.sizes),
        )


def blanks(plan: StudyPlan) -> tuple[Blank, ...]:
    return tuple(_blank(plan, table) for table in plan.tables)


def _blank(plan: StudyPlan, table: PlannedTable) -> Blank:
    """A data set's name comes from a user, so its number stands for it in the file's."""
    number = f"-{plan.data.index(table.data) + 1}" if table.data in plan.data[1:] else ""
    return Blank(f"{table.key}-to-fill-in{number}.csv", tuple(c.name for c in table.columns))


def _title(plan: StudyPlan, table: PlannedTable) -> Text:
    which = line(" of ", code(table.data)) if plan.data != ["main"] else ()
    place = line(", in ", code(table.path)) if table.path else ()
    return line(f"The {table.key}", which, place, f": a row for {_ROW[table.key]}.")


def _findings(audit: Audit, owed: Owed) -> list[Finding]:
    return [finding for finding in findings_of(audit) if finding.id in owed.findings]


def _is_open(findings: Sequence[Finding]) -> bool:
    return any(finding.kind == "gap" for finding in findings)


def _planned(finding: Finding) -> Text:
    what = code(finding.check) if finding.check else line(_PLANNED.get(finding.kind, finding.kind))
    fails = finding.verdict in (Verdict.REFUTED, Verdict.INCONCLUSIVE)
    return line(linked(what, anchor_of("finding", finding.id)), f" ({finding.verdict})" * fails)

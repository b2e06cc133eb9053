"""The section on the argument: its use, the ability, and the graph of its claims."""

from dataclasses import replace

from validity.record import Audit, Claim, Stage, Verdict
from validity.report.compose import reasons, rules
from validity.report.compose.common_blocks import authored, claim_link, fact, facts, heading, status
from validity.report.document import (
    Blocks,
    ClaimGraph,
    Column,
    Listing,
    Node,
    Paragraph,
    Section,
    TableBlock,
)
from validity.report.formats import can_draw_graph
from validity.report.text import Span, anchor_of, code, joined, line, plain, prose

_LEAD = (
    "Each box is a claim, and an arrow leads to a claim that rests on it. Support must come "
    "through every link: it stops at a dashed arrow."
)
_NO_GRAPH = (
    "The claims are listed, and not drawn, because pygraphviz is not installed on the machine that "
    "made this report. It comes ready-made for most systems, but not for Alpine or Windows on Arm."
)
_MEANINGS = {
    Verdict.SUPPORTED: "Every assumption holds, and so does every claim that it rests on.",
    Verdict.INCONCLUSIVE: "The evidence cannot yet tell.",
    Verdict.UNTESTED: "Evidence that it needs is missing.",
    Verdict.REFUTED: "An assumption fails. The claim is unwarranted, not shown false.",
    Verdict.BLOCKED: "Nothing of its own fails, but it rests on a claim that is not supported.",
}
_QUESTIONS: dict[Stage, str] = {
    "score": "Is the record fair?",
    "construct": "Does it measure the ability?",
    "generalization": "Would it hold another time?",
    "extrapolation": "Does it carry over to real work?",
    "decision": "Does it justify the choice?",
    "consequence": "Is acting on it safe and fair?",
}


def section(audit: Audit) -> Section:
    construct = audit.argument.get("construct") or {}
    about = facts(
        authored("Intended use", audit.argument.get("use", {}).get("purpose")),
        fact("Ability measured", prose(construct.get("name"))),
        authored("Definition", construct.get("definition")),
        fact("Its parts", ", ".join(construct.get("facets", []))),
    )
    claims = (graph(audit),) if can_draw_graph() else _listed(audit)
    return Section("argument", heading(1, "The argument", "Argument"), (*about, *claims))


def _listed(audit: Audit) -> Blocks:
    whole = graph(audit)
    rows = zip(whole.table.rows, audit.claims, strict=True)
    table = replace(
        whole.table,
        columns=(*whole.table.columns, Column("Says")),
        rows=tuple((*row, claim_link(claim)) for row, claim in rows),
    )
    key = Listing(tuple(line(status, ": ", means) for status, means in whole.key))
    return Paragraph(line(_NO_GRAPH), "lead"), table, key


def graph(audit: Audit) -> ClaimGraph:
    header = ("Claim", "Stage", "Rests on", "Verdict", "Highest stakes met")
    rows = (
        (code(c.id), c.stage, joined(map(code, c.rests_on), ", "), line(status(c)), reach)
        for c in audit.claims
        for reach in [c.holds_up_to or "none"]
    )
    return ClaimGraph(
        title="The claims by stage. An arrow leads from a claim to one that rests on it.",
        lead=Paragraph(line(_LEAD), "lead"),
        nodes=tuple(_node(audit, claim) for claim in audit.claims),
        lanes=tuple(_QUESTIONS.items()),
        first=anchor_of("claim", audit.weakest_link or audit.claims[-1].id),
        key=tuple((Span(verdict, tone=verdict), text) for verdict, text in _MEANINGS.items()),
        table=TableBlock(tuple(map(Column, header)), tuple(rows), role="claims"),
    )


def flag(audit: Audit, claim: Claim) -> str:
    return "weakest link" if claim.id == audit.weakest_link else ""


def _node(audit: Audit, claim: Claim) -> Node:
    attested = any(finding.kind == "attestation" for finding in claim.findings)
    return Node(
        id=claim.id,
        anchor=anchor_of("claim", claim.id),
        stage=claim.stage,
        says=plain(prose(claim.says)),
        status=status(claim),
        rests_on=tuple(claim.rests_on),
        remark="(relies on testimony)" * (attested and claim.verdict is Verdict.SUPPORTED),
        flag=flag(audit, claim),
        notes=_notes(claim),
    )


def _notes(claim: Claim) -> tuple[str, ...]:
    cited = dict.fromkeys([*claim.cites, *(key for f in claim.findings for key in f.cites)])
    labelled = {
        "Qualifier": plain(prose(claim.qualifier)),
        "Backing": plain(prose(claim.backing)),
        "Cites": ", ".join(cited),
        "Objections": reasons.objections(claim),
    }
    notes = (f"{label}: {text}" for label, text in labelled.items() if text)
    return tuple(filter(None, [rules.kept(claim), *notes]))

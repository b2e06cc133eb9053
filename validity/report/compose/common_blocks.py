"""The blocks and phrases that several sections use."""

from collections.abc import Iterable

from validity.record import Audit, Claim, Finding, Standing, status_of
from validity.report.document import Fact, Facts, Heading
from validity.report.text import Span, Text, anchor_of, counted, line, linked, prose, sentence


def heading(level: int, text: str, short: str = "") -> Heading:
    return Heading(level, line(text), short)


def fact(label: str, *lines: str | Text, role: str = "") -> Fact:
    return Fact(label, tuple(line(text) for text in lines if text), role)


def authored(label: str, markdown: str | None, otherwise: str = "") -> Fact:
    if not markdown:
        return fact(label, otherwise)
    return Fact(label, (prose(markdown),), markdown=markdown)


def systems(label: str, names: list[str]) -> Fact:
    count = counted(len(names), "system") if len(names) > 6 else ""
    return Fact(label, (line(", ".join(names)),) if names else (), count=count)


def facts(*given: Fact, role: str = "") -> tuple[Facts, ...]:
    """Those that have anything to say, as one block or none."""
    kept = tuple(fact for fact in given if fact.lines)
    return (Facts(kept, role),) if kept else ()


def status(claim: Claim | Standing) -> Span:
    return Span(status_of(claim), tone=claim.verdict)


def claim_link(claim: Claim) -> Text:
    return linked(prose(claim.says), anchor_of("claim", claim.id))


def quoted(markdown: str) -> Text:
    """An author's words, whole. They bring their own full stop, so ours end with them."""
    return line("“", prose(markdown), "”")


def words(finding: Finding, text: str) -> Text:
    """A finding's `assumes` or `summary`, which only an author writes as Markdown."""
    return sentence(text) if finding.kind in ("check", "gap") else prose(text)


def threat_names(audit: Audit, threats: Iterable[str]) -> list[str]:
    return [audit.threats.get(threat, threat) for threat in threats]

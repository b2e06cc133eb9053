"""The symbol of each status, for the formats that have only characters."""

from validity.report.text import Span

SYMBOLS = {
    "supported": "✔",
    "refuted": "✘",
    "inconclusive": "?",
    "untested": "○",
    "blocked": "–",
    "attested": "✎",
    "aside": "⊘",
}


def marked(span: Span) -> str:
    return f"{SYMBOLS[span.tone]} {span.text}" if span.tone else span.text

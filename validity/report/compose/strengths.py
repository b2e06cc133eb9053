"""The table of Bradley-Terry strengths, under the scores that were made from them."""

import math
from collections.abc import Iterator

from validity.record import DataSummary
from validity.report.document import Block, Column, Paragraph, TableBlock
from validity.report.text import line

_HEADINGS = ("strength", "low", "high", "rating", "won", "tied", "lost")
_ELO = 400 / math.log(10)


def strengths(data: DataSummary) -> Iterator[Block]:
    if not data.strengths:
        return
    yield Paragraph(
        line(
            "Bradley-Terry strengths, in log odds that average zero, with 95% intervals. A system "
            "that is stronger by 1 wins 73% of their votes. The rating is the same strength on the "
            "Elo scale, around 1,000."
        )
    )
    rows = tuple(
        (
            *(one.system, one.estimate, one.low, one.high),
            None if one.estimate is None else round(1000 + _ELO * one.estimate),
            *(one.wins, one.ties, one.losses),
        )
        for one in data.strengths
    )
    columns = (Column("system"), *(Column(name, numeric=True) for name in _HEADINGS))
    yield TableBlock(columns, rows, role="scores", file=f"strengths.{data.name}")

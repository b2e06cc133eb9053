"""All that a report says, in its order and its words. `compose` makes it, and writers lay it out.

A `role` names what a block is for, and a format may style it by that. What is `minor` on the first
screen is said further down too, so a format with one screen to fit may fold it or leave it there.
"""

from dataclasses import dataclass
from datetime import date

from validity.record import Cell, Chart, Stage, Stakes, Unit, Verdict
from validity.report.text import Span, Text, line

GRAPH = "claims"  # the label by which text refers to the claim graph
CHECKLISTS = "checklists"  # the anchor of a section that is also a file of its own


@dataclass(frozen=True)
class Heading:
    level: int  # 1 for a section
    text: Text
    short: str = ""  # where room is scarce
    status: Span | None = None


@dataclass(frozen=True)
class Paragraph:
    text: Text
    role: str = ""  # `lead`, `note` and `quiet` are set more softly than the rest
    minor: bool = False


@dataclass(frozen=True)
class Listing:
    entries: tuple[Text, ...]
    start: int | None = None  # the first number, where it is numbered
    grounds: tuple[str, ...] = ()  # for each entry, the anchor of what calls for it


@dataclass(frozen=True)
class Fact:
    label: str
    lines: tuple[Text, ...]
    role: str = ""
    markdown: str = ""  # the author's source of those lines, for a format with lists in a fact
    count: str = ""  # what a long one holds, for a format that folds it


@dataclass(frozen=True)
class Facts:
    entries: tuple[Fact, ...]
    role: str = ""


@dataclass(frozen=True)
class Code:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Column:
    name: str
    unit: Unit | None = None
    numeric: bool = False
    role: str = ""  # `verbatim` quotes responses
    note: str = ""
    stakes: Stakes | None = None  # where it holds at these only


@dataclass(frozen=True)
class TableBlock:
    """Figures and responses are kept as the record has them."""

    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell | Text, ...], ...]
    title: Text = ()
    role: str = "exhibit"  # in any other, the first cell names its row
    file: str = ""  # its name as a download
    omitted: int = 0  # rows beyond those that the record kept
    label: str = ""  # by which text refers to it


@dataclass(frozen=True)
class Figure:
    """A chart of a table."""

    chart: Chart
    table: TableBlock
    measure: str = ""  # names the axis of an `intervals` chart, where its column does not
    notes: tuple[str, ...] = ()  # one beside each row


@dataclass(frozen=True)
class Strip:
    """A finding's interval against its threshold."""

    title: str
    found: str
    needed: str
    estimate: float
    low: float | None
    high: float | None
    threshold: float
    upward: bool  # the good side is the higher
    verdict: Verdict


@dataclass(frozen=True)
class Node:
    id: str
    anchor: str
    stage: Stage
    says: str
    status: Span
    rests_on: tuple[str, ...]
    remark: str
    flag: str
    notes: tuple[str, ...] = ()  # such as its qualifier and backing


@dataclass(frozen=True)
class ClaimGraph:
    title: str
    lead: Paragraph  # how to read the drawing
    nodes: tuple[Node, ...]
    lanes: tuple[tuple[Stage, str], ...]  # each with its question
    first: str  # the anchor of the claim to look at first
    key: tuple[tuple[Span, str], ...]  # what each status means
    table: TableBlock  # the same claims, for a format whose graph leads nowhere


@dataclass(frozen=True)
class More:
    """What has no room here: these blocks, or else the section at `anchor`."""

    what: str  # such as "3 more steps"
    under: str  # the heading where it is found
    blocks: "Blocks" = ()
    anchor: str = ""


@dataclass(frozen=True)
class Scores:
    caption: Text
    table: TableBlock
    figure: Figure  # of the same rows: system, estimate, low and high
    more: More | None = None
    link: Text = ()  # to the section that has every score
    minor: bool = False


@dataclass(frozen=True)
class Ruling:
    """A claim on the first screen, with its verdict and the reasons."""

    says: Text
    status: Span
    reasons: tuple[Paragraph, ...]
    minor: bool = False


@dataclass(frozen=True)
class Rulings:
    entries: tuple[Ruling, ...]


@dataclass(frozen=True)
class ClaimCard:
    anchor: str
    says: Text
    status: Span
    standing: Text
    flag: str
    blocks: "Blocks"


@dataclass(frozen=True)
class FindingCard:
    anchor: str
    name: Text
    status: Span
    gist: Facts  # by role: `origin`, `assumes`, and any of `stated`, `found` and `accepted`
    strip: Strip | None
    blocks: "Blocks"
    pressing: bool = False


@dataclass(frozen=True)
class Gap:
    anchor: str
    assumes: Text
    remedy: Text
    plan: Code | None


@dataclass(frozen=True)
class Gaps:
    heading: Heading
    origin: str
    entries: tuple[Gap, ...]


@dataclass(frozen=True)
class Group:
    role: str
    blocks: "Blocks"
    stakes: Stakes | None = None  # where it holds at these only


@dataclass(frozen=True)
class Control:
    """A choice among `stops` or, with none, a weight out of 100."""

    label: str
    start: float | str
    stops: tuple[int | str, ...] = ()
    name: str = ""


@dataclass(frozen=True)
class Experiment:
    """Controls that choose among outcomes, every one of which is in the blocks."""

    role: str  # `stakes`, `outlook` or `weighting`
    heading: Text
    lead: Text
    controls: tuple[Control, ...]
    blocks: "Blocks"
    unit: Unit | None = None
    lowest_first: bool = False


Drawing = Figure | Strip | ClaimGraph
# A format that is read from top to bottom needs only these: see `writers/linear.py`.
Basic = Heading | Paragraph | Listing | Facts | Code | TableBlock | Ruling | Drawing
Block = Basic | More | Scores | Rulings | ClaimCard | FindingCard | Gaps | Group | Experiment
Blocks = tuple[Block, ...]


@dataclass(frozen=True)
class Answer:
    label: str
    verdict: Verdict | None  # of the decision, if one was argued
    outcomes: tuple[str, ...]
    tally: str
    verdicts: tuple[Verdict, ...]  # of each claim
    why_label: str
    why: tuple[Paragraph, ...]  # one whose role is `figures` may be folded on a small screen
    holds: Text = ()  # the furthest claim that does, for a screen with no room to list them
    next_step: Text = ()
    next_label: str = "Next step"

    @property
    def headline(self) -> Text:
        return line(" ".join([*self.outcomes, self.tally]))


@dataclass(frozen=True)
class Section:
    anchor: str
    heading: Heading
    blocks: Blocks
    holds: str = ""  # what a reader would find inside, for a format that folds it
    interactive: bool = False  # only for a format with controls


@dataclass(frozen=True)
class Attachment:
    """A figure or a table as a file of its own."""

    name: str
    title: str
    content: Drawing | TableBlock
    finding: str = ""


@dataclass(frozen=True)
class Blank:
    """A table to fill in, which lies beside a report of any format."""

    file: str
    headers: tuple[str, ...]


@dataclass(frozen=True)
class Memo:
    kind: str
    front: tuple[Basic, ...]  # what a committee reads and signs
    appendices: tuple[Basic, ...]


@dataclass(frozen=True)
class Work:
    key: str
    fields: tuple[tuple[str, str | tuple[str, ...]], ...]  # as BibTeX names them, or else `text`


@dataclass(frozen=True)
class Macro:
    """A figure that a paper's own text can quote by name."""

    path: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Paper:
    title: str
    blocks: tuple[Basic, ...]
    works: tuple[Work, ...]
    macros: tuple[Macro, ...]


@dataclass(frozen=True)
class Document:
    kind: str
    title: Text
    terms: tuple[str, ...]
    answer: Answer
    overview: Blocks  # the rest of the first screen
    notes: Blocks  # the least that a format must add if it leaves the sections out
    sections: tuple[Section, ...]
    attachments: tuple[Attachment, ...]
    version: str
    date: date
    record: bytes  # as JSON
    memo: Memo
    paper: Paper
    blanks: tuple[Blank, ...] = ()

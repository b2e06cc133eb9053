"""A paper's section as LaTeX to `\\input`, with its figures, macros and references."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from validity.report import document as d
from validity.report.document import Basic, Document, Macro
from validity.report.formats import UNSEALED, sealed
from validity.report.text import BREAK, Span, Text, line, plain
from validity.report.writers import linear, pictures
from validity.report.writers.folder import Filed, with_index
from validity.report.writers.latex.bibliography import bibliography
from validity.report.writers.latex.escaping import Escaper, names

_FIGURES = "validity-figures"
_LINES, _ACROSS = 40, 80  # of small print in a float, and the characters in one of them
_FLOATS = 12  # LaTeX holds only so many that it has yet to place
_OPENING = r"""\begingroup
\ifdefined\citep\let\cite\citep\fi
\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}
\emergencystretch=3em"""


def write(document: Document, font_dirs: Sequence[Path] = ()) -> dict[str, bytes]:
    paper, section = document.paper, _Section(document, font_dirs)
    body = "\n\n".join(section.blocks(paper.blocks))
    macros = _macros(paper.macros, section.escape)
    title = f"\\section{{{section.escape(paper.title)}}}\\label{{sec:validity}}"
    texts = {
        "validity.tex": f"{macros}{title}\n{_OPENING}\n\n{body}\n\n\\endgroup\n",
        "validity-macros.tex": macros,
        "references.bib": bibliography(paper.works, section.keys, section.escape),
    }
    drawn = section.figures | section.escape.pictures
    listed = (Filed(name, "", "", pdf) for name, pdf in drawn.items())
    return {name: sealed(f"% {UNSEALED}\n{text}".encode()) for name, text in texts.items()} | {
        f"{_FIGURES}/{name}": content for name, content in with_index(listed, "pdf").items()
    }


def _macros(macros: Sequence[Macro], escape: Escaper) -> str:
    keys = names([part for macro in macros for part in macro.path])
    lines = [files(__package__).joinpath("macros.tex").read_text(encoding="utf-8")]
    for macro in macros:
        key = "/".join(keys[part] for part in macro.path)
        lines.append(
            f"\\expandafter\\gdef\\csname validity:{key}\\endcsname{{{escape(macro.text)}}}%\n"
        )
        if not macro.path[1:]:
            lines.append(f"\\providecommand{{\\validity{key}}}{{\\validityvalue{{{key}}}}}%\n")
    return "".join(lines)


def _label(name: str, page: int) -> str:
    return f"\\label{{validity:{name}}}" if name and not page else ""


class _Section:
    def __init__(self, document: Document, font_dirs: Sequence[Path]) -> None:
        self._typesetter, self._floats = pictures.Typesetter(font_dirs), 0
        self.escape = Escaper(self._typesetter)
        self.keys = names([work.key for work in document.paper.works])
        self.figures: dict[str, bytes] = {}

    def blocks(self, blocks: Iterable[Basic]) -> Iterator[str]:
        for block in blocks:
            match block:
                case d.Heading():
                    yield f"\\{'sub' * (block.level - 1)}section{{{self._text(block.text)}}}"
                case d.Paragraph():
                    yield self._text(block.text)
                case d.Listing() if block.entries:
                    items = "".join(f"\\item {self._text(entry)}\n" for entry in block.entries)
                    yield f"\\begin{{itemize}}\n{items}\\end{{itemize}}"
                case d.TableBlock():
                    yield from self._table(block)
                case d.Figure() | d.ClaimGraph():
                    yield from self._drawing(block)

    def _text(self, text: Text) -> str:
        return "".join(map(self._span, text))

    def _span(self, span: Span) -> str:
        if span.cites:
            return f"~\\cite{{{','.join(self.keys[key] for key in span.cites)}}}"
        if span.refers:
            kind = "Figure" if span.refers == d.GRAPH else "Table"
            return f"{kind}~\\ref{{validity:{span.refers}}}"
        # In type, a quotation mark either opens or closes.
        curled = re.sub(r'(?<![^\s(])"(?=\S)', "“", span.text).replace('"', "”")
        written = " " if span == BREAK else self.escape(span.text if span.code else curled)
        written += self.escape(f" ({span.link})") if span.link else ""
        for command, wanted in {
            "texttt": span.code,
            "emph": span.emphasis,
            "textbf": span.strong,
        }.items():
            written = f"\\{command}{{{written}}}" if wanted else written
        return written

    def _float(self, kind: str, content: str) -> str:
        self._floats += 1
        relief = "\\clearpage\n" * (self._floats % _FLOATS == 0)
        return f"{relief}\\begin{{{kind}}}[tbp]\n\\centering\n{content}\n\\end{{{kind}}}"

    def _table(self, table: d.TableBlock) -> Iterator[str]:
        """A float cannot break, so a long table is several."""
        shares = linear.shares(table)
        columns = "".join(f"p{{\\dimexpr{share:.3f}\\linewidth-2\\tabcolsep}}" for share in shares)
        sides = [r"\raggedleft" if column.numeric else r"\raggedright" for column in table.columns]

        def row(cells: Sequence[Text]) -> str:
            filled = (f"{side} {self._text(cell)}" for side, cell in zip(sides, cells, strict=True))
            return f"{' & '.join(filled)} \\tabularnewline"

        parts, used = list[list[str]](), math.inf
        for cells in linear.cells(table):
            sizes = zip(cells, shares, strict=True)
            tall = max(math.ceil(len(plain(cell)) / (_ACROSS * share - 3)) for cell, share in sizes)
            if used + tall > _LINES:
                parts, used = [*parts, []], 0
            parts[-1].append(row(cells) + "[3pt]" * (tall > 1))
            used += tall + 0.3 * (tall > 1)
        header = row([line(column.name) for column in table.columns])
        for page, rows in enumerate(parts):
            caption = self._text(line(table.title, " (Continued.)" * bool(page)))
            lines = [
                f"\\caption{{{caption}}}{_label(table.label, page)}",
                "\\smallskip\\footnotesize\\tabcolsep=4pt",
                f"\\begin{{tabular}}{{{columns}}}",
                *("\\toprule", header, "\\midrule", *rows, "\\bottomrule"),
                "\\end{tabular}",
            ]
            yield self._float("table", "\n".join(lines))

    def _drawing(self, drawing: d.Figure | d.ClaimGraph) -> Iterator[str]:
        is_graph = isinstance(drawing, d.ClaimGraph)
        for page, sheet in enumerate(pictures.sheets(drawing)):
            if picture := self._typesetter.picture(sheet, "pdf"):
                name = f"{d.GRAPH if is_graph else 'scores'}{f'-{page + 1}' * bool(page)}"
                self.figures[name] = picture
                size = (
                    f"width={sheet.width / pictures.WIDTH:.2f}\\linewidth,height=0.85\\textheight"
                )
                caption = f"{sheet.alt.removesuffix('.')}.{' (Continued.)' * bool(page)}"
                yield self._float(
                    "figure",
                    f"\\includegraphics[{size},keepaspectratio]"
                    f"{{\\validitydir {_FIGURES}/{name}}}\n"
                    f"\\caption{{{self.escape(caption)}}}{_label(name, page)}",
                )

"""The claim graph, in lanes by stage."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from validity.record import STAGES, Verdict
from validity.report.document import ClaimGraph, Node
from validity.report.writers.drawing import svg
from validity.report.writers.drawing.graph_layout import GAP, Route, in_a_grid, lay_out

_SIZE, _SMALL, _LEADING, _INSET = 13, 11, 17, 12
# Past these, arrows run too thick to follow, and take long to route.
_MOST_CLAIMS, _MOST_ARROWS = 60, 150
_NO_ARROWS = "Too many arrows to draw: each claim is numbered, and names those that it rests on."
_Line = tuple[str, int, str]  # its words, their size and their colour


@dataclass(frozen=True)
class _Shape:
    box: int  # the width of a claim
    abreast: int  # the most claims in a row
    gutter: int  # the width of the lanes' names


def claim_graph(
    graph: ClaimGraph,
    *,
    id: str = "graph",
    narrow: bool = False,
    links: bool = False,
    arrows: bool = True,
) -> str:
    """SVG. With `links`, each claim leads to its place in the page. `narrow` suits a phone."""
    shape = _Shape(236, 1, 30) if narrow else _Shape(216, 3, 140)
    edges = sum(len(claim.rests_on) for claim in graph.nodes)
    arrows &= len(graph.nodes) <= _MOST_CLAIMS and edges <= _MOST_ARROWS
    graph = graph if arrows else _numbered(graph)
    rows = (_rows if arrows else _full_rows)(graph, shape.abreast)
    words = {claim.id: _words(claim, shape.box - 2 * _INSET) for claim in graph.nodes}
    heights = [max(40 + _LEADING * len(words[claim.id]) for claim in row) for row in rows]
    layout = (lay_out if arrows else in_a_grid)(rows, heights, shape.box)
    centres, width, height = layout.centres, layout.width, layout.height
    notice = [] if arrows else svg.wrap(_NO_ARROWS, shape.gutter + width, 12, 3)
    down = _LEADING * len(notice) + 8 * bool(notice)

    parts = []
    for stage, question in graph.lanes:
        spans = [
            (centres[row[0].id][1] - tall / 2, centres[row[0].id][1] + tall / 2)
            for row, tall in zip(rows, heights, strict=True)
            if row[0].stage == stage
        ]
        if spans:
            top, bottom = spans[0][0], spans[-1][1]
            parts.append(_lane(stage, "" if narrow else question, top, bottom, width, shape.gutter))
    holding = {claim.id for claim in graph.nodes if claim.status.tone == Verdict.SUPPORTED}
    parts += [_arrow(route, route.sources <= holding) for route in layout.routes]
    for row, tall in zip(rows, heights, strict=True):
        for claim in sorted(row, key=lambda claim: centres[claim.id]):
            x, y = centres[claim.id]
            node = svg.tag(
                "g",
                _box(claim, words[claim.id], shape.box, tall),
                transform=f"translate({x - shape.box / 2:.1f} {y - tall / 2:.1f})",
            )
            name = f"{claim.says} ({', '.join(filter(None, [claim.status.text, claim.flag]))})"
            href = f"#{claim.anchor}"
            parts.append(svg.tag("a", svg.tip(name) + node, href=href) if links else node)
    moved = f"translate({shape.gutter} {down + GAP / 2 - 2:g})"
    said = (svg.label(text, 0, 13 + _LEADING * at, fill="muted") for at, text in enumerate(notice))
    return svg.drawing(
        [*said, svg.tag("g", "".join(parts), transform=moved)],
        shape.gutter + width + 14,
        down + height + GAP - 4,
        id,
        graph.title,
        role="group" if links else "img",
        least=0.75 if links else None,
    )


def _numbered(graph: ClaimGraph) -> ClaimGraph:
    ordered = sorted(graph.nodes, key=lambda claim: STAGES.index(claim.stage))
    numbers = {claim.id: number for number, claim in enumerate(ordered, 1)}

    def numbered(claim: Node) -> Node:
        beneath = _runs(sorted(numbers[lower] for lower in claim.rests_on))
        notes = (f"Rests on {beneath}", *claim.notes) if beneath else claim.notes
        return replace(claim, says=f"{numbers[claim.id]}. {claim.says}", notes=notes)

    return replace(graph, nodes=tuple(map(numbered, ordered)))


def _runs(numbers: list[int]) -> str:
    """Such as "1, 4–9"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _full_rows(graph: ClaimGraph, abreast: int) -> list[list[Node]]:
    lanes = (list(lane) for _, lane in groupby(graph.nodes, lambda claim: claim.stage))
    return [lane[at : at + abreast] for lane in lanes for at in range(0, len(lane), abreast)]


def _words(claim: Node, width: int) -> list[_Line]:
    notes = (text for note in claim.notes for text in svg.wrap(note, width, _SMALL, 3))
    return [
        *((text, _SIZE, "ink") for text in svg.wrap(claim.says, width, _SIZE, 5)),
        *[(claim.remark, _SIZE, "muted")] * bool(claim.remark),
        *((text, _SMALL, "muted") for text in notes),
    ]


def _rows(graph: ClaimGraph, abreast: int) -> list[list[Node]]:
    """Stage by stage, each claim below those of its stage that it rests on."""
    rows: list[list[Node]] = []
    for stage in STAGES:
        lane: list[list[Node]] = []
        place: dict[str, int] = {}
        for claim in (claim for claim in graph.nodes if claim.stage == stage):
            at = max((place[lower] + 1 for lower in claim.rests_on if lower in place), default=0)
            while at < len(lane) and len(lane[at]) == abreast:
                at += 1
            if at == len(lane):
                lane.append([])
            lane[at].append(claim)
            place[claim.id] = at
        rows += lane
    return rows


def _lane(stage: str, question: str, top: float, bottom: float, width: float, gutter: int) -> str:
    reach = GAP / 2 - 2
    band = svg.tag(
        "rect",
        x=-gutter,
        y=top - reach,
        width=gutter + width + 14,
        height=bottom - top + 2 * reach,
        rx=6,
        fill="wash",
    )
    if not question:
        turn = f"translate({19 - gutter} {(top + bottom) / 2:.1f}) rotate(-90)"
        return band + svg.label(stage.title(), 0, 0, "middle", transform=turn, fill="muted")
    lines = svg.wrap(question, gutter - 26, 12, 3)
    return (
        band
        + svg.label(stage.title(), 14 - gutter, top + 14, font_weight="bold", font_size=13)
        + "".join(
            svg.label(text, 14 - gutter, top + 32 + 15 * place, fill="muted")
            for place, text in enumerate(lines)
        )
    )


def _arrow(route: Route, carries_support: bool) -> str:
    start, *curves = (f"{x:.1f} {y:.1f}" for x, y in route.points)
    shaft = svg.tag(
        "path",
        d=f"M{start}C{' '.join(curves)}",
        fill="none",
        stroke="faint",
        stroke_width=1.3,
        stroke_dasharray=None if carries_support else "4 3",
    )
    (x0, y0), (x, y) = route.points[-3], route.points[-1]
    turn = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(math.atan2(y - y0, x - x0)):.0f})"
    return shaft + svg.tag("path", d="M0 0l-8-4v8z", fill="faint", transform=turn) * route.arrives


def _box(claim: Node, words: list[_Line], width: int, height: int) -> str:
    colour, weakest = claim.status.tone, bool(claim.flag)
    parts = [
        svg.tag(
            "rect",
            width=width,
            height=height,
            rx=6,
            fill="paper",
            stroke=colour if weakest else "rule",
            stroke_width=2 if weakest else 1.3,
        ),
        svg.tag("g", svg.mark(colour), transform=f"translate({_INSET} 10)"),
        svg.label(
            claim.status.text.capitalize(),
            _INSET + 21,
            22,
            fill=colour,
            font_weight="bold",
            font_size=11.5,
        ),
        *(
            svg.label(text, _INSET, 44 + _LEADING * place, font_size=size, fill=fill)
            for place, (text, size, fill) in enumerate(words)
        ),
    ]
    if weakest:
        parts += [
            svg.tag("rect", x=width - 94, y=-9, width=86, height=18, rx=9, fill=colour),
            svg.label(
                claim.flag.capitalize(),
                width - 51,
                4,
                "middle",
                fill="paper",
                font_weight="bold",
                font_size=11,
            ),
        ]
    return "".join(parts)

"""Where the boxes and arrows of the claim graph go.

Graphviz places empty boxes and routes the arrows. Users' text never enters DOT, and the places are
the same whatever fonts are installed.
"""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import graphviz

from validity.report.document import Node

Point = tuple[float, float]
GAP = 36  # between rows


@dataclass(frozen=True)
class Route:
    points: list[Point]  # of a Bézier curve, from the claim beneath
    sources: set[str]  # the claims whose support runs along it
    arrives: bool  # at a claim, and not at a fork


@dataclass(frozen=True)
class Layout:
    centres: dict[str, Point]
    routes: list[Route]
    width: float
    height: float


def in_a_grid(rows: list[list[Node]], heights: list[int], box: int) -> Layout:
    """With no arrows."""
    centres, top, pitch = dict[str, Point](), 0.0, box + 14
    for at, (row, tall) in enumerate(zip(rows, heights, strict=True)):
        top += 0 if not at else 14 if row[0].stage == rows[at - 1][0].stage else GAP
        centres |= {c.id: (box / 2 + pitch * place, top + tall / 2) for place, c in enumerate(row)}
        top += tall
    return Layout(centres, [], pitch * max(map(len, rows)) - 14, top)


def lay_out(rows: list[list[Node]], heights: list[int], box: int) -> Layout:
    import pygraphviz  # late, since some machines lack it and draw no graph

    rank = {claim.id: place for place, row in enumerate(rows) for claim in row}
    node = {name: f"claim{place}" for place, name in enumerate(rank)}
    legs, level = _legs(rows, rank, node)
    dot = graphviz.Digraph(
        graph_attr={"ranksep": f"{GAP / 72}", "nodesep": "0.2"},
        node_attr={"shape": "box", "label": "", "fixedsize": "true"},
        edge_attr={"dir": "none"},
    )
    for place, tall in enumerate(heights):
        with dot.subgraph(graph_attr={"rank": "same"}) as row:
            for name in (name for name, at in level.items() if at == place):
                wide = box if name.startswith("claim") else 1
                row.node(name, width=f"{wide / 72}", height=f"{tall / 72}")
    # Unseen edges keep the rows in order, and stack them where no arrow would.
    for above, below in pairwise(rows):
        tied = any(rank[lower] == rank[c.id] - 1 for c in below for lower in c.rests_on)
        if not tied or len(above) == len(below):
            for upper, under in zip(above, below, strict=False):
                dot.edge(node[upper.id], node[under.id], style="invis", weight="50")
    order = list(legs)
    for place, ends in enumerate(order):
        trunk = all(name.startswith("fork") for name in ends)
        top, bottom = sorted(ends, key=level.__getitem__)
        ports = {"tailport": "s"} if top.startswith("fork") else {}
        ports |= {"headport": "n"} if bottom.startswith("fork") else {}
        dot.edge(top, bottom, id=str(place), weight="60" if trunk else "1", **ports)
    laid = json.loads(pygraphviz.AGraph(string=dot.source).draw(format="json0", prog="dot"))
    *_, width, height = map(float, laid["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(","))
        return x, height - y

    placed = {found["name"]: point(found["pos"]) for found in laid["objects"] if "pos" in found}
    routes = []
    for edge in laid.get("edges", []):
        if edge.get("style") != "invis":
            start, end = order[int(edge["id"])]
            points = [point(text) for text in edge["pos"].split()]
            points = points if level[start] < level[end] else points[::-1]
            arrives = end.startswith("claim")
            routes.append(Route(points, legs[start, end], arrives))
    for name in (name for name in level if name.startswith("fork")):
        (x, y), half = placed[name], heights[level[name]] / 2
        sources = {
            source for (start, _), found in legs.items() if start == name for source in found
        }
        routes.append(Route([(x, y - half), (x, y), (x, y), (x, y + half)], sources, False))
    return Layout({name: placed[n] for name, n in node.items()}, routes, width, height)


def _legs(
    rows: list[list[Node]], rank: dict[str, int], node: dict[str, str]
) -> tuple[dict[tuple[str, str], set[str]], dict[str, int]]:
    """The sources of each stretch of arrow, and the row of each node.

    Where many long arrows leave or reach one claim, they share a trunk with a fork in each row.
    Side by side, they would leave no room for the claims.
    """
    arrows = [(lower, claim.id) for row in rows for claim in row for lower in claim.rests_on]
    long = [(lower, upper) for lower, upper in arrows if abs(rank[lower] - rank[upper]) > 1]
    leaving, reaching = (Counter(ends[side] for ends in long) for side in (0, 1))
    level = {node[name]: at for name, at in rank.items()}
    legs: dict[tuple[str, str], set[str]] = {}
    for lower, upper in arrows:
        forks = {}
        if max(leaving[lower], reaching[upper]) > 2:
            hub = f"from{node[lower]}" if leaving[lower] >= reaching[upper] else f"to{node[upper]}"
            step = 1 if rank[lower] < rank[upper] else -1
            between = range(rank[lower] + step, rank[upper], step)
            forks = {f"fork{at}{hub}": at for at in between}
        level |= forks
        for leg in pairwise([node[lower], *forks, node[upper]]):
            legs.setdefault(leg, set()).add(lower)
    return legs, level

import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.report import pages
from validity.record import STAGES
from validity.report.compose.argument import graph
from validity.report.text import anchor_of
from validity.report.writers.drawing.graph import claim_graph


def shaped(*claims):
    """An audit whose claims, named by their places, have these stages and rest on these others."""
    audit = pages.korean()
    changes = [
        {"id": str(place), "stage": stage, "rests_on": [str(lower) for lower in beneath]}
        for place, (stage, beneath) in enumerate(claims)
    ]
    return audit.model_copy(
        update={"claims": [audit.claims[1].model_copy(update=c) for c in changes]}
    )


def boxes(drawing):
    found = {}
    for link in drawing.findall(".//{*}a"):
        x, y = map(float, re.findall(r"-?[\d.]+", link[1].get("transform")))
        frame = link.find(".//{*}rect")
        found[link.get("href")] = (
            x,
            y,
            x + float(frame.get("width")),
            y + float(frame.get("height")),
        )
    return found


def drawn(audit, **options):
    return ElementTree.fromstring(claim_graph(graph(audit), links=True, **options))


def arrowheads(drawing):
    return [path for path in drawing.findall(".//{*}path") if "rotate" in path.get("transform", "")]


def test_the_weakest_link_alone_is_marked():
    audit = pages.korean()
    links = drawn(audit).findall(".//{*}a")
    marked = [link.get("href") for link in links if "Weakest link" in "".join(link.itertext())]
    assert marked == [f"#{anchor_of('claim', audit.weakest_link)}"]


def test_a_claim_that_relies_on_testimony_says_so():
    assert claim_graph(graph(pages.korean())).count("(relies on testimony)") == 1


def test_users_words_stay_text():
    drawing = drawn(pages.hostile())
    assert {part.tag.partition("}")[2] for part in drawing.iter()} <= {
        "svg",
        "g",
        "a",
        "rect",
        "path",
        "circle",
        "text",
        "title",
    }
    assert "<script>window.ran=1</script>" in "".join(drawing.itertext())


@st.composite
def arguments(draw):
    size = draw(st.integers(1, 12))
    return [
        (
            draw(st.sampled_from(STAGES)),
            draw(st.sets(st.integers(0, n - 1), max_size=4)) if n else [],
        )
        for n in range(size)
    ]


@given(arguments(), st.booleans())
def test_any_argument_lies_in_lanes_with_an_arrow_into_each_claim_that_rests(claims, narrow):
    drawing = drawn(shaped(*claims), narrow=narrow)
    placed = [boxes(drawing)[f"#claim-{place}"] for place in range(len(claims))]
    for (a, (first, _)), (b, (second, _)) in combinations(zip(placed, claims, strict=True), 2):
        if first == second:
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        else:
            assert (a[1] < b[1]) == (STAGES.index(first) < STAGES.index(second))
    tips = [
        tuple(map(float, re.findall(r"-?[\d.]+", head.get("transform"))[:2]))
        for head in arrowheads(drawing)
    ]
    for (left, top, right, bottom), (_, beneath) in zip(placed, claims, strict=True):
        reached = any(left - 3 <= x <= right + 3 and top - 3 <= y <= bottom + 3 for x, y in tips)
        assert reached == bool(beneath)


@pytest.mark.parametrize(("narrow", "room"), [(False, 1000), (True, 440)])
def test_sixty_claims_stay_narrow_enough_to_read(narrow, room):
    audit = shaped(("score", []), *[("generalization", [0])] * 58, ("decision", range(1, 59)))
    assert int(drawn(audit, narrow=narrow).get("width")) <= room

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import ROOT, refusal
from validity.argument.document import parse_document
from validity.argument.editing import changed, rewritten

TEXT = """\
# About the whole
format: 1
title:   Kept as typed   # beside the title
use: {stakes: low}  # flow
claims:
    first:
        says: >-
            A long
            sentence.
        # Before the evidence
        evidence:
        - check: completeness  # the first
        # Between
        - check: precision
          threshold: 0.10
    second:
        evidence:  # none yet
        says: '007'
# The end
"""
FILES = sorted([*ROOT.glob("claims/**/*.yaml"), *ROOT.glob("validity/teach/lessons/text/*.yaml")])
TEXTS = [TEXT, TEXT.replace("\n", "\r\n"), *(path.read_text("utf-8") for path in FILES)]
WORDS = st.text(
    st.characters(exclude_categories=["Cs", "Mn", "Mc", "Lo"], max_codepoint=0x1FF), max_size=12
)
VALUES = st.recursive(
    WORDS | st.sampled_from(["0.5", "true", "null", "- a", "a: b", "# c", "*d", "김", "-1"]),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3)
        | st.dictionaries(WORDS, inner, min_size=1, max_size=3)
    ),
    max_leaves=8,
)


def edited(text, *changes):
    return rewritten(text, changed(parse_document(text).content, changes))


def places(content, path=()):
    parts = content.items() if isinstance(content, dict) else enumerate(content)
    yield (*path, "new" if isinstance(content, dict) else len(content))
    for key, part in parts:
        yield (*path, key)
        yield from places(part, (*path, key)) if isinstance(part, dict | list) else ()


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ((("title",), "New"), "title:   Kept as typed   #", "title: New   #"),
        ((("use", "stakes"), "high"), "{stakes: low}", "{stakes: high}"),
        (
            (("claims", "first", "says"), "Short."),
            ">-\n            A long\n            sentence.",
            "Short.",
        ),
        (
            (("claims", "first", "evidence", 0), None),
            "        - check: completeness  # the first\n",
            "",
        ),
        ((("claims", "first", "evidence", 1, "threshold"), "0.2"), "0.10", "0.2"),
        (
            (("claims", "first", "evidence", 2, "check"), "reruns"),
            "0.10\n",
            "0.10\n        - check: reruns\n",
        ),
        (
            (("claims", "second", "evidence", 0, "check"), "reruns"),
            "# none yet\n",
            "# none yet\n          - check: reruns\n",
        ),
    ],
)
def test_an_edit_touches_its_own_part_alone(change, old, new):
    assert edited(TEXT, change) == TEXT.replace(old, new)
    assert edited(TEXTS[1], change) == TEXT.replace(old, new).replace("\n", "\r\n")


@settings(max_examples=80)
@given(st.sampled_from(TEXTS), st.data())
def test_any_edit_reads_back_as_it_was_meant(text, data):
    content = parse_document(text).content
    path = data.draw(st.sampled_from(list(places(content))))
    wanted = changed(content, [(path, data.draw(st.none() | VALUES))])
    written = rewritten(text, wanted)
    assert parse_document(written).content == wanted
    assert not text.startswith("#") or written.splitlines()[0] == text.splitlines()[0]


def test_an_edit_that_would_reach_through_an_alias_is_refused():
    text = "a: &shared {x: 1}\nb: *shared\n"
    assert "text editor" in refusal(edited, text, (("b", "x"), "2"))

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from validity.report.authors_markdown import as_html
from validity.report.text import anchor_of, plain, prose, sentence
from validity.report.writers.html.markup import spans

PIECES = [
    "<script>",
    "<img src=x>",
    "![a](b)",
    "[a](",
    "javascript:a",
    ")",
    "`",
    "*",
    "\n",
    "# ",
    ">",
]


def tags_in(markup):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(markup)
    return found


def test_in_a_checks_sentence_only_backticks_have_a_meaning():
    shown = spans(sentence("*a* _b_ <i> `c<d>` [e](f) `"))
    assert shown == "*a* _b_ &lt;i&gt; <code>c&lt;d&gt;</code> [e](f) `"


def test_an_author_may_stress_list_and_link():
    shown = tags_in(as_html("**a**\n\n- [b](https://example.org/b)"))
    assert [tag for tag, _ in shown] == ["p", "strong", "ul", "li", "a"]
    assert shown[-1][1]["href"] == "https://example.org/b"


@pytest.mark.parametrize("text", ["<b>a</b> & b", "<!-- a -->", "# 1 of 3", "a_b_c", "[a]: b"])
def test_what_is_not_prose_shows_as_typed(text):
    assert plain(prose(text)) == text


@pytest.mark.parametrize("address", ["javascript:a", "file:///a", "../a", "//a.example", "data:,a"])
def test_links_lead_only_to_the_web(address):
    assert not any("href" in found for _, found in tags_in(as_html(f"[a]({address})")))


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_no_text_can_fetch_or_run_anything(text):
    for tag, attributes in tags_in(as_html(text) + str(spans(prose(text) + sentence(text)))):
        assert tag not in ("script", "img", "h1")
        assert set(attributes) <= {"href", "rel", "start"}
        assert attributes.get("href", "http").startswith(("http", "mailto:"))


def test_names_that_differ_get_anchors_that_differ():
    names = ["a b", "a_b", "a_20_b", "a-b", "기록", "능력", '"']
    anchors = {anchor_of("claim", name) for name in names}
    assert len(anchors) == len(names)
    assert all(anchor.isascii() and not {*anchor} & {*' "'} for anchor in anchors)

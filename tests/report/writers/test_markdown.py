import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import validity
from tests.reviewing import argument, results
from validity.report import render
from validity.report.formats import GENERATOR

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
NAME, RESPONSE = "NAME0", "RESPONSE0"
PIECES = [
    *"\\`*_|~$#!&<>[]()@:-+=.1a \n",
    "<img src=x>",
    "![a](b)",
    "&lt;",
    "</details>",
    "www.a.org",
    "http://a.org",
    "@team",
    "#12",
    "1. ",
    "한",
]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.words, self.live = [], "", ""
        self.feed(GITHUB.render(text))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")

    def handle_data(self, data):
        self.words += data.replace("\u2060", "")
        self.live += " " if self.tags[-1:] == ["code"] else f"{data} "

    @property
    def structure(self):
        return [tag for tag in self.tags if tag.strip("/") != "code"]


def markdown(audit):
    return render(audit, ["md"])["report.md"]


def audited(change=None, leader=NAME):
    written = argument(leader)
    if change:
        change(written)
    return validity.audit(written, data={"main": results((leader, "B"), wrong=RESPONSE)})


@pytest.fixture(scope="module")
def record():
    return audited()


@pytest.fixture(scope="module")
def structure(record):
    return Page(markdown(record)).structure


def test_the_first_screen_is_open_and_the_detail_folded(record):
    text = markdown(record)
    assert re.match(f"<!--.*{GENERATOR}.*-->", text)
    first = text.partition("<details>")[0]
    assert re.findall("^## (.*)", first, re.MULTILINE)[:4] == [
        "What the data show",
        "You may say",
        "You may not yet say",
        "What to do next",
    ]
    assert "1 attested" in first
    assert re.search(
        r"\*\*What blocks the decision:.*Untested: “The scores reflect the abil", first
    )
    assert RESPONSE not in first
    assert RESPONSE in text
    assert text.count("<details>") == text.count("</details>")


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_a_name_or_a_response_stays_text(record, structure, text):
    stored, spelt = record.model_dump_json(), json.dumps(text)[1:-1]
    other = validity.Audit.model_validate_json(stored.replace(NAME, spelt).replace(RESPONSE, spelt))
    page = Page(markdown(other))
    assert page.structure == structure
    assert f"\n{' '.join(text.split())}\n" in page.words  # a whole cell
    assert not re.search(r"(?<![a-z0-9])@\w|#\d|://|\bwww\.", page.live)


def test_an_authors_prose_is_markdown_without_html_or_images():
    def write(written):
        written["claims"]["leads"]["says"] = 'It is *"far"*ahead <img src=x> @team'
        written["claims"]["leads"]["warrant"] = (
            "# Why\n\n- see [this](https://example.org) and [that](javascript:x)\n"
            "- ![a chart](https://example.org/x.png)\n\n</details>\n\n```\nx = 1\n```"
        )

    text = markdown(audited(write))
    page = Page(text)
    assert "img" not in page.tags
    assert page.tags.count("a") == page.tags.count("h1") == 1
    assert page.tags.count("details") == page.tags.count("/details")
    assert "@team" not in page.live
    assert all(words in page.words for words in ("<img src=x>", "a chart", "x = 1"))
    graph = text.partition("```mermaid")[2].partition("```")[0]
    assert "#60;img src#61;x#62;" in graph


def test_emphasis_survives_beside_letters():
    page = Page(markdown(audited(lambda a: a["use"].update(purpose="**모의 자료**로 *고른다*"))))
    assert "모의 자료로 고른다" in page.words
    assert "em" in page.tags

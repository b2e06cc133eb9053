"""What an author wrote in Markdown, as HTML that can neither run nor fetch anything."""

import html
import re
from functools import lru_cache

import nh3
from markdown import Markdown

_TAGS = {"p", "br", "em", "strong", "code", "pre", "a", "ul", "ol", "li", "blockquote"}
# Reading marks takes time that grows with their square. Prose with more is shown as typed.
_MOST_MARKS = 200


@lru_cache(maxsize=1024)
def as_html(text: str) -> str:
    """HTML and images within it show as typed."""
    return nh3.clean(
        _rendered(text) or html.escape(text),
        tags=_TAGS,
        attributes={"a": {"href"}},
        url_schemes={"http", "https", "mailto"},
        attribute_filter=_absolute_links,
    )


def _rendered(text: str) -> str:
    if len(re.findall(r"[\[`*_>]|^ *[-+\d]|    |\n\n", text, re.M)) > _MOST_MARKS:
        return ""
    reader = Markdown(extensions=["fenced_code"])
    reader.preprocessors.deregister("html_block")
    for name in ("html", "image_link", "image_reference", "short_image_ref", "automail"):
        reader.inlinePatterns.deregister(name)
    for name in ("hashheader", "setextheader", "hr"):  # they would upset the page's own
        reader.parser.blockprocessors.deregister(name)
    return reader.convert(text)


def _absolute_links(tag: str, attribute: str, value: str) -> str | None:
    """A relative link would lead into the reader's own files."""
    return None if attribute == "href" and not re.match(r"https?://|mailto:", value) else value

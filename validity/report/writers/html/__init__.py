"""The report as one HTML file that works offline, and its parts for a notebook."""

import base64
import hashlib
import itertools
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from validity.record import Verdict
from validity.report.authors_markdown import as_html
from validity.report.document import Document, FindingCard
from validity.report.formats import GENERATOR
from validity.report.text import counted, plain, spelt_out
from validity.report.writers.csv_tables import remarks
from validity.report.writers.drawing import draw, svg
from validity.report.writers.drawing.graph import claim_graph
from validity.report.writers.html import markup

_LOADER = PackageLoader(__name__)


def write(document: Document, font_dirs: object = ()) -> str:
    script = _asset("page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return fill(environment(), "page.html", document=document, script=script, script_digest=digest)


def notebook(shown: Document | FindingCard) -> str:
    """No script, and no style that reaches beyond its own box."""
    return fill(environment(), "notebook.html", shown=shown)


def fill(templates: Environment, name: str, /, **given: object) -> str:
    serial = itertools.count(1)
    own = {"notebook": name == "notebook.html", "new_id": lambda: f"figure-{next(serial)}"}
    return spelt_out(templates.get_template(name).render(**own, **given))


def _asset(name: str) -> Markup:
    return Markup(_LOADER.get_source(environment(), name)[0])


@cache
def environment() -> Environment:
    made = Environment(
        loader=_LOADER,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(
        spans=markup.spans,
        plain=plain,
        counted=counted,
        markdown=lambda text: Markup(as_html(text)),
        kind=lambda block: type(block).__name__,
    )
    made.globals.update(
        GENERATOR=GENERATOR,
        VERDICTS=list(Verdict),
        asset=_asset,
        claim_graph=claim_graph,
        draw=draw,
        markup=markup,
        remarks=remarks,
        svg=svg,
    )
    return made

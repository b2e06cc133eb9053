"""Each view as HTML. Verdicts, cards and the graph are the report's own."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader

from validity.problems import InputError, Problem
from validity.record import STAGES, Audit, status_of
from validity.report.compose import answer, argument, first_screen, plan, rules
from validity.report.formats import can_draw_graph
from validity.report.text import anchor_of, line, prose, quoting
from validity.report.writers import html
from validity.teach.lessons import LESSONS
from validity.teach.templates import PURPOSES
from validity.workbench import claim_panel, data_page, lesson_page, purpose_page, workspace
from validity.workbench.bench import Bench, State
from validity.workbench.claim_forms import Form, claim_fields
from validity.workbench.claim_panel import Panel
from validity.workbench.downloads import DOWNLOADS
from validity.workbench.fields import as_list, mapping
from validity.workbench.first_argument import is_unbegun
from validity.workbench.mends import Mend, mends_in, plainly

Query = Mapping[str, str]
_BRING = "Plan for each gap. Then get the table to fill in under Hand in, and bring it to Data."


def fill(name: str, query: Query, **given: Any) -> str:
    def address(path: str = "/", **more: Any) -> str:
        kept = {key: query[key] for key in ("token", "argument") if key in query}
        return f"{path}?{urlencode({k: v for k, v in (kept | more).items() if v is not None})}"

    return html.fill(_environment(), name, address=address, query=query, **given)


def start(query: Query) -> str:
    return fill(
        "start.html",
        query,
        arguments=workspace.arguments(),
        tables=[query["results"]] if "results" in query else workspace.tables(),
        templates=PURPOSES,
        lessons=LESSONS,
    )


def view(bench: Bench, query: Query) -> str:
    with bench.lock:
        state = bench.state()
        content, handout = mapping(state.content), lesson_page.handout_of(bench.path)
        name = query.get("view", "argument")
        shown: dict[str, Any] = {
            "state": state,
            "title": str(content.get("title") or bench.path.name),
            "problems": with_mends(state.problems, bench, state),
            "can_undo": bench.can_undo(),
            "unbegun": is_unbegun(content),
            "handout": handout,
            "view": name,
        }
        sets = list(mapping(content.get("data"))) or ["main"]
        if name == "data" and content:
            chosen = query.get("data") if query.get("data") in sets else sets[0]
            page = data_page.page(bench, state, str(chosen))
            return fill("data.html", query, **shown, data=page, sets=sets)
        if name == "lesson" and handout:
            parts = list(lesson_page.parts(handout, bench.path))
            return fill("lesson.html", query, **shown, parts=parts)
        if not (audit := state.audit):
            return fill("broken.html", query, **shown)
        if name == "purpose":
            own = list(purpose_page.fields(content, bench.auditor.datasets.get(sets[0])))
            return fill("purpose.html", query, **shown, form=Form("Purpose", (), own))
        found = answer.answer(audit)
        if audit.plan and not audit.data:
            found = replace(found, next_step=line(_BRING))
        shown |= {"answer": found, "terms": first_screen.terms(audit)}
        if name == "hand-in":
            blanks = plan.blanks(audit.plan) if audit.plan else ()
            return fill("hand_in.html", query, **shown, downloads=DOWNLOADS, blanks=blanks)
        return fill("argument.html", query, **shown, **_argument(bench, state, audit, query))


def _argument(bench: Bench, state: State, audit: Audit, query: Query) -> dict[str, Any]:
    ids = [claim.id for claim in audit.claims]
    chosen = query["claim"] if query.get("claim") in ids else audit.weakest_link or ids[-1]
    panel = Panel(audit, state.content, audit.claim(chosen), bench.auditor.datasets)
    graph = argument.graph(audit)
    nodes = [
        replace(node, remark=f"Changed: was {state.moved[node.id].partition(',')[0]}")
        if node.id in state.moved
        else node
        for node in graph.nodes
    ]
    adding = None
    if "add" in query:
        against = int(query["rebuttal"]) if query.get("rebuttal", "").isdecimal() else None
        adding = panel.new_check(query["add"], query.get("threat", ""), against)
    new = claim_fields(audit, {"rests_on": chosen}, panel.dataset)
    data = next(iter(bench.auditor.datasets), "main")
    return {
        "audit": audit,
        "graph": replace(graph, nodes=tuple(nodes)),
        "drawable": can_draw_graph(),
        "panel": panel,
        "adding": adding,
        "checks": claim_panel.checks(),
        "new_claim": Form("Add a claim", (), new, new=True),
        "candidates": list(rules.on_first_screen(audit)),
        "plainly": lambda said: plainly(said or "", bench.offers),
        "mends_for": lambda f: [
            *mends_in(
                f.remedy or "", bench.offers, state.content, f.scope.data if f.scope else data
            )
        ],
    }


def with_mends(
    problems: list[Problem], bench: Bench, state: State
) -> list[tuple[Problem, list[Mend]]]:
    first = next(iter(mapping(mapping(state.content).get("data"))), "main")

    def data_of(problem: Problem) -> str:
        return str(problem.key[1]) if problem.key[:1] == ("data",) and problem.key[1:] else first

    def placed(problem: Problem) -> Problem:
        """A line of the argument means nothing to one who is choosing columns."""
        of_data = problem.key[:1] == ("data",) and problem.file == bench.path.as_posix()
        said = replace(problem, mend=plainly(problem.mend, bench.offers))
        return replace(said, file=None, line=None, key=()) if of_data else said

    return [
        (
            placed(p),
            [*mends_in(f"{p.cause} {p.mend}", bench.offers, state.content, data_of(p), p.key)],
        )
        for p in problems
    ]


def refusal(error: InputError, query: Query) -> str:
    """Lines are left out: they are those of a file that was never saved."""
    problems = [replace(p, file=None, line=None, key=()) if p.line else p for p in error.problems]
    return fill("refusal.html", query, problems=[(problem, []) for problem in problems])


@cache
def _environment() -> Environment:
    report = html.environment()
    assert report.loader
    environment = report.overlay(loader=ChoiceLoader([PackageLoader(__package__), report.loader]))
    environment.filters = report.filters | {"prose": prose, "quoting": quoting, "listed": as_list}
    environment.filters["anchored"] = lambda claim: (anchor_of("claim", claim), claim)
    environment.globals = report.globals | {
        "anchor_of": anchor_of,
        "status_of": status_of,
        "STAGES": STAGES,
        "MOST_BYTES": workspace.MOST_BYTES,
        "MOST_FILES": workspace.MOST_FILES,
    }
    return environment

"""Sentences on what the data show, whatever is claimed."""

import numpy as np

from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.unknowns import has_unknowns, without_failed
from validity.checks.core.unknowns_text import short_of_runs, under_fewer_conditions
from validity.data.cells import names_of
from validity.data.expected import missing_from
from validity.data.scope import Scope
from validity.data.votes import one_side_of
from validity.problems import counted, listed
from validity.record import Score, figure
from validity.scoring import scores_of

_SHOCKED = " Whole runs differ by more than chance, and the intervals and ranks allow for that."
_WANTED = {
    "n": "The number of items behind each total (`n`).",
    "item": "Each system's result on each item (`system`, `item`, `score`), which lets "
    "comparisons be paired and missing items be seen.",
    "status": "How each attempt ended (`status`), and how errors and timeouts were scored.",
    "run": "At least three independent runs (`run`), and whether the best was reported.",
    "temperature": "The prompt, scaffold, judge and sampling settings of each system.",
    "facet": "What each item tests (`facet`), and how the items were chosen.",
    "response": "A sample of responses with their expected answers, to check the scoring.",
}


def who_leads(scope: Scope, scores: list[Score], labels: HumanLabels | None) -> str:
    """Of scores that have ranks."""
    return _who_leads(scope, scores, labels) + _SHOCKED * bool(shocked_runs(scope))


def _who_leads(scope: Scope, scores: list[Score], labels: HumanLabels | None) -> str:
    first = [score.system for score in scores if score.best_rank == 1]
    if np.isnan(scores_of(scope).ranking.leads.estimate).all():
        return "They have no scored item in common, so they cannot be compared."
    if len(first) == len(scores):
        return f"{'Either' if len(first) == 2 else f'Any of the {len(first)}'} could be first."
    if missing_from(scope, True).fewer_conditions:
        return "These scores cannot be compared as they stand."
    start = _limited(scope)
    if len(first) > 1:
        return (
            f"{start}{len(first)} of the {len(scores)} systems could be first: {listed(first, 4)}."
        )
    own = scope.systems.index(first[0])
    rivals = [at for at in range(len(scores)) if at != own]
    sound = without_failed(scope)
    if (
        sound is not scope
        and not (scores_of(sound).leads([own] * len(rivals), rivals).plain[0] > 0).all()
    ):
        return f"{first[0]} is clearly ahead only if failed runs count as they were scored."
    rivals = [at for at in rivals if labels and labels.labelled[at] and labels.labelled[own]]
    if labels and rivals and not (labels.leads([own] * len(rivals), rivals).plain[0] > 0).all():
        return f"{first[0]} is ahead by the judge's scores, but not clearly by people's labels."
    others = "the other" if len(scores) == 2 else "all the others"
    return f"{start}{first[0]} is ahead of {others}, by more than chance."


def _limited(scope: Scope) -> str:
    """The opening of a sentence that holds only for one metric, or for the known results."""
    partly = has_unknowns(scope) or (scope.crossed and np.isnan(scope.matrix).any())
    if len(scope.dataset.declared) > 1:
        among = " and among the answers that have a score" if partly else ""
        return f"On `{scope.metric.name}`{among}, "
    return "Among the answers that have a score, " if partly else ""


def extent(scope: Scope) -> list[str]:
    if not scope.has("item"):
        return ["These are totals: the results for each item are not given."]
    rows, systems, items = scope.rows, len(scope.systems), counted(len(scope.items), "item")
    if scope.dataset.of_votes:
        return [_extent_of_votes(scope)]
    each = scores_of(scope).seen.sum(axis=1)
    least, most = int(each.min()), int(each.max())
    if least == len(scope.items):
        who = {1: "It has", 2: "Both have"}.get(systems, f"All {systems} systems have")
        sentence = f"{who} scores on {'all ' if least > 1 else ''}{items}"
    else:
        span = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        sentence = f"{'It has' if systems == 1 else 'The systems have'} scores on {span} of {items}"
    if rows.varies("run"):
        least, most = (
            round(float(end(np.median(scope.repeats.runs, axis=1)))) for end in (min, max)
        )
        if 0 < least < most:
            sentence += f", in {least} to {most} runs"
        elif (runs := round(float(np.median(scope.repeats.runs)))) > 1:
            sentence += f", in {runs} runs"
    if broken := float((rows.failed | np.isnan(rows.score)).mean()):
        sentence += f", and {figure(broken, 'share')} of results failed or went unscored"
    elif names_of(rows.labels("status")) != [""]:
        sentence += ", and no run broke"
    missing = missing_from(scope, True)
    if missing.fewer_conditions:
        return [f"{sentence}.", under_fewer_conditions(missing)]
    return [f"{sentence}.", *([short_of_runs(missing)] if missing.fewer_runs else [])]


def _extent_of_votes(scope: Scope) -> str:
    each, rows = (
        np.bincount(scope.rows.system, minlength=len(scope.systems)),
        one_side_of(scope.rows),
    )
    span = " to ".join(f"{count:,}" for count in sorted({each.min(), each.max()}))
    sentence = f"{counted(len(rows), 'vote')} on {counted(len(scope.items), 'prompt')}"
    sentence += f", with {span} for each system" * (len(each) > 2)
    broken = float((scope.rows.failed | np.isnan(scope.rows.score)).mean())
    return sentence + (f". {figure(broken, 'share')} failed or have no verdict." if broken else ".")


def to_ask_for(scope: Scope) -> list[str]:
    spared = {"run"} if scope.dataset.spec.deterministic else set()
    spared |= {"n"} if scope.dataset.spec.suite else set()  # each source is asked for its own
    lacking = (text for key, text in _WANTED.items() if not (scope.has(key) or key in spared))
    return [] if scope.has("item") else list(lacking)

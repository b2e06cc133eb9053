"""What the data show, whatever is claimed."""

import numpy as np

from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs
from validity.checks.core.assessment import number
from validity.checks.core.human_labels import HumanLabels, human_labels
from validity.checks.core.human_labels_text import beside_the_scores
from validity.checks.core.measurement import Untested
from validity.checks.score.signs.sign import Sighting
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.engine.audit.testimony import FINGERPRINT_DIGITS
from validity.problems import counted, listed, quoted
from validity.record import DataSummary, Score, Weighting, figure
from validity.scoring import scores_of
from validity.stats.arrays import row_means
from validity.stats.means import Means, differences


def scores_listed(scope: Scope) -> list[Score]:
    """The best first. Totals that do not say of how many items get no interval."""
    scores, sampled = (
        scores_of(scope).each,
        len(scope.items) > 1 or bool(scope.has_counts and scope.scale),
    )
    count = scores_of(scope).count
    best, worst = (
        scores_of(scope).ranking.ranges() if _rankable(scope) else ([None] * len(scores),) * 2
    )
    return [
        Score(
            data=scope.dataset.name,
            metric=scope.metric.name,
            system=scope.systems[at],
            estimate=number(scores.estimate[at]),
            low=number(scores[at].low) if known else None,
            high=number(scores[at].high) if known else None,
            items=int(count[at]) if sampled and np.isfinite(count[at]) else None,
            approximate=sampled and scores.approximate,
            best_rank=best[at],
            worst_rank=worst[at],
        )
        for at in scores_of(scope).order
        for known in [sampled and not np.isnan(scores.estimate[at])]
    ]


def summary_of(
    scope: Scope, scores: list[Score], signs: list[Sighting], read: set[str]
) -> DataSummary:
    dataset, labels = scope.dataset, human_labels(scope)
    # Beside a sign of misreading, a word on who leads would be taken for a finding.
    shows = [sign.brief for sign in signs] or _leaders(scope, scores, labels)
    shows += [beside_the_scores(labels, scope.systems)] if labels else []
    return DataSummary(
        name=dataset.name,
        fingerprint=dataset.fingerprint[:FINGERPRINT_DIGITS],
        metric=scope.metric.name,
        unit=scope.unit,
        scale=scope.scale,
        higher_is_better=scope.metric.higher_is_better,
        systems=len(scope.systems),
        items=len(scope.items) if scope.has("item") else None,
        rows=len(scope.all_rows),
        sampling=dataset.spec.sampling or "not stated",
        shows=[*shows, *_extent(scope)],
        weighting=_weighting(scope),
        ask_for=[] if scope.has("item") else _ask_for(scope),
        unread=dataset.unread(read),
        unread_files=dataset.unread_files,
    )


def _rankable(scope: Scope) -> bool:
    try:
        needs.same_questions(scope)
    except Untested:
        return False
    return min(scope.matrix.shape) > 1 and scope.metric.higher_is_better is not None


def _leaders(scope: Scope, scores: list[Score], labels: HumanLabels | None) -> list[str]:
    if not _rankable(scope):
        return []
    if np.isnan(scores_of(scope).ranking.leads.estimate).all():
        return ["They have no scored item in common, so they cannot be compared."]
    first = [score.system for score in scores if score.best_rank == 1]
    if len(first) == len(scores):
        return [
            "Either could be first."
            if len(first) == 2
            else f"Any of the {len(first)} could be first."
        ]
    others = "the other" if len(scores) == 2 else "all the others"
    if shocked_runs(scope):
        lead = (
            f"{scores[0].system} is ahead in these runs, but whole runs differ by more than chance."
        )
        return [f"{lead} The intervals and ranks here leave that out."]
    if scope.presence.under_fewer_conditions.any():
        return ["These scores cannot be compared as they stand."]
    limits = [f"on `{scope.metric.name}`"] if len(scope.dataset.declared) > 1 else []
    if scope.has_unknowns or np.isnan(scope.matrix).any():
        limits.append("among the answers that have a score")
    start = f"{' and '.join(limits)}, ".removeprefix(", ")
    start = start[:1].upper() + start[1:]
    if len(first) == 1 and _owed_to_failures(scope, first[0]):
        return [f"{first[0]} is clearly ahead only if failed runs count as they were scored."]
    if len(first) == 1 and labels and not _leads_on(labels, first[0]):
        return [f"{first[0]} is ahead by the judge's scores, but not clearly by people's labels."]
    if len(first) == 1:
        return [f"{start}{first[0]} is ahead of {others}, by more than chance."]
    return [f"{start}{len(first)} of the {len(scores)} systems could be first: {listed(first, 4)}."]


def _owed_to_failures(scope: Scope, leader: str) -> bool:
    if (sound := scope.without_failed) is scope:
        return False
    merit, own = scope.sign * sound.matrix, scope.systems.index(leader)
    leads = Means.of(
        merit[own] - np.delete(merit, own, 0), differences(scope.scale), scope.sampling
    )
    return not (leads.plain[0] > 0).all()


def _leads_on(labels: HumanLabels, leader: str) -> bool:
    own = labels.scope.systems.index(leader)
    rivals = [
        int(at) for at in np.flatnonzero(labels.labelled) if at != own and labels.labelled[own]
    ]
    return not rivals or bool((labels.leads([own] * len(rivals), rivals).plain[0] > 0).all())


def _extent(scope: Scope) -> list[str]:
    rows, systems = scope.rows, len(scope.systems)
    if not scope.has("item"):
        return ["These are totals: the results for each item are not given."]
    each = (~np.isnan(scope.matrix)).sum(axis=1)
    who = {1: "It has", 2: "Both have"}.get(systems, f"All {systems} systems have")
    if each.min() == len(scope.items):
        sentence = (
            f"{who} scores on {'all ' if each.min() > 1 else ''}{counted(len(scope.items), 'item')}"
        )
    else:
        least, most = int(each.min()), int(each.max())
        span = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        sentence = (
            f"{'It has' if systems == 1 else 'The systems have'} scores on {span} of "
            f"{counted(len(scope.items), 'item')}"
        )
    if rows.varies("run"):
        fewest, most = (
            round(float(end(np.median(scope.repeats.runs, axis=1)))) for end in (min, max)
        )
        if 0 < fewest < most:
            sentence += f", in {fewest} to {most} runs"
        elif (runs := round(float(np.median(scope.repeats.runs)))) > 1:
            sentence += f", in {runs} runs"
    broken = float((rows.failed | np.isnan(rows.score)).mean())
    if broken:
        sentence += f", and {figure(broken, 'share')} of results failed or went unscored"
    elif names_of(rows.labels("status")) != [""]:
        sentence += ", and no run broke"
    return [f"{sentence}.", *_missing(scope)]


def _missing(scope: Scope) -> list[str]:
    presence, names = scope.presence, np.array(scope.systems, dtype=object)
    if (fewer := presence.under_fewer_conditions).any():
        columns = quoted(presence.columns)
        return [f"{listed(names[fewer], 3)} did not run under every {columns} that others did."]
    partial = presence.partial.any(axis=1)
    return [f"Some runs of {listed(names[partial], 3)} have no row."] if partial.any() else []


def _weighting(scope: Scope) -> Weighting | None:
    weights, strata = scope.dataset.spec.weights, scope.sampling.strata
    if weights is None or strata is None:
        return None
    means = {group: row_means(scope.matrix[:, strata == at]) for at, group in enumerate(scope.mix)}
    if np.isnan(list(means.values())).any():
        return None
    return Weighting(
        title=f"Weight of each {weights.by}",
        unit=scope.unit,
        weights=scope.mix,
        values={
            s: {g: number(m[at]) or 0.0 for g, m in means.items()}
            for at, s in enumerate(scope.systems)
        },
    )


def _ask_for(scope: Scope) -> list[str]:
    wanted = {
        "n": "The number of items behind each total (`n`).",
        "item": "Each system's result on each item (`system`, `item`, `score`), which lets "
        "comparisons be paired and missing items be seen.",
        "status": "How each attempt ended (`status`), and how errors and timeouts were scored.",
        "run": "At least three independent runs (`run`), and whether the best was reported.",
        "temperature": "The prompt, scaffold, judge and sampling settings of each system.",
        "facet": "What each item tests (`facet`), and how the items were chosen.",
        "response": "A sample of responses with their expected answers, to check the scoring.",
    }
    return [text for column, text in wanted.items() if not scope.has(column)]

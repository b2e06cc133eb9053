"""Words for what people's labels say of a judge's scores."""

from collections.abc import Collection

import numpy as np

from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.wording import Wording
from validity.data.pasting import flag
from validity.data.tables.scoring_hints import scoring_line
from validity.problems import listed
from validity.record import Verdict, amount, figure
from validity.scoring import scores_of


def beside_the_scores(labels: HumanLabels, systems: Collection[str]) -> str:
    """Of these systems, those whose score the labels move most."""
    scope, means = labels.scope, labels.means
    gaps = means - scores_of(scope).estimate
    places = [
        at
        for at in scores_of(scope).order
        if scope.systems[at] in systems and not np.isnan(means[at])
    ]
    moved = (
        sorted(places, key=lambda at: -abs(gaps[at].round(12)))[:3]
        if labels.on_scale
        else places[:3]
    )

    def put(at: int) -> str:
        if not labels.on_scale:
            return f"{scope.systems[at]} at {figure(means[at], 'number')}"
        side = f"{amount(abs(gaps[at]), scope.unit)} {'above' if gaps[at] > 0 else 'below'}"
        side = side if abs(gaps[at]) > 1e-9 else "the same as"
        return f"{scope.systems[at]} at {figure(means[at], scope.unit)} ({side} its score)"

    whose = "People's labels" if labels.complete else "People's labels on some of the answers"
    said = listed(put(at) for at in places if at in moved)
    return f"{whose} (`{labels.column}`) put {said}." if said else ""


def unlabelled(check: str, labels: HumanLabels, systems: Collection[str]) -> list[str]:
    """A reservation, where the labels could not speak of these systems."""
    names = [s for s, has in zip(labels.scope.systems, labels.labelled, strict=True) if not has]
    if not (lacking := listed((name for name in names if name in systems), 3)):
        return []
    return [f"`{check}` could not be held to `{labels.column}` for {lacking}, with no labels."]


def off_scale(check: str, labels: HumanLabels) -> str:
    return f"`{check}` could not be held to `{labels.column}`, which is on another scale."


def not_borne_out(labels: HumanLabels, summary: str, assumes: str, verdict: Verdict) -> Wording:
    """Where the scores support a finding and the labels do not."""
    by_labels = flag("column", f"score={labels.column}")
    remedy = f"Score by the labels (`{by_labels}`), or mend the judge."
    if not labels.complete:
        remedy = f"Have more answers labelled, drawn at random (column `{labels.column}`)."
        if labels.on_scale and scores_of(labels.scope).is_mean:
            line = scoring_line({"method": "corrected", "against": labels.column})
            remedy += f" To learn how many, set {line}."
    outcome = "does not hold" if verdict is Verdict.REFUTED else "is not shown to hold"
    return Wording(
        f"{summary} On the labels, this {outcome}.",
        f"By the judge's scores, though not by people's labels: {assumes}",
        remedy,
    )

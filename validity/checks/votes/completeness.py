"""Does nearly every vote have a verdict? No system of an arena owes every prompt."""

from dataclasses import replace

import numpy as np

from validity.checks.core.check import AnyCheck
from validity.checks.core.exhibits import ordered_table
from validity.checks.core.measurement import Measurement
from validity.checks.core.options import Options
from validity.checks.score import completeness
from validity.checks.votes import completeness_text as text
from validity.checks.votes.completeness_text import Facts
from validity.data.scope import Scope
from validity.scoring.bradley_terry import BradleyTerry
from validity.stats.arrays import ratio
from validity.stats.effects import Interval
from validity.stats.order import ascending


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    scores = scope.once(BradleyTerry)
    absent, held, known = (
        votes.count()[scores.places].astype(int)
        for votes in (scores.lacking, scores.votes, scores.arena.votes)
    )
    shares = np.nan_to_num(ratio(known, held + absent))
    order, listed = ascending(shares), scope.listed_items or []
    counts = {"votes": held, "with no verdict": held - known, "lacking": absent}
    names = {"system": scope.systems}
    table = ordered_table(text.SYSTEMS, order, names, {"complete": shares}, counts, unit="share")
    unrun = len(set(listed) - set(scores.field.items))
    return Measurement(
        Interval(float(shares.min())),
        Facts(scope.systems[order[0]], int((held + absent - known)[order[0]]), bool(absent.any())),
        {"systems": table},
        reservations=[text.never_voted_on(unrun)] if unrun and not absent.any() else [],
    )


_USUAL: AnyCheck = completeness.CHECK
CHECK = replace(_USUAL, measure=measure, **text.WORDS)

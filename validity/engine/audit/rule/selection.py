"""Which candidates a rule keeps. With K candidates and m requirements, at two-sided levels:

| To show that a candidate | Level | Since |
|---|---|---|
| fails a requirement | 5% / m | any one failure would rule out the true best |
| meets one, and may rule out a rival | 5% / K | any of K could pass by luck |
| trails a rival | 5% / (K - 1) | any one rival could lead the true best by luck |
| is the winner under `best` | 5% | it must pass every test, and only one candidate can |

So the true best is lost at most 2.5% of the time to the requirements, and 2.5% to its rivals.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.checks.decision.aggregation import AggregationOptions
from validity.engine.audit.bound import Link
from validity.engine.audit.rule import rule_text as text
from validity.engine.audit.rule.contests import assessed, leads, limit_of, meets
from validity.engine.audit.rule.outcome import Screened, Selection, Terms, standing_of
from validity.record import Stakes, Verdict
from validity.scoring import scores_of
from validity.stats.effects import ALPHA
from validity.stats.order import descending

_ANY: Stakes = "low"  # a limit and a lead are the same at all stakes
# Only the strongest are tried against each candidate. To try fewer can only keep more.
_MOST_TRIED = 5


def select(terms: Terms) -> Selection:
    count = len(terms.candidates)
    to_pass = ALPHA / count if terms.rule == "shortlist" else ALPHA
    shown: list[Assessment] = []  # the tests that ruled somebody out
    screened = {}
    for name in terms.candidates:
        tests = [_screen(s, name, to_pass, ALPHA / len(terms.screens)) for s in terms.screens]
        screened[name] = [found for found, _ in tests]
        shown += [failure for _, failure in tests if failure][:1]
    field = [name for name in screened if standing_of(screened[name]) is not Verdict.REFUTED]
    merit, merits, lack = _ranked(terms, field)
    field = [name for name in merits if name in field]
    known = [name for name in field if not np.isnan(merits[name])]
    lead, behind = None, dict[str, str]()
    if terms.rule == "best" and known[1:] and not lack:
        lead = leads(merit, field[0], field[1:])
        lack = lead.outcome if isinstance(lead.outcome, Untested) else None
    if lead and _holds(lead) and standing_of(screened[field[0]]) is Verdict.SUPPORTED:
        behind, shown = dict.fromkeys(field[1:], field[0]), [*shown, lead]
    else:
        for name, rival, test in _trailing(terms, merit, known):
            if isinstance(test.outcome, Untested):
                lack = lack or test.outcome
            else:
                behind[name] = rival
                shown.append(test)
    reservations = dict.fromkeys(said for test in shown for said in test.reservations(_ANY))
    return Selection(terms, merits, screened, behind, lead, lack, list(reservations))


def _holds(test: Assessment) -> bool:
    return test.verdict(_ANY) is Verdict.SUPPORTED


def _screen(
    screen: Link, candidate: str, to_pass: float, to_fail: float
) -> tuple[Screened, Assessment | None]:
    """With the test that shows a failure, if one does."""
    passing = meets(screen, candidate, to_pass)
    if isinstance(passing.outcome, Untested):
        return Screened(Verdict.UNTESTED), None
    value, (low, high) = passing.outcome.statistic, passing.outcome.facts.effects.limits(to_fail)
    if getattr(screen.options, "at_least", None) is None:
        value, short = replace(value, low=float(low[0])), low[0] > limit_of(screen)
    else:
        value, short = replace(value, high=float(high[0])), high[0] < limit_of(screen)
    if short and _holds(failing := meets(screen, candidate, to_fail, opposite=True)):
        return Screened(Verdict.REFUTED, value), failing
    return Screened(Verdict.SUPPORTED if _holds(passing) else Verdict.INCONCLUSIVE, value), None


def _ranked(terms: Terms, field: Sequence[str]) -> tuple[Link, dict[str, float], Untested | None]:
    """The link to compare by, each candidate's merit, and what the field lacks to be compared."""
    merit, lack = terms.merit, None
    scope, found, order = merit.scope, dict[str, float](), list[str]()
    if isinstance(merit.options, AggregationOptions):
        scope = scope.among(field)
        merit = replace(merit, scope=scope)
        if field[1:]:
            weighed = assessed(merit.check, merit.options, scope, merit).outcome
            if isinstance(weighed, Untested):
                lack = weighed
            else:
                found = dict(zip(scope.systems, weighed.facts.contest.totals, strict=True))
                order = [scope.systems[at] for at in descending(weighed.facts.contest.totals)]
    elif len(scope.all_rows):
        found = dict(zip(scope.systems, scores_of(scope).estimate, strict=True))
        order = [scope.systems[at] for at in scores_of(scope).order]
    names = (name for name in (*order, *terms.candidates) if name in terms.candidates)
    merits = {name: float(found.get(name, np.nan)) for name in names}
    if field[1:] and (unscored := [name for name in field if np.isnan(merits[name])]):
        lack = lack or text.no_scores(unscored)
    return merit, merits, lack


def _trailing(
    terms: Terms, merit: Link, field: Sequence[str]
) -> Iterator[tuple[str, str, Assessment]]:
    """Each that a rival rules out, with the rival and the test. Also the tests that were untested.

    A rival that may itself fail a requirement rules nobody out.
    """
    count, kept = len(terms.candidates), list[str]()
    alpha = ALPHA / max(count - 1, 1)

    @cache
    def is_sound(name: str) -> bool:
        return all(_holds(meets(screen, name, ALPHA / count)) for screen in terms.screens)

    @cache
    def close_to(rival: str) -> set[str]:
        """Those that it does not lead even as scored. One look spares a test of each."""
        found = leads(merit, rival, field[field.index(rival) + 1 :]).outcome
        if isinstance(found, Untested):
            return set()
        lows = found.facts.leads.limits(alpha)[0]
        return {name for name, low in zip(found.facts.rivals, lows, strict=True) if not low > 0}

    for name in field:
        for rival in islice(filter(is_sound, kept), _MOST_TRIED):
            if name in close_to(rival):
                continue
            test = leads(merit, rival, [name], alpha)
            if isinstance(test.outcome, Untested) or _holds(test):
                yield name, rival, test
            if _holds(test):
                break
        else:
            kept.append(name)

"""Apply each decision's rule, and point its entries and the claims above at those that it keeps."""

from collections.abc import Sequence
from dataclasses import replace

from validity.argument.model import Entry
from validity.argument.rules import names_no_leader, place_of_merit
from validity.checks.core.options import Setting
from validity.checks.decision.aggregation import AggregationOptions
from validity.checks.decision.requirement import RequirementOptions
from validity.checks.generalization import comparison
from validity.checks.generalization.comparison import ComparisonOptions
from validity.data.dataset import Filter
from validity.data.planned import Planned
from validity.data.spec import Choice
from validity.engine.audit.bound import THE_WINNER, BoundClaim, Link
from validity.engine.audit.progress import Progress
from validity.engine.audit.repeats import with_repeats
from validity.engine.audit.rule import check, weights
from validity.engine.audit.rule import rule_text as text
from validity.engine.audit.rule.outcome import Selection, Terms
from validity.engine.audit.rule.selection import select
from validity.engine.audit.scopes import about_filter, implies
from validity.problems import InputError
from validity.record import RULE, Verdict

MOST_CANDIDATES = 200
# These judge each system by itself, so one that was ruled out must not count against the choice.
_OF_THOSE_KEPT = ("requirement", "parity", "calibration")


def decided(claims: Sequence[BoundClaim], progress: Progress) -> tuple[BoundClaim, ...]:
    """With the checks that each must repeat on its own rows, which depend on the choice."""
    done: dict[str, BoundClaim] = {}
    for claim in claims:
        claim = _on_those_kept(replace(claim, beneath=tuple(done[c.id] for c in claim.beneath)))
        if claim.spec.rule:
            progress(f"Applying the rule of {claim.id}")
            claim = _by_rule(claim)
        done[claim.id] = with_repeats(claim)
    return tuple(done.values())


def _only(systems: Sequence[str]) -> frozenset[Filter]:
    return frozenset([Filter("system", frozenset(systems))])


def _on_those_kept(claim: BoundClaim) -> BoundClaim:
    """A claim that rests on rules, and names no systems, speaks of those that they keep."""
    shortlists = [lower.shortlist or () for lower in claim.decisions_beneath]
    kept = [
        name
        for name in dict.fromkeys(name for names in shortlists for name in names)
        if all(
            implies(Filter("system", frozenset([name])), own) for own in about_filter(claim.about)
        )
    ]
    if claim.spec.about or claim.spec.choose or not (kept and all(shortlists)):
        return claim

    def narrowed(link: Link) -> Link:
        if link.check.whole_field:
            return link
        named = () if names_no_leader(link.entry) else link.setting.systems
        return replace(link, scope=link.scope.narrowed(*_only([*kept, *named])))

    return replace(
        claim,
        about=Choice.model_validate(kept),
        scope=claim.scope.narrowed(*_only(kept)),
        links={place: narrowed(link) for place, link in claim.links.items()},
        replies={place: narrowed(link) for place, link in claim.replies.items()},
    )


def _by_rule(claim: BoundClaim) -> BoundClaim:
    rule, place = claim.spec.rule, place_of_merit(claim.spec)
    assert rule is not None
    screens = [link for link in claim.links.values() if _is_screen(link)]
    merit, found = _merit(claim, place), None
    if not isinstance(merit.scope.dataset, Planned):
        found = select(Terms(rule, _candidates(claim), screens, merit))
    options = check.RuleOptions(rule=rule, merit=text.compared_on(merit), requirements=len(screens))
    own = Link(
        Entry(check=RULE) if place is None else merit.entry.model_copy(update={"threshold": None}),
        ("claims", claim.id, "rule"),
        check.CHECK,
        options.with_selection(found),
        replace(merit.setting, systems=set()),
        merit.scope,
        follows=claim.id,
        systems=(found.front_runner,) if found else (),
    )
    links = {at: _pointed(link, claim, found, link in screens) for at, link in claim.links.items()}
    return replace(
        claim,
        links=links | {len(claim.spec.evidence) if place is None else place: own},
        replies={at: _pointed(link, claim, found, False) for at, link in claim.replies.items()},
        shortlist=tuple(found.shortlist) if found else None,
        winner=found.winner if found else None,
    )


def _is_screen(link: Link) -> bool:
    options = link.options
    return isinstance(options, RequirementOptions) and not (options.system or link.entry.accepted)


def _merit(claim: BoundClaim, place: int | None) -> Link:
    """The claim's bare `comparison`, or else its weights, or else a comparison of the scores."""
    if place is not None:
        return claim.links[place]
    weighing = (link for link in claim.links.values() if link.check.name == "aggregation")
    return next(weighing, None) or Link(
        Entry(check="comparison"),
        ("claims", claim.id, "rule"),
        comparison.CHECK,
        ComparisonOptions(better=THE_WINNER),
        Setting(claim.scope.dataset),
        claim.scope,
    )


def _candidates(claim: BoundClaim) -> list[str]:
    """One with no results is still a candidate, which nothing has ruled out."""
    named = claim.about.values if claim.about and not claim.about.negated else []
    names = sorted({*claim.scope.systems, *claim.scope.absent, *named})
    if len(names) > MOST_CANDIDATES:
        raise InputError(text.too_many(claim.id, len(names), MOST_CANDIDATES))
    return names


def _pointed(link: Link, claim: BoundClaim, found: Selection | None, screens: bool) -> Link:
    """An entry that would speak of the chosen system, or of every system alike."""
    options, name = link.options, link.check.name
    follows = names_no_leader(link.entry) or name == "aggregation" or name in _OF_THOSE_KEPT
    if not follows or getattr(options, "system", None):
        return link
    # While the rule has settled nothing, what fails here may fail for one who will not be chosen.
    settled = found is not None and found.verdict in (Verdict.SUPPORTED, Verdict.REFUTED)
    link = replace(link, follows=claim.id, setting=replace(link.setting, systems=set()))
    if found is not None:
        link = _on_front_runner(link, found) if screens else _on_the_field(link, found)
    elif subject := {"requirement": "system", "comparison": "better"}.get(name):
        whom = THE_WINNER if claim.spec.rule == "best" else text.ONE_KEPT
        link = replace(link, options=options.model_copy(update={subject: whom}))
    return link if settled else replace(link, check=replace(link.check, refutes=False))


def _on_front_runner(link: Link, found: Selection) -> Link:
    options = link.options.model_copy(update={"system": found.front_runner})
    return replace(link, options=options, systems=(found.front_runner,))


def _on_the_field(link: Link, found: Selection) -> Link:
    options, first = link.options, found.front_runner
    kept, field = found.shortlist or [first], found.field or [first]
    if isinstance(options, ComparisonOptions):
        rivals = [name for name in options.than if name != first]
        kept = [first, *rivals] if rivals else field
        link = replace(link, options=options.model_copy(update={"better": first, "than": rivals}))
        link.setting.systems.update(kept)
    elif isinstance(options, AggregationOptions):
        if field[1:] and (found.terms.rule == "best" or found.winner):
            link = replace(link, options=options.model_copy(update={"winner": first}))
        else:
            link = replace(link, check=weights.CHECK, options=weights.KeptOptions.of(options, kept))
        kept = field
    return replace(link, scope=link.scope.among(kept), systems=tuple(kept))

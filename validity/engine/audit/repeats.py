"""A lead or a precision on all the rows need not hold on some, so it is tested again on those."""

from dataclasses import replace

from validity.argument.threats import MEASURED_ONLY, owed
from validity.engine.audit.bound import BoundClaim, Link
from validity.engine.audit.scopes import carried_over


def with_repeats(claim: BoundClaim) -> BoundClaim:
    if not claim.spec.where or not (claim.spec.evidence or claim.spec.stage == "decision"):
        return claim
    links, filters = dict(claim.links), carried_over(claim.spec.where, claim.scope.dataset)

    def measured(link: Link) -> set[str]:
        decides = claim.is_ruled_by(link) or (
            bool(claim.chosen) and link.decides(claim.chosen or "")
        )
        return {*link.answers, *["decision-rule"] * decides}.intersection(MEASURED_ONLY)

    lacking = set(owed(claim.spec.stage, "low")).difference(*map(measured, links.values()))
    held = [link for lower in claim.beneath if lower.covers(claim) for link in lower.links.values()]
    for link in held:
        if link.scope.dataset is claim.scope.dataset and lacking & measured(link):
            scope = link.narrowed(filters)
            done = any(
                other.options is link.options and other.scope is scope
                for other in (*held, *links.values())
            )
            if not done and len(scope.all_rows) < len(link.scope.all_rows):
                place = max(len(claim.spec.evidence) - 1, *links, -1) + 1
                links[place] = replace(link, scope=scope)
    return replace(claim, links=links)

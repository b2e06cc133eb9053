"""What changed in a decision's choice, in its rule, or in the systems that the rule keeps."""

from collections.abc import Iterator

from validity.engine.review.changes import Change, changed
from validity.record import Audit, Claim


def choice_changes(old: Claim, new: Claim) -> Iterator[Change]:
    """What a rule keeps is a result, and no edit."""
    id, vaguer = new.id, new.rule == "shortlist" or new.rule is None
    yield from changed("claim", id, f"`rule` of `{id}`", old.rule, new.rule, vaguer)
    if not (old.rule and new.rule):
        yield from changed("claim", id, f"`choose` of `{id}`", old.choose, new.choose, False)
        return
    yield from changed("verdict", id, f"The winner of `{id}`", old.choose, new.choose, False)
    before, after = (None if c.shortlist is None else sorted(c.shortlist) for c in (old, new))
    yield from changed("verdict", id, f"The shortlist of `{id}`", before, after, False)


def follows_a_rule(claim: Claim, old: Audit, new: Audit) -> bool:
    """A rule beneath says which systems it speaks of, and the author's `about` has not changed."""
    written = [audit.argument["claims"].get(claim.id, {}) for audit in (old, new)]
    if old.argument.get("about") != new.argument.get("about"):
        return False
    beneath = set(claim.rests_on)
    for lower in reversed(new.claims):
        beneath.update(lower.rests_on if lower.id in beneath else ())
    named = any({"about", "choose"} & keys.keys() for keys in written)
    return not named and any(new.claim(id).rule for id in beneath)

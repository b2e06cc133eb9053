"""How a decision names its system, or the rule that is to find one."""

from validity.argument.model import ClaimSpec, Entry
from validity.problems import KeyPath, Problems


def names_no_leader(entry: Entry) -> bool:
    """A `comparison` that leaves it to the claim to say who is better."""
    return entry.check == "comparison" and not {"better", "equivalent"} & entry.options.keys()


def place_of_merit(claim: ClaimSpec) -> int | None:
    """Of the `comparison` that says on what a rule's candidates are compared, if there is one."""
    bare = (
        place
        for place, entry in enumerate(claim.evidence)
        if names_no_leader(entry) and not {"than", "no_worse_by"} & entry.options.keys()
    )
    return next(bare, None)


def check_choice(name: str, claim: ClaimSpec, problems: Problems) -> None:
    key = ("claims", name)
    if claim.choose is not None and claim.rule:
        problems.add(
            f"The claim `{name}` has both `choose` and `rule`.",
            f"Remove `choose` to let the rule decide, or `rule` to argue for {claim.choose}.",
            key=(*key, "rule"),
        )
    elif claim.rule and claim.stage != "decision":
        mend = "Use `stage: decision`, or rest the claim on a decision and remove `rule`."
        problems.add(f"A {claim.stage} claim has no rule.", mend, key=(*key, "rule"))
    elif claim.rule:
        merit = place_of_merit(claim)
        for path, entry in claim.entries().items():
            _check_entry(claim, entry, path == ("evidence", merit), (*key, *path), problems)
    elif claim.stage == "decision" and claim.choose is None:
        mend = "Add `choose: SYSTEM`, or `rule: best` or `rule: shortlist`."
        problems.add(f"The decision `{name}` names no system.", mend, key=key)
    if claim.choose is not None and claim.stage not in ("decision", "consequence"):
        cause = f"A {claim.stage} claim chooses nothing."
        problems.add(cause, "Use `about`, or `stage: decision`.", key=(*key, "choose"))


def _check_entry(
    claim: ClaimSpec, entry: Entry, of_merit: bool, key: KeyPath, problems: Problems
) -> None:
    if entry.check == "aggregation" and entry.options.get("winner"):
        cause = "Under a `rule`, the results name the winner."
        problems.add(cause, "Remove `winner`, or use `choose`.", key=(*key, "winner"))
    if of_merit and (entry.threshold or 0) < 0:
        cause = "With a `threshold` below zero, several candidates could each lead the rest."
        problems.add(cause, "Remove it.", key=(*key, "threshold"))
    if claim.rule == "shortlist" and names_no_leader(entry) and not of_merit:
        problems.add(
            "A shortlist has no one winner for this `comparison` to speak of.",
            "Name a system as `better`, or state the limit as a `requirement`.",
            key=key,
        )

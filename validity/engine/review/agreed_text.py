"""The words for rules that were agreed beforehand, and for what has changed since."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from validity.engine.review.edits import FIRST, Edit
from validity.problems import Problem, counted, listed
from validity.record import AgreedRecord, Audit, Claim, RuleChange, RuleKind, Verdict, status_of

NEEDS_AN_ARGUMENT = Problem(
    "Bare results have no rules to compare with an agreed record.",
    "Name the argument file that the record was made from, with these results under its `data`.",
)
MISCOPIED = "as this record copied it", "otherwise in the agreed record"
_LONGEST = 160


def another_argument(agreed: AgreedRecord, *, shares_claims: bool) -> Problem:
    differs = (
        "its title and its purpose or claims differ" if shares_claims else "no claim is in both"
    )
    return Problem(
        f"This is the record of another argument, “{_cut(agreed.argument['title'])}”: {differs}.",
        "Give `--agreed` an earlier record of this argument. If it is the same one, put back the "
        f"agreed {'`title`' if shares_claims else 'ids of its claims'}.",
        agreed.path,
    )


def not_found(agreed: AgreedRecord) -> str:
    return (
        f"Not checked: the agreed record {agreed.path} is not here. The rules were compared with "
        "this record's own copy of them."
    )


def summary(edit: Edit, kind: RuleKind, *, easier: bool, then: Audit | None) -> str:
    old, new = edit.old, edit.new
    match edit.path:
        case ("use", "stakes"):
            return f"The stakes were {'lowered' if easier else 'raised'} from {old} to {new}."
        case ("claims", id) if old is None:
            return f"The claim `{id}` was added."
        case ("claims", id):
            would = (
                [f" It would be {status_of(c)}." for c in then.claims if c.id == id] if then else []
            )
            return f"The claim `{id}` was dropped.{''.join(would) if then and then.data else ''}"
        case ("claims", id, *_, int()):
            how = "added to" if old is None else "dropped from"
            return _capital(f"{_entry(old or new, whole=True)} was {how} the claim `{id}`.")
        case ("claims", id, *_, "waived") if old is None:
            return _capital(f"{_entry(edit.holder)} was added to the claim `{id}`.")
        case ("claims", id, *_, "accepted") if old is None:
            return f"The claim `{id}` now stands even if {_entry(edit.holder)} fails."
    verb = "loosened" if kind == "threshold" else "narrowed" if kind == "scope" else "changed"
    unset = "the default" if kind == "threshold" else "all" if edit.path[-1] in _ROWS else "none"
    before, after = (unset if value is None else _cut(_shown(value)) for value in (old, new))
    return f"{_place(edit)} was {verb if easier else 'changed'} from {before} to {after}."


def other(edit: Edit) -> str:
    if isinstance(edit.path[-1], int):
        return _capital(f"{_entry(edit.new)} was added to the claim `{edit.path[1]}`.")
    how = "added" if edit.old is None else "removed" if edit.new is None else "changed"
    now = "" if edit.new is None else f": {_cut(_shown(edit.new))}"
    return f"{_place(edit)} was {how}{now.rstrip('.')}."


def effect(turns: bool | None, turned: Sequence[Claim], *, shared: bool) -> str:
    if turns is None:
        return "Whether the verdict turns on it could not be tested."
    if not turns:
        return "The verdict does not turn on it."
    if shared:
        return f"The verdict turns on it, with other changes: as agreed, {_would(turned)}."
    return f"The verdict turns on it: without it, {_would(turned)}."


def outcome(then: Audit | None, turned: Sequence[Claim]) -> str:
    if then is None:
        return "The agreed rules cannot be applied to these results."
    if not turned:
        return "The agreed rules give the same verdicts."
    return f"Under the agreed rules, {_would(turned)}."


def reservation(change: RuleChange, agreed: date) -> str:
    return f"Not as agreed on {agreed}: {change.summary[0].lower()}{change.summary[1:]}"


def together(agreed: date) -> str:
    return f"The verdict turns on changes, taken together, to the rules agreed on {agreed}."


def _would(claims: Sequence[Claim]) -> str:
    """Decisions first, then the claims that fail by themselves."""

    def would(claim: Claim) -> str:
        if claim.stage == "decision" and claim.choose and claim.verdict is Verdict.SUPPORTED:
            reserved = " with reservations" * bool(claim.reservations)
            return f"`{claim.id}` would choose {claim.choose}{reserved}"
        kept = f", with {listed(claim.shortlist, 3)} on its shortlist" if claim.shortlist else ""
        return f"`{claim.id}` would be {status_of(claim)}{kept}"

    telling = sorted(claims, key=lambda c: (c.stage != "decision", c.verdict is Verdict.BLOCKED))
    rest = len(telling[2:])
    more = [f"{counted(rest, 'more claim')} would differ"] if rest else []
    return "; ".join([*map(would, telling[:2]), *more])


_ROWS = ("about", "where", "than")
_NAMES = {
    "at_least": "The minimum",
    "at_most": "The maximum",
    "threshold": "The threshold",
    "weights": "The weighting",
    "mix": "The mix",
    "about": "The choice of systems",
    "where": "The choice of rows",
    "margin": "The margin",
    "choose": "The chosen system",
    "attested": "The attestation",
    "rule": "The rule",
}


def _place(edit: Edit) -> str:
    def named(*keys: Any) -> str:
        return _NAMES.get(key := ".".join(map(str, keys)), f"The `{key}`")

    match edit.path:
        case (first, _) if first == FIRST:
            return "The data set that is read by default"
        case ("data", name, first, _) if first == FIRST:
            return f"The first metric of the data set `{name}`"
        case ("data", name):
            return f"The data set `{name}`"
        case ("data", name, *keys):
            return f"{named(*keys)} of the data set `{name}`"
        case ("claims", id, key):
            return f"{named(key)} of the claim `{id}`"
        case ("claims", id, *_, key):
            return f"{named(key)} of {_entry(edit.holder)} in `{id}`"
    return named(*edit.path[edit.path[0] == "use" :])


def _entry(entry: dict[str, Any], *, whole: bool = False) -> str:
    if check := entry.get("check"):
        keys = {k: v for k, v in entry.items() if k not in ("check", "assumes", "metric")}
        metric = f" on `{entry['metric']}`" if "metric" in entry else ""
        return f"the check `{check}`{metric}{f' ({_cut(_shown(keys))})' * bool(keys and whole)}"
    if "says" in entry:
        return f"the rebuttal “{_cut(entry['says'])}”"
    kind = "waiver" if "waived" in entry else "assumption"
    if answers := entry.get("answers"):
        return f"the {kind} on {listed(f'`{threat}`' for threat in answers)}"
    return f"the {kind} “{_cut(entry.get('assumes', ''))}”"


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        parts = (f"{key} {_shown(part)}" for key, part in value.items())
        return ", ".join(parts) or "none"
    if isinstance(value, list):
        return listed(map(_shown, value), len(value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]

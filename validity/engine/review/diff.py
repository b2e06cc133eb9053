"""What changed between two audits, and which of the changes make a claim easier to pass."""

from collections.abc import Iterator, Mapping
from typing import Any

from validity.argument.model import MARGINS
from validity.engine.review.changes import Change, Kind, changed, moved, where_changes
from validity.engine.review.choice_changes import choice_changes, follows_a_rule
from validity.engine.review.diff_evidence import evidence_changes
from validity.engine.review.totals_changes import has_typed_rows, suite_changes, typed_changes
from validity.problems import listed
from validity.record import STAGES, STAKES, Audit, Claim, Verdict, figure, status_of

# Keys that describe, or only say where the data lie. The hashes tell whether those changed.
_HARMLESS = {"results", "items", "systems", "encoding", "sheet", "sampling", "name", "definition"}


def diff(old: Audit, new: Audit) -> list[Change]:
    changes = [*_terms(old, new), *_inputs(old, new), *_keys(old, new)]
    before = {claim.id: claim for claim in old.claims}
    for claim in new.claims:
        if was := before.pop(claim.id, None):
            written = [audit.argument["claims"].get(claim.id, {}) for audit in (old, new)]
            changes += _claim(was, claim, follows_a_rule(claim, old, new), *written)
            changes += evidence_changes(was, claim, *written)
        else:
            text = f"New claim `{claim.id}` ({status_of(claim)}): {claim.says}"
            changes.append(Change("claim", claim.id, text, new=claim.verdict))
            added = evidence_changes(None, claim, {}, new.argument["claims"].get(claim.id, {}))
            changes += (change for change in added if change.eases)
    for claim in before.values():
        text = f"The claim `{claim.id}` was dropped (it was {status_of(claim)}): {claim.says}"
        changes.append(Change("claim", claim.id, text, old=claim.verdict, eases=True))
    return [*changes, *_scores(old, new), *suite_changes(old, new)]


def _terms(old: Audit, new: Audit) -> Iterator[Change]:
    if old.stakes != new.stakes:
        lower = STAKES.index(new.stakes) < STAKES.index(old.stakes)
        text = f"The stakes were {'lowered' if lower else 'raised'}: {old.stakes} → {new.stakes}."
        yield Change("stakes", "stakes", text, old.stakes, new.stakes, lower)
    if old.margin != new.margin:
        wider = new.margin > old.margin
        shares = " → ".join(figure(audit.margin, "share") for audit in (old, new))
        follows = all(audit.margin == MARGINS[audit.stakes] for audit in (old, new))
        text = (
            f"The margin was {'widened' if wider else 'narrowed'}{' with the stakes' * follows}: "
            f"{shares} of the scale."
        )
        yield Change("margin", "margin", text, old.margin, new.margin, wider)
    if new.as_of < old.as_of:  # an attestation may not yet have expired
        text = f"The new audit is dated earlier: {old.as_of} → {new.as_of}."
        yield Change("argument", "as_of", text, str(old.as_of), str(new.as_of))
    yield from changed("argument", "version", "Validity's version", old.version, new.version, False)


def _inputs(old: Audit, new: Audit) -> Iterator[Change]:
    before, after = ({source.path: source for source in audit.inputs} for audit in (old, new))
    for path in {**before, **after}:
        was, now = before.get(path), after.get(path)
        if was and now:
            rows = "" if was.rows == now.rows else f", rows {was.rows} → {now.rows}"
            text = f"`{path}` changed: SHA-256 {was.sha256[:12]} → {now.sha256[:12]}{rows}."
        else:
            others = before if now else after
            same = [s.path for s in others.values() if s.sha256 == (now or before[path]).sha256]
            text = f"`{path}` {'is new' if now else 'is no longer read'}"
            text += f", and has the content of `{same[0]}`." if same else "."
        if not (was and now and was.sha256 == now.sha256):
            yield Change("input", path, text, was and was.sha256, now and now.sha256)


def _keys(old: Audit, new: Audit) -> Iterator[Change]:
    before, after = old.argument, new.argument
    for key in ("title", "author", "interests"):
        yield from changed("argument", key, f"`{key}`", before.get(key), after.get(key), False)
    purposes = before["use"].get("purpose"), after["use"].get("purpose")
    yield from changed("argument", "use.purpose", "`use.purpose`", *purposes, False)
    yield from _mapping("argument", "construct", before.get("construct"), after.get("construct"))
    works = before.get("references", {}), after.get("references", {})
    for key in {**works[0], **works[1]}:
        was, now = (work.get(key) for work in works)
        yield from changed(
            "argument", f"references.{key}", f"The reference `{key}`", was, now, False
        )
    sets = before.get("data", {}), after.get("data", {})
    for name in {**sets[0], **sets[1]}:
        if name in sets[0] and name in sets[1]:
            yield from _mapping("data", f"data.{name}", sets[0][name], sets[1][name])
        else:
            text = f"The data set `{name}` {'is new' if name in sets[1] else 'was dropped'}."
            yield Change(
                "data", f"data.{name}", text, sets[0].get(name), sets[1].get(name), name in sets[0]
            )


def _mapping(
    kind: Kind, name: str, old: Mapping[str, Any] | None, new: Mapping[str, Any] | None
) -> Iterator[Change]:
    old, new = old or {}, new or {}
    for key in {**old, **new}:
        subject, eases = f"{name}.{key}", key not in _HARMLESS
        if key == "results" and (has_typed_rows(old.get(key)) or has_typed_rows(new.get(key))):
            yield from typed_changes(subject, old.get(key), new.get(key))
            continue
        if key == "own_failures":
            eases = not set(new.get(key, [])) <= set(old.get(key, []))
        elif key in ("cluster", "facets") and key not in old:
            eases = False
        yield from changed(kind, subject, f"`{subject}`", old.get(key), new.get(key), eases)


def _claim(
    old: Claim, new: Claim, ruled: bool, before: Mapping[str, Any], after: Mapping[str, Any]
) -> Iterator[Change]:
    id = new.id
    if status_of(old) != status_of(new):
        text = f"Claim `{id}`: {status_of(old)} → {status_of(new)}."
        yield Change("verdict", id, text, old.verdict, new.verdict)
    elif old.holds_up_to != new.holds_up_to:
        text = (
            f"Claim `{id}` holds up to {new.holds_up_to or 'no'} stakes, and held up to "
            f"{old.holds_up_to or 'no'} stakes."
        )
        yield Change("verdict", id, text, old.holds_up_to, new.holds_up_to)
    if new.verdict is Verdict.SUPPORTED:
        for text in new.reservations:
            if text not in old.reservations:
                yield Change("reservation", id, f"New reservation on `{id}`: {text}", new=text)
    for key in ("says", "warrant", "backing", "qualifier", "cites"):
        yield from changed(
            "claim", id, f"`{key}` of `{id}`", getattr(old, key), getattr(new, key), False
        )
    yield from choice_changes(old, new)
    earlier = STAGES.index(new.stage) < STAGES.index(old.stage) or new.stage == "generalization"
    yield from changed("claim", id, f"The stage of `{id}`", old.stage, new.stage, earlier)
    freed = not set(old.rests_on) <= set(new.rests_on)
    yield from changed(
        "claim", id, f"`rests_on` of `{id}`", sorted(old.rests_on), sorted(new.rests_on), freed
    )
    yield from changed("scope", id, f"The data set of `{id}`", old.data, new.data, True)
    if gone := [system for system in old.systems if system not in new.systems]:
        text = f"The claim `{id}` was narrowed, and is no longer about {listed(gone)}."
        yield Change("scope", id, text, old.systems, new.systems, not ruled)
    if come := [system for system in new.systems if system not in old.systems]:
        text = f"The claim `{id}` is now also about {listed(come)}."
        yield Change("scope", id, text, old.systems, new.systems)
    yield from where_changes(id, before.get("where", {}), after.get("where", {}))


def _scores(old: Audit, new: Audit) -> Iterator[Change]:
    before = {(score.data, score.system): score.estimate for score in old.scores}
    units = {data.name: data.unit for data in new.data}
    for score in new.scores:
        if moved(was := before.get((score.data, score.system)), score.estimate):
            figures = " → ".join(
                figure(v or 0, units.get(score.data)) for v in (was, score.estimate)
            )
            text = f"The score of {score.system} on `{score.data}`: {figures}."
            yield Change("figure", score.system, text, was, score.estimate)

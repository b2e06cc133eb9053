"""What changed in the evidence of one claim."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from validity.argument.model import LOOSENS
from validity.engine.review.changes import Change, changed, moved, where_changes
from validity.record import Claim, Finding, Verdict, amount


@dataclass(frozen=True)
class _Cited:
    """A finding, with the entry of the argument that led to it."""

    finding: Finding
    entry: Mapping[str, Any]


def _cited(claim: Claim, written: Mapping[str, Any]) -> list[_Cited]:
    """Findings come in the order of the entries, and of the rebuttals with their evidence."""
    own = iter(written.get("evidence", []))
    raised = (
        entry
        for rebuttal in written.get("rebuttals", [])
        for entry in (
            {k: v for k, v in rebuttal.items() if k != "evidence"},
            *rebuttal.get("evidence", []),
        )
    )
    return [
        _Cited(f, next(raised if f.rebuttal or f.kind == "rebuttal" else own, {"check": f.check}))
        for f in claim.findings
        if f.kind != "gap"
    ]


# An id changes with a finding's options, and shifts where one of two alike is dropped.
_LIKENESSES: tuple[Callable[[_Cited], object], ...] = (
    lambda cited: cited.entry,
    lambda cited: (
        (cited.finding.check, cited.finding.options, cited.entry.get("where"))
        if cited.finding.check
        else cited.finding.id
    ),
    lambda cited: (cited.finding.id, cited.finding.direction),
    lambda cited: (
        (
            cited.finding.check,
            cited.finding.scope and cited.finding.scope.metric,
            cited.finding.direction,
        )
        if cited.finding.check
        else cited.finding.id
    ),
    lambda cited: cited.finding.check or cited.finding.id,
)


def evidence_changes(
    old: Claim | None, new: Claim, before: Mapping[str, Any], after: Mapping[str, Any]
) -> Iterator[Change]:
    dropped, added = _cited(old, before) if old else [], _cited(new, after)
    for likeness in _LIKENESSES:
        for now in list(added):
            if was := next((c for c in dropped if likeness(c) == likeness(now)), None):
                dropped.remove(was)
                added.remove(now)
                yield from _finding(was, now)
    for cited in dropped:
        finding = cited.finding
        text = (
            f"The {finding.kind} `{finding.id}` was dropped (it was {finding.verdict}): "
            f"{finding.assumes}"
        )
        yield Change("evidence", finding.id, text, old=cited.entry, eases=finding.counts)
    for cited in added:
        yield from _added(cited)


def _added(cited: _Cited) -> Iterator[Change]:
    finding = cited.finding
    if finding.kind == "waiver":
        text = f"New waiver `{finding.id}`: {finding.summary}"
        yield Change("waiver", finding.id, text, new=finding.summary, eases=True)
        return
    text = f"New {finding.kind} `{finding.id}` ({finding.verdict}): {finding.assumes}"
    on_trust = finding.kind == "attestation" and finding.verdict is Verdict.SUPPORTED
    yield Change(
        "evidence",
        finding.id,
        text,
        new=cited.entry,
        eases=on_trust
        or (bool(finding.check) and bool({"threshold", "answers"} & cited.entry.keys())),
    )
    yield from _accepted(None, finding)


def _accepted(old: str | None, finding: Finding) -> Iterator[Change]:
    if finding.accepted and not old:
        text = f"`{finding.id}` ({finding.verdict}) is newly accepted: {finding.accepted}"
        yield Change("accepted", finding.id, text, new=finding.accepted, eases=True)
    else:
        what = f"`accepted` of `{finding.id}`"
        yield from changed("accepted", finding.id, what, old, finding.accepted, False)


def _finding(was: _Cited, now: _Cited) -> Iterator[Change]:
    old, new, id = was.finding, now.finding, now.finding.id
    if old.verdict is not new.verdict:
        text = f"Finding `{id}`: {old.verdict} → {new.verdict}. {new.summary}"
        yield Change("verdict", id, text, old.verdict, new.verdict)
    elif moved(old.estimate, new.estimate):
        figures = " → ".join(amount(f.estimate or 0, f.unit or "number") for f in (old, new))
        yield Change(
            "figure", id, f"`{id}`, {new.statistic}: {figures}.", old.estimate, new.estimate
        )
    yield from _thresholds(was, now)
    yield from _accepted(old.accepted, new)
    yield from where_changes(id, was.entry.get("where", {}), now.entry.get("where", {}))
    for key in {**was.entry, **now.entry}:
        if key not in ("check", "threshold", "accepted", "where", *LOOSENS):
            values = was.entry.get(key), now.entry.get(key)
            wording = key in ("assumes", "waived", "by", "cites") or (
                key == "reply" and values[0] is not None
            )
            resolved = key in old.options and old.options[key] == new.options.get(key)
            if not resolved:
                yield from changed("evidence", id, f"`{key}` of `{id}`", *values, not wording)
    hashes = [finding.attested and finding.attested.source_sha256 for finding in (old, new)]
    yield from changed(
        "input", id, f"The SHA-256 of the source of `{id}`", hashes[0], hashes[1], False
    )


def _thresholds(was: _Cited, now: _Cited) -> Iterator[Change]:
    old, new, id = was.finding, now.finding, now.finding.id
    options = [key for key in LOOSENS if old.options.get(key) != new.options.get(key)]
    for key in options:
        before, after = old.options.get(key), new.options.get(key)
        if isinstance(before, int | float) and isinstance(after, int | float):
            looser = (after - before) * LOOSENS[key] > 0
        else:
            looser = after is None
        what = f"The threshold `{key}` of `{id}` was {'loosened' if looser else 'tightened'}"
        yield from changed("threshold", id, what, before, after, looser)
    written = was.entry.get("threshold"), now.entry.get("threshold")
    if old.threshold is None or new.threshold is None or old.direction != new.direction:
        yield from changed("threshold", id, f"`threshold` of `{id}`", *written, True)
    elif moved(old.threshold, new.threshold) and (not options or written[0] != written[1]):
        looser = (new.threshold > old.threshold) == (new.direction == "at_most")
        levels = " → ".join(amount(f.threshold or 0, f.unit or "number") for f in (old, new))
        text = f"The threshold of `{id}` was {'loosened' if looser else 'tightened'}: {levels}."
        yield Change("threshold", id, text, old.threshold, new.threshold, looser)

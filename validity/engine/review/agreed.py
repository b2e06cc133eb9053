"""An audit that is held to the rules of an earlier record.

Whether a verdict turns on a change is found by auditing the same results again without it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from validity.argument.document import Document
from validity.data.dataset import Dataset
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.reading import Run, read
from validity.engine.audit.run import run_audit
from validity.engine.review import agreed_text as text
from validity.engine.review.agreed_record import check_same_argument
from validity.engine.review.changes import moved
from validity.engine.review.edits import Edit, Versions
from validity.engine.review.rules import eases, kind_of, may_only_describe, may_only_read
from validity.problems import InputError
from validity.record import (
    RULE,
    Agreed,
    AgreedRecord,
    Audit,
    Claim,
    RuleChange,
    Verdict,
    findings_of,
)

# Each change costs an audit or two. Past this many, they are tried only all together.
MOST_TRIED = 30


def run_agreed(document: Document, run: Run, agreed: AgreedRecord | None) -> Audit:
    if agreed is None:
        return run_audit(document, run)
    with document.locating():
        reading = read(document, run)
    assessor = Assessor(reading.argument, run.progress)
    audit = run_audit(document, replace(run, loaded=reading.datasets), assessor)
    check_same_argument(agreed, audit.argument)
    versions = Versions.of(_at(agreed.stakes, agreed.argument), _at(audit.stakes, audit.argument))
    again = replace(run, stakes=None, data_dir=reading.base, argument_dir=reading.folder)
    return _held_to(agreed, _Trials(audit, versions, again, reading.datasets, assessor))


def _at(stakes: str, argument: dict[str, Any]) -> dict[str, Any]:
    return argument | {"use": argument["use"] | {"stakes": stakes}}


@dataclass(frozen=True)
class _Trials:
    """Audits with some edits undone. They share what has been read and measured."""

    audit: Audit
    versions: Versions
    run: Run
    datasets: Mapping[str, Dataset]
    assessor: Assessor
    _done: dict[str, Audit | None] = field(default_factory=dict)

    def without(self, edits: Collection[Edit]) -> Audit | None:
        """None where that is no sound argument on these results."""
        if not edits:
            return self.audit
        if (key := str([edit.path for edit in edits])) not in self._done:
            try:
                self._done[key] = self._audit(self.versions.undoing(edits))
            except InputError:
                self._done[key] = None
        return self._done[key]

    def _audit(self, written: dict[str, Any]) -> Audit:
        self.run.progress("Trying the agreed rules")
        present = self.versions.undoing([])["data"]
        same = {
            n: d for n, d in self.datasets.items() if str(written["data"][n]) == str(present[n])
        }
        reading = read(Document(written), replace(self.run, loaded=same))
        assessor = self.assessor.for_another(reading.argument, self.assessor.progress)
        return run_audit(Document(written), replace(self.run, loaded=reading.datasets), assessor)


def _held_to(agreed: AgreedRecord, trials: _Trials) -> Audit:
    audit, edits = trials.audit, trials.versions.edits()
    rules = [edit for edit in edits if kind_of(edit) and _is_rule(edit, trials)]
    changes = [_change(edit, rules, trials) for edit in rules]
    reservations = [(change.helps, text.reservation(change, agreed.date)) for change in changes]
    then = trials.without(rules)
    if then and (rest := set(_helped(audit, then)).difference(*(c.helps for c in changes))):
        reservations.append((list(rest), text.together(agreed.date)))
    record = Agreed(
        **{key: getattr(agreed, key) for key in AgreedRecord.model_fields},
        changes=sorted(changes, key=lambda c: (c.turns is False, not c.turns, not c.helps)),
        outcome=text.outcome(then, _turned(audit, then)) if rules and audit.data else None,
        other_edits=[text.other(edit) for edit in edits if edit not in rules],
    )
    claims = [
        _reserved(claim, [words for helped, words in reservations if claim.id in helped])
        for claim in audit.claims
    ]
    return audit.model_copy(update={"claims": claims, "agreed": record})


def _is_rule(edit: Edit, trials: _Trials) -> bool:
    if may_only_read(edit):
        return trials.without([edit]) is not None
    if not may_only_describe(edit):
        return True
    return any(
        _was_tested(was) and _outcome(was, was.inference) != _outcome(now, now.inference)
        for was in _turned(trials.audit, trials.without([edit]))
        for now in [trials.audit.claim(was.id)]
    )


def _was_tested(claim: Claim) -> bool:
    """A rule may have picked, though its claim still has a gap."""
    picked = any(f.check == RULE and f.verdict is Verdict.SUPPORTED for f in claim.findings)
    return picked or claim.inference is not Verdict.UNTESTED


def _change(edit: Edit, rules: Sequence[Edit], trials: _Trials) -> RuleChange:
    audit, then, few = trials.audit, trials.without(rules), len(rules) <= MOST_TRIED
    undone = trials.without([edit]) if few else None
    turned, helped = _turned(audit, undone), _helped(audit, undone)
    jointly, shared = _turned(audit, then), False
    if few and then and jointly and not turned:  # each of two changes may be enough by itself
        alone = trials.without([other for other in rules if other is not edit])
        if alone and (ids := {claim.id for claim in _turned(alone, then)}):
            turned, shared = [claim for claim in jointly if claim.id in ids], True
            helped = [id for id in _helped(audit, then) if id in ids]
    told = undone is not None or (then is not None and not jointly)
    turns = True if turned else False if told and audit.data else None
    easier = eases(edit) or _is_looser(audit, undone)
    if easier or (turns is None and audit.data):
        helped += _reached(edit, audit)
    kind = kind_of(edit)
    assert kind is not None
    return RuleChange(
        kind=kind,
        key=".".join(map(str, edit.path)),
        old=edit.old,
        new=edit.new,
        summary=text.summary(edit, kind, easier=easier, then=then),
        turns=turns,
        effect=text.effect(turns, turned, shared=shared) if audit.data else "",
        helps=_with_those_above(audit, helped),
    )


def _turned(audit: Audit, other: Audit | None) -> list[Claim]:
    """The other's claims that stand otherwise there. To be rid of reservations counts."""
    now = {claim.id: claim for claim in audit.claims}

    def differs(was: Claim, claim: Claim) -> bool:
        cleared = was.verdict is Verdict.SUPPORTED and was.reservations and not claim.reservations
        return bool(cleared) or _outcome(was, was.verdict) != _outcome(claim, claim.verdict)

    return [c for c in (other.claims if other else []) if c.id in now and differs(c, now[c.id])]


def _outcome(claim: Claim, verdict: Verdict) -> object:
    chosen = claim.choose if verdict is Verdict.SUPPORTED else None
    return verdict, chosen, set(claim.shortlist or ())


def _helped(audit: Audit, other: Audit | None) -> list[str]:
    strength = list(Verdict).index
    turned = _turned(audit, other)
    return [c.id for c in turned if strength(audit.claim(c.id).verdict) >= strength(c.verdict)]


def _is_looser(audit: Audit, undone: Audit | None) -> bool:
    """Only a finding knows which way its threshold points, and what it is by default."""
    before = {f.id: f for f in findings_of(undone)} if undone else {}
    return any(
        ((now.threshold or 0) > (was.threshold or 0)) == (now.direction == "at_most")
        for now in findings_of(audit)
        if (was := before.get(now.id))
        and was.direction == now.direction
        and moved(was.threshold, now.threshold)
    )


def _reached(edit: Edit, audit: Audit) -> list[str]:
    """The claims that an edit bears on directly."""

    def bears_on(claim: Claim) -> bool:
        match edit.path:
            case ("claims", id, *_):
                return claim.id == id
            case ("data", name, *_):
                return name in {claim.data, *(f.scope.data for f in claim.findings if f.scope)}
        return True

    return [claim.id for claim in audit.claims if bears_on(claim)]


def _with_those_above(audit: Audit, ids: Collection[str]) -> list[str]:
    found: list[str] = []
    for claim in audit.claims:
        if claim.id in ids or not set(found).isdisjoint(claim.rests_on):
            found.append(claim.id)
    return found


def _reserved(claim: Claim, added: list[str]) -> Claim:
    """They come first, since a first screen has room for few."""
    standings = {
        stakes: standing.model_copy(update={"reservations": [*added, *standing.reservations]})
        for stakes, standing in claim.standings.items()
    }
    reservations = [*added, *claim.reservations]
    return claim.model_copy(update={"reservations": reservations, "standings": standings})

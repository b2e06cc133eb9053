"""Toulmin's qualifier: what a reader must be told beside a supported claim."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from validity.argument.model import MARGINS
from validity.argument.threats import MEASURED_ONLY, THREATS, owed
from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.data.scope import Scope
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.binding import BoundClaim, Link
from validity.problems import listed, quoted
from validity.record import MISREADING, Stakes, Verdict

# The other threats are to the items or the conditions, whichever metric is read.
_OF_A_METRIC = (
    *("missing-results", "execution-failures", "scoring-error", "misreporting"),
    *("irrelevant-variance", "shortcuts", "wrong-construct", "run-noise"),
)


def of_link(
    claim: BoundClaim, link: Link, trial: Assessment, claims: Sequence[BoundClaim]
) -> list[str]:
    """Where an entry does less than its claim says, or is said to do more than it was made for."""
    name, scope, found = f"`{link.check.name}`", link.scope, []
    first = claim.first_data
    meant = Scope.of(scope.dataset, scope.metric.name, claim.filters_on(scope.dataset))
    if scope.dataset is not first:
        found.append(f"{name} read the data set `{scope.dataset.name}`, not `{first.name}`.")
    elif (meant.mask & ~scope.mask).any():
        narrower = listed(sorted(map(str, scope.filters - meant.filters)))
        found.append(f"{name} read only the rows where {narrower}.")
    if not isinstance(trial.outcome, Untested):
        spoken_of = trial.outcome.systems or scope.systems
        left_out = [system for system in claim.scope.systems if system not in spoken_of]
        if left_out and list(spoken_of) != [claim.chosen]:
            found.append(f"{name} leaves out {listed(left_out, 3)}.")
    if link.added and not _is_own_requirement(link, claims):
        threats = listed(THREATS[threat].label for threat in link.added)
        found.append(f"The author takes {name} to settle {threats}, which it was not made for.")
    return found


def of_claim(claim: BoundClaim, claims: Sequence[BoundClaim]) -> list[str]:
    """Where the data cover less than the claim says."""
    scope, found = claim.scope, []
    named = claim.about.values if claim.about and not claim.about.negated else []
    if absent := [
        *scope.absent,
        *(system for system in named if system not in scope.dataset.systems),
    ]:
        found.append(f"The claim `{claim.id}` has no rows for {listed(absent, 3)}.")
    examined = {
        link.scope.dataset
        for c in (claim, *claim.beneath)
        for link in c.links.values()
        if link.check.stage == "score"
    }
    read = {link.scope.dataset for link in claim.links.values() if not link.added}
    for name in sorted(dataset.name for dataset in read - examined) if examined else ():
        found.append(f"No claim examines how the data set `{name}` was recorded.")
    if claim.spec.stage == "extrapolation" and _stays_within_the_benchmark(claim):
        found.append(f"Nothing that `{claim.id}` cites looks beyond the benchmark to real work.")
    return [*found, *_on_other_metrics(claim, claims)]


def _stays_within_the_benchmark(claim: BoundClaim) -> bool:
    """At low stakes an extrapolation owes no threat of its own, so any check would carry it."""
    holders = [c for c in (claim, *claim.beneath) if c.spec.stage == "extrapolation"]
    testified = any(not entry.check for holder in holders for entry in holder.spec.evidence)
    looks_beyond = any(
        "transfer" in link.answers
        or link.check.stage == "extrapolation"
        or link.scope.dataset is not claim.scope.dataset
        for holder in holders
        for link in holder.links.values()
    )
    return bool(claim.links) and not (testified or looks_beyond)


def _on_other_metrics(claim: BoundClaim, claims: Sequence[BoundClaim]) -> list[str]:
    """Threats to the figures that carry the claim, answered only on other figures."""
    dataset, own = claim.scope.dataset, [claim, *claim.beneath]

    def metrics(holders: Sequence[BoundClaim], threats: Collection[str]) -> set[str]:
        return {
            link.scope.metric.name
            for holder in holders
            for link in holder.links.values()
            if link.scope.dataset is dataset
            and any(threat in threats for threat in link.check.answers)
            and not link.added
        }

    # A claim with no lead or limit of its own may serve any claim that rests on it.
    above = [other for other in claims if claim in other.beneath]
    carrying = metrics(own, MEASURED_ONLY) or {dataset.headline, *metrics(above, MEASURED_ONLY)}
    vouched = {
        t for c in own for entry in c.spec.evidence if not entry.check for t in entry.answers
    }
    astray: dict[str, list[str]] = {}
    for threat in _OF_A_METRIC:
        if threat not in vouched and (read := metrics(own, [threat])) and not read & carrying:
            astray.setdefault(quoted(sorted(read)), []).append(THREATS[threat].label)
    return [
        f"Checked on {read}, and not on {quoted(sorted(carrying))}: {'; '.join(labels)}."
        for read, labels in astray.items()
    ]


def _is_own_requirement(link: Link, claims: Sequence[BoundClaim]) -> bool:
    """One threat, met by a requirement on other figures than those that decide the choice."""
    if "decision-rule" not in link.check.answers or len(link.added) != 1:
        return False
    chosen = {claim.chosen for claim in claims if claim.chosen}
    rules = [
        other.scope for c in claims for other in c.links.values() if any(map(other.decides, chosen))
    ]
    return not any(
        rule.dataset is link.scope.dataset and rule.metric is link.scope.metric
        for rule in rules or [claims[0].scope]
    )


def threats_in_reach(claim: BoundClaim) -> set[str]:
    return {MISREADING, *owed(claim.spec.stage, "high")}.difference(MEASURED_ONLY)


def overlaps(claim: BoundClaim, other: BoundClaim) -> bool:
    """Whether two claims speak of any row in common."""
    return bool(len(other.scope.narrowed(*claim.filters_on(other.scope.dataset)).all_rows))


def unasked_trials(claim: BoundClaim, trials: Assessor) -> list[Assessment]:
    """What a draft would run on the claim's rows, and a look at any other figures that it reads."""
    others = (
        link.scope for link in claim.links.values() if link.scope.metric is not claim.scope.metric
    )
    screened = [t for scope in dict.fromkeys(others) for t in trials.unasked({MISREADING}, scope)]
    return [*trials.unasked(threats_in_reach(claim), claim.scope), *screened]


def contrary_trials(
    claim: BoundClaim,
    claims: Sequence[BoundClaim],
    cited: Sequence[Assessment],
    trials: Assessor,
    stakes: Stakes,
) -> Iterator[Assessment]:
    """Refuted checks on the claim's rows that neither it nor a claim beneath it cites."""
    threats = threats_in_reach(claim)
    elsewhere = [
        trials.run(
            link.check,
            link.options,
            link.narrowed(claim.filters_on(link.scope.dataset)),
            link.entry.threshold,
        )
        for other in claims
        if other is not claim and other not in claim.beneath
        for link in other.links.values()
        if threats.intersection(link.answers)
    ]
    subjects = {claim.chosen} if claim.chosen else set(claim.scope.systems)
    for trial in (*elsewhere, *unasked_trials(claim, trials)):
        # A loose margin may excuse what the author cites, but must not hide what they do not.
        trial = replace(trial, margin=min(trial.margin or 1, MARGINS[stakes]))
        if isinstance(trial.outcome, Untested) or not _speaks_against(trial, stakes):
            continue
        if trial.outcome.systems is not None and subjects.isdisjoint(trial.outcome.systems):
            continue
        if not any(_says_the_same(trial, other, stakes) for other in cited):
            yield trial


def _speaks_against(trial: Assessment, stakes: Stakes) -> bool:
    """A table that may be misread is worth a word. Any other doubt is only a lack of data."""
    verdict, doubts = trial.verdict(stakes), MISREADING in trial.check.answers
    return verdict is Verdict.REFUTED or (doubts and verdict is Verdict.INCONCLUSIVE)


def _says_the_same(trial: Assessment, cited: Assessment, stakes: Stakes) -> bool:
    if trial.check is not cited.check or trial.scope.metric is not cited.scope.metric:
        return False
    if MISREADING in trial.check.answers and not (trial.scope.mask & ~cited.scope.mask).any():
        return True  # the cited one shows each sign on these rows, or why it is set aside
    if trial.outcome is cited.outcome:
        return True
    return cited.verdict(stakes) is Verdict.REFUTED and (
        trial.options == cited.options or trial.summary(stakes) == cited.summary(stakes)
    )

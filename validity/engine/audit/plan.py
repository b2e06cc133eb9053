"""The study plan of an argument whose results are yet to come."""

from collections.abc import Iterator, Sequence

from validity.argument.model import MARGINS
from validity.argument.threats import MEASURED_ONLY, THREATS, owed
from validity.checks.registry import built_in
from validity.data.planned import Planned
from validity.engine.audit.bound import BoundClaim
from validity.engine.audit.plan_sizes import size_of
from validity.engine.audit.plan_tables import tables_for
from validity.engine.audit.reading import Reading
from validity.record import Claim, Owed, PlannedSize, PlannedTable, Stakes, StudyPlan


def study_plan(
    reading: Reading, bound: Sequence[BoundClaim], claims: Sequence[Claim]
) -> StudyPlan | None:
    planned = [dataset for dataset in reading.datasets.values() if isinstance(dataset, Planned)]
    if not planned:
        return None
    return StudyPlan(
        data=[dataset.name for dataset in planned],
        threats=list(_threats(claims, reading.stakes)),
        tables=[t for dataset in planned for t in _tables(dataset, bound, claims, reading.stakes)],
        sizes=list(_sizes(bound, claims, reading.argument.use.margin or MARGINS[reading.stakes])),
    )


def _sizes(
    bound: Sequence[BoundClaim], claims: Sequence[Claim], margin: float
) -> Iterator[PlannedSize]:
    for claim, recorded in zip(bound, claims, strict=True):
        for place, finding in zip(claim.places, recorded.findings, strict=False):
            link = claim.links.get(place)
            awaited = link and isinstance(link.scope.dataset, Planned)
            if link and awaited and (size := size_of(claim, link, finding.id, margin)):
                yield size


def _threats(claims: Sequence[Claim], stakes: Stakes) -> Iterator[Owed]:
    due = {threat for claim in claims for threat in owed(claim.stage, stakes)}
    for threat in filter(due.__contains__, THREATS):
        # With neither an entry nor a gap it does not arise, as with weights for a single metric.
        if findings := [f.id for claim in claims for f in claim.findings if threat in f.answers]:
            yield Owed(
                threat=threat,
                attestable=threat not in MEASURED_ONLY,
                checks=[
                    name
                    for name, check in built_in().items()
                    if threat in check.answers or (threat == "decision-rule" and check.decides)
                ],
                findings=findings,
            )


def _tables(
    dataset: Planned, bound: Sequence[BoundClaim], claims: Sequence[Claim], stakes: Stakes
) -> list[PlannedTable]:
    links = [link for c in bound for link in c.all_links if link.scope.dataset is dataset]
    filtered = [column for c in bound if c.scope.dataset is dataset for column in c.spec.where]
    gaps = [gap for c in claims if c.data == dataset.name for gap in c.standings[stakes].gaps]
    return tables_for(dataset, links, filtered, gaps)

"""The record's figures and thresholds as phrases."""

from validity.record import Audit, Finding, Projection, Stakes, Unit, amount
from validity.report.text import cell_text


def margin_text(audit: Audit) -> str:
    share = f"{100 * audit.margin:g}"
    in_points = bool(audit.data) and all(data.unit == "points" for data in audit.data)
    return f"{share} points" if in_points else f"{share}% of the scale"


def estimate_text(found: Finding | Projection, unit: Unit | None = None) -> str:
    """Such as "2.0 points (-8.2 to 12.1)". A projection needs the unit of its finding."""
    unit = found.unit if isinstance(found, Finding) else unit
    if found.estimate is None:
        return ""
    low, high = (cell_text(limit, unit) for limit in (found.low, found.high))
    if low and high:
        return f"{amount(found.estimate, unit)} ({low} to {high})"
    limit = f" ({low} or more)" if low else f" ({high} or less)" if high else ""
    return amount(found.estimate, unit) + limit


def threshold_text(finding: Finding, stakes: Stakes | None = None) -> str:
    """Such as "at most 5.0 points", or ""."""
    threshold = finding.thresholds.get(stakes) if stakes else finding.threshold
    if threshold is None or finding.direction is None:
        return ""
    return f"{finding.direction.replace('_', ' ')} {amount(threshold, finding.unit)}"

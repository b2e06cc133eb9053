"""Stored records. One may come from anybody, so nothing in it is taken on trust."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from validity.argument.model import Argument
from validity.files import confined
from validity.problems import InputError, Problem
from validity.record import STAKES, Audit, Finding, Projection, Weighting, findings_of

RECORD_FILE = "audit.json"
FORMAT = 1
MOST_BYTES = 200_000_000
RESPONSES_NOTE = "Verbatim responses were left out of this record and its report."
_AGAIN = "`validity audit` writes a new one."


def record_path(path: Path) -> Path:
    return confined(path / RECORD_FILE) if confined(path).is_dir() else path


def read_record(path: Path) -> Audit:
    """From its file or its folder. What this returns, every renderer can draw."""
    path = record_path(path)

    def refusal(cause: str, mend: str = _AGAIN, line: int | None = None) -> InputError:
        return InputError(Problem(cause, mend, path.as_posix(), line))

    named = f"Name the `{RECORD_FILE}` that `validity audit` writes, or its folder."
    if not path.is_file():
        raise refusal("There is no record here.", named)
    if path.stat().st_size > MOST_BYTES:
        raise refusal(f"The file is over {MOST_BYTES:,} bytes, the limit for a record.", named)
    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=_mapping, parse_int=_whole)
    except json.JSONDecodeError as error:
        raise refusal(f"This is not valid JSON: {error.msg}.", named, error.lineno) from None
    except (UnicodeError, RecursionError):
        raise refusal("This is not a record of an audit.", named) from None
    except ValueError as error:
        raise refusal(f"The record is damaged: {error}.") from None
    if not isinstance(content, dict) or not {"format", "version"} <= content.keys():
        raise refusal("This is not a record of an audit.", named)
    if content["format"] != FORMAT:
        cause = f"The record has format {content['format']!r:.20}, and this version reads {FORMAT}."
        raise refusal(cause, "Upgrade Validity.")
    try:
        audit = Audit.model_validate_json(json.dumps(content), strict=True)
        argument = Argument.model_validate(audit.argument)
        if agreed := audit.agreed:
            earlier = Argument.model_validate(agreed.argument).as_recorded()
            agreed = agreed.model_copy(update={"argument": earlier})
    except ValidationError as error:
        raise refusal(f"The record is damaged: {_first_error(error)}.") from None
    if fault := next(_faults(audit), None):
        raise refusal(f"The record is damaged: {fault}.")
    # An argument may be spelt in several ways, and readers of a record count on one.
    return audit.model_copy(update={"argument": argument.as_recorded(), "agreed": agreed})


def without_responses(audit: Audit) -> Audit:
    """A record that can be shared. Each caption still names the columns that are gone."""
    if audit.responses_left_out:
        return audit
    claims = [
        claim.model_copy(update={"findings": [_without_responses(f) for f in claim.findings]})
        for claim in audit.claims
    ]
    return audit.model_copy(
        update={
            "claims": claims,
            "uncited": [_without_responses(finding) for finding in audit.uncited],
            "responses_left_out": True,
            "notes": [RESPONSES_NOTE, *audit.notes],
        }
    )


def _without_responses(finding: Finding) -> Finding:
    quoted = {name: set(caption.verbatim) for name, caption in finding.captions.items()}
    tables = {
        name: [{key: cell for key, cell in row.items() if key not in quoted[name]} for row in rows]
        for name, rows in finding.tables.items()
    }
    charts = [c for c in finding.charts if quoted[c.table].isdisjoint({c.x, c.y, c.series})]
    return finding.model_copy(update={"tables": tables, "charts": charts})


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a key given twice, a person would read one value and a program the other."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"`{key}` is given twice")
        mapping[key] = value
    return mapping


def _whole(digits: str) -> int:
    if len(digits) > 100:
        raise ValueError("a number has over 100 digits")
    return int(digits)


def _first_error(error: ValidationError) -> str:
    first, under = error.errors()[0], ["argument"] if error.title == "Argument" else []
    place = ".".join(map(str, (*under, *first["loc"])))
    return f"at `{place}`, {first['msg'].lower()}" if place else first["msg"].lower()


def _faults(audit: Audit) -> Iterator[str]:
    """Where one part names another that is not there."""
    seen = set[str]()
    for claim in audit.claims:
        if claim.id in seen:
            yield f"the claim `{claim.id}` is given twice"
        for name in sorted({*claim.rests_on, *claim.blocked_by} - seen):
            yield f"the claim `{claim.id}` rests on `{name}`, which is not before it"
        if set(claim.standings) != set(STAKES):
            yield f"the claim `{claim.id}` is not judged at all stakes"
        seen.add(claim.id)
    if not audit.claims:
        yield "it has no claims"
    if audit.weakest_link is not None and audit.weakest_link not in seen:
        yield f"the weakest link `{audit.weakest_link}` is no claim"
    for data in audit.data:
        if not _is_whole(data.weighting):
            yield f"the data set `{data.name}` has weights that do not fit their parts"
    for source in audit.inputs:
        if not re.fullmatch("[0-9a-f]{64}", source.sha256):
            yield f"`{source.path}` has no SHA-256 hash"
    if "\0" in "".join(
        [audit.data_dir or "", audit.argument_dir or "", *(s.path for s in audit.inputs)]
    ):
        yield "a path has a null character"
    for finding in findings_of(audit):
        yield from (f"the finding `{finding.id}` {fault}" for fault in _finding_faults(finding))


def _is_whole(weighting: Weighting | None) -> bool:
    return weighting is None or (
        sum(weighting.weights.values()) > 0
        and all(parts.keys() >= weighting.weights.keys() for parts in weighting.values.values())
    )


def _finding_faults(finding: Finding) -> Iterator[str]:
    judged: list[Finding | Projection] = [finding, *finding.projections]
    judged += finding.clusters.projections if finding.clusters else []
    if not _is_whole(finding.weighting):
        yield "has weights that do not fit their parts"
    if any(set(part.verdicts) != set(STAKES) for part in judged):
        yield "is not judged at all stakes"
    for name, rows in finding.tables.items():
        if name not in finding.captions:
            yield f"has no caption for its table `{name}`"
        if any(row.keys() != rows[0].keys() for row in rows):
            yield f"has rows with different columns in its table `{name}`"
    for chart in finding.charts:
        charted = finding.tables.get(chart.table)
        columns = {chart.x, chart.y, chart.low, chart.high, chart.series, chart.value} - {None}
        if charted is None or (charted and not columns <= charted[0].keys()):
            yield f"has a chart of columns that its table `{chart.table}` lacks"

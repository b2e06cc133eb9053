"""The earlier record whose rules an audit is held to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from validity.data.sources import shown
from validity.engine.review import agreed_text as text
from validity.engine.review.discrepancies import Discrepancy
from validity.engine.review.locating import is_file
from validity.engine.review.records import read_record, record_path
from validity.files import sha256_of
from validity.problems import InputError
from validity.record import AgreedRecord


def read_agreed(path: Path) -> AgreedRecord:
    audit, path = read_record(path), record_path(path)
    return AgreedRecord(
        path=shown(path, Path()),
        sha256=sha256_of(path),
        date=audit.as_of,
        stakes=audit.stakes,
        argument=audit.argument,
        fingerprints=[data.fingerprint for data in audit.data],
    )


def check_same_argument(agreed: AgreedRecord, argument: dict[str, Any]) -> None:
    """A title may be reworded. Arguments from one template share claims, but not their use."""
    old, new = agreed.argument, argument
    shared = [id for id in old["claims"] if id in new["claims"]]
    alike = sum(old["claims"][id]["says"] == new["claims"][id]["says"] for id in shared)
    subjects = [(a["use"].get("purpose"), a.get("construct", {}).get("name")) for a in (old, new)]
    retitled = subjects[0] == subjects[1] and 2 * alike > len(old["claims"])
    if not shared or not (old["title"] == new["title"] or retitled):
        raise InputError(text.another_argument(agreed, shares_claims=bool(shared)))


def check_copy(
    copy: AgreedRecord | None, roots: Sequence[Path]
) -> tuple[list[Discrepancy], list[str]]:
    """Where a record's copy of the agreed rules is not what their own record holds, and remarks."""
    if copy is None:
        return [], []
    if not (path := next(filter(is_file, (root / copy.path for root in roots)), None)):
        return [], [text.not_found(copy)]
    place = f"agreed record {copy.path}"
    if (digest := sha256_of(path)) != copy.sha256:
        return [Discrepancy("input", f"{place}: sha256", copy.sha256, digest)], []
    held = read_agreed(path).model_dump(exclude={"path"})
    differing = (key for key, value in held.items() if getattr(copy, key) != value)
    return [Discrepancy("text", f"{place}: {key}", *text.MISCOPIED) for key in differing], []

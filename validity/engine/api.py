"""The Python calls, `validity.audit` and `validity.check`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from validity.argument.document import Document, is_argument, parse_document, read_document
from validity.argument.model import Entry, Use
from validity.argument.validation import validate
from validity.checks.core.assessment import Assessment
from validity.checks.core.options import Setting
from validity.data.bare import load_bare, notes_on_tables
from validity.data.load import Frames
from validity.data.spec import DataSpec
from validity.data.tables.frames import as_pandas
from validity.engine.audit.binding import link_entry
from validity.engine.audit.reading import Run
from validity.engine.audit.run import run_audit
from validity.engine.draft.results import draft_for
from validity.engine.draft.yaml_text import draft_text
from validity.engine.review.agreed import run_agreed
from validity.engine.review.agreed_record import read_agreed
from validity.engine.review.agreed_text import NEEDS_AN_ARGUMENT
from validity.files import confinement
from validity.problems import InputError, Problem, Problems, quoted
from validity.record import Audit, Finding, Stakes
from validity.scoring import scores_of

PathLike = str | os.PathLike[str]
Data = pd.DataFrame | Mapping[str, Any] | PathLike
_FILES = ("results", "items", "systems")


def audit(
    argument: PathLike | Mapping[str, Any] | pd.DataFrame,
    *,
    data: Mapping[str, Data] | None = None,
    stakes: Stakes | None = None,
    data_dir: PathLike | None = None,
    as_of: date | None = None,
    within: PathLike | None = None,
    agreed: PathLike | None = None,
) -> Audit:
    """Audit an argument, or bare results with an argument drafted for them.

    Args:
        argument: An argument file or its content as a mapping; or results, as a path or a frame.
        data: By data set, what replaces its `results` (a frame or a path), or a mapping of keys
            that replace the argument's. There, `results`, `items` and `systems` may be frames.
        stakes: In place of the argument's own.
        data_dir: In place of the argument's own.
        as_of: The day on which attestations must not have expired. By default, today.
        within: A folder outside which no file is opened, for an argument from someone else.
        agreed: An earlier record of this argument, or its folder, to compare the rules with.

    Raises:
        InputError: With every problem found in the argument and its data.
    """
    if not isinstance(data, Mapping | None):
        raise InputError(
            Problem("`data` maps names to data sets.", 'Write `data={"main": frame}`.')
        )
    argument = as_pandas(argument)
    if not isinstance(argument, Mapping | pd.DataFrame | str | os.PathLike):
        mend = "Give a path, a mapping or a frame. A folder or a glob names several files."
        raise InputError(Problem(f"An argument cannot be a {type(argument).__name__}.", mend))
    given = {name: _split(replacement) for name, replacement in (data or {}).items()}
    paths = [keys.get(key) or [] for keys, _ in given.values() for key in _FILES]
    run = Run(
        stakes=validate(Use, {"stakes": stakes}).stakes if stakes else None,
        data_dir=None if data_dir is None else Path(data_dir),
        as_of=_day(as_of or date.today()),
        frames={name: frames for name, (_, frames) in given.items()},
        named=[str(one) for path in paths for one in (path if isinstance(path, list) else [path])],
    )
    with confinement(within):
        return _audit(argument, given, run, None if agreed is None else Path(agreed))


def _audit(
    argument: Data,
    given: Mapping[str, tuple[dict[str, Any], Frames]],
    run: Run,
    agreed: Path | None,
) -> Audit:
    if isinstance(argument, Mapping):
        document = Document(dict(argument))
    elif isinstance(argument, pd.DataFrame) or not is_argument(Path(argument)):
        if agreed:
            raise InputError(NEEDS_AN_ARGUMENT)
        if others := given.keys() - {"main"}:
            cause = (
                f"Bare results are one data set, `main`, and `data` names {quoted(sorted(others))}."
            )
            raise InputError(Problem(cause, 'Write `data={"main": {...}}`.'))
        keys, frames = _split(argument)
        more_keys, more_frames = given.get("main", ({}, {}))
        return audit_results(validate(DataSpec, keys | more_keys), run, {**frames, **more_frames})
    else:
        document = read_document(Path(argument))
    for name, (keys, _) in given.items():
        sets = document.content.get("data") or {} if isinstance(document.content, dict) else None
        # Anything else is faulty, and is reported as the argument is loaded.
        known = isinstance(sets, dict) and (not sets or name in sets)
        if keys and known and sets is not None and isinstance(own := sets.get(name) or {}, dict):
            document.content["data"] = {**sets, name: {**own, **keys}}
    return run_agreed(document, run, read_agreed(agreed) if agreed else None)


def audit_results(spec: DataSpec, run: Run, frames: Frames | None = None) -> Audit:
    """Draft an argument for bare results, and audit it without writing it."""
    draft = draft_for(spec, run, frames)
    document = parse_document(draft_text(draft))
    run = replace(run, frames={}, loaded={"main": draft.dataset})
    return draft.noted(run_audit(document, run, draft.assessor))


def check(
    name: str,
    data: Data,
    /,
    *,
    stakes: Stakes = "low",
    margin: float | None = None,
    within: PathLike | None = None,
    **options: Any,
) -> Finding:
    """Run one check.

    Args:
        name: The check, as `validity explain` lists them.
        data: Results as a frame or a path, or a mapping of a data set's keys, in which `results`,
            `items` and `systems` may be frames.
        stakes: Which of the check's thresholds applies.
        margin: The largest error that can be borne, as a share of the scale.
        within: A folder outside which no file is opened.
        options: The check's own options, and any of `metric`, `where` and `threshold`.

    Raises:
        InputError: With every problem found in the options and the data.
    """
    with confinement(within):
        return _check(name, data, stakes, margin, options)


def _check(
    name: str, data: Data, stakes: Stakes, margin: float | None, options: Mapping[str, Any]
) -> Finding:
    keys, frames = _split(data)
    problems, dataset = Problems(), None
    with problems.gather():
        use = validate(Use, {"stakes": stakes, "margin": margin})
    with problems.gather():
        dataset, spec = load_bare(validate(DataSpec, keys), frames=frames)
    with problems.gather():
        entry = validate(Entry, {**options, "check": name})
        for key in sorted(
            entry.model_fields_set
            & {"data", "accepted", "answers", "assumes", "attested", "waived", "cites"}
        ):
            problems.add(f"`{key}` belongs in an argument.", "Remove it.")
        link = link_entry(entry, (), Setting(dataset), None)
    problems.raise_any()
    assert link is not None
    outcome = link.check.run(link.scope, link.options)
    finding = Assessment(
        link.check, link.options, link.scope, outcome, use.margin, entry.threshold
    ).finding(use.stakes)
    notes = [*link.scope.dataset.notes_with_readings(), *notes_on_tables(spec, Path())]
    notes += scores_of(link.scope).notes
    return finding.model_copy(update={"notes": notes})


def _day(given: object) -> date:
    try:
        return TypeAdapter(date).validate_python(
            given.date() if isinstance(given, datetime) else given
        )
    except ValueError:
        raise InputError(Problem("`as_of` is not a date.", "Give a `datetime.date`.")) from None


def _split(data: Data) -> tuple[dict[str, Any], Frames]:
    """A data set's keys, and the frames that stand in for its files."""
    data = as_pandas(data)
    if not isinstance(data, pd.DataFrame | Mapping | str | os.PathLike):
        raise InputError(
            Problem(
                f"Data cannot be a {type(data).__name__}.", "Give a frame, a path or a mapping."
            )
        )
    given: dict[str, Any] = dict(data) if isinstance(data, Mapping) else {"results": data}
    given = {key: as_pandas(value) for key, value in given.items()}
    frames = {key: given.pop(key) for key in _FILES if isinstance(given.get(key), pd.DataFrame)}

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [plain(part) for part in value]
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    return {key: plain(value) for key, value in given.items()}, frames

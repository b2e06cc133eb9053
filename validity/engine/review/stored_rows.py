"""The rows behind a record, read again from files that still have its hashes."""

import os
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from validity.argument.model import Argument
from validity.data.dataset import Dataset
from validity.data.load import load_dataset
from validity.engine.review.locating import find_data, is_file, roots_of
from validity.files import paths_asked_for, sha256_of
from validity.problems import InputError, Problem, listed
from validity.record import Audit


def datasets_of(
    recorded: Audit, names: Collection[str], path: Path, data_dir: Path | None, flag: str
) -> dict[str, Dataset]:
    """`path` is the record's, and `flag` the one that gives `data_dir`."""

    def refusal(cause: str) -> InputError:
        mend = (
            "A record holds no rows, so each audit needs its own files, as they were. Name the "
            f"folder that has them with `{flag}`, or audit again."
        )
        return InputError(Problem(cause, mend, path.as_posix()))

    with ExitStack() as stack:
        try:
            base = find_data(recorded, roots_of(path.parent), data_dir, stack)
        except InputError as error:
            raise error if error.problems[0].file else refusal(error.problems[0].cause) from None
        if changed := [s.path for s in recorded.inputs if sha256_of(base / s.path) != s.sha256]:
            raise refusal(f"Since this audit, {listed(changed, 3)} changed.")
        known = {os.path.realpath(base / source.path) for source in recorded.inputs}
        unlisted = refusal("The record's data are not the files that it lists.")
        specs = Argument.model_validate(recorded.argument).data
        if not specs.keys() >= set(names):
            raise unlisted
        with paths_asked_for() as asked:
            try:
                found = {name: load_dataset(specs[name], base, name=name) for name in names}
            except InputError:  # the message may quote a file, and a record may name any
                if any(is_file(p) and os.path.realpath(p) not in known for p in asked):
                    raise unlisted from None
                raise
        read = (source for dataset in found.values() for source in dataset.inputs)
        if any(os.path.realpath(base / source.path) not in known for source in read):
            raise unlisted
        return found

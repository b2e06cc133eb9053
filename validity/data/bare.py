"""Results with no argument, which are read with the tables that lie beside them."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from validity.data.beside import key_of, other_than, used_note
from validity.data.columns import LEVELS
from validity.data.dataset import Dataset
from validity.data.load import Frames, load_dataset, obstacle_to_joining
from validity.data.sources import Sources, shown
from validity.data.spec import DataSpec
from validity.files import sha256_of
from validity.problems import InputError


def load_bare(
    spec: DataSpec, base: Path = Path(), frames: Frames | None = None
) -> tuple[Dataset, DataSpec]:
    """The data set, and its keys with the tables that it took. None of those makes it fail."""
    frames = frames or {}
    offered = {} if "results" in frames else dict(_offered(spec, base, frames))
    obstacles: dict[str, str] = {}
    errors = []
    for size in range(len(offered), -1, -1):
        for keys in combinations(offered, size):
            taken = {key: offered[key] for key in keys}
            try:
                dataset = load_dataset(
                    spec.model_copy(update=taken), base, frames, obstacles=obstacles
                )
            except InputError as error:
                errors.append(error)
                obstacles |= {
                    shown(base / n, base): error.problems[0].cause for n in taken.values()
                }
                continue
            if not any(obstacle_to_joining(dataset, dataset.tables[LEVELS[k]], k) for k in keys):
                return dataset, spec.model_copy(update={**taken, "suite": dataset.spec.suite})
    # The tables are to blame for nothing, but may hold a column that the user named.
    raise min(reversed(errors), key=lambda error: len(error.problems))


def tables_offered(spec: DataSpec, base: Path) -> dict[str, str]:
    """The keys that name the tables of items and systems beside the results."""
    return dict(_offered(spec, base, {}))


def notes_on_tables(spec: DataSpec, base: Path) -> list[str]:
    """On those of the data set's tables that lie beside its results."""
    beside = Sources(spec, base).beside()
    return [
        used_note(key, shown(base / written, base))
        for key in LEVELS
        if (written := getattr(spec, key)) and not other_than([base / written], beside)
    ]


def _offered(spec: DataSpec, base: Path, frames: Frames) -> Iterator[tuple[str, str]]:
    declared = [base / name for name in (spec.items, spec.systems) if name]
    beside = other_than(Sources(spec, base).beside(), declared)
    absolute = all(Path(name).is_absolute() for name in spec.files)
    for key in LEVELS:
        paths = [path for path in beside if key_of(path) == key]
        if not paths or getattr(spec, key) or key in frames:
            continue
        # Where each folder of results has a table of its own, none speaks for them all.
        if len({path.parent for path in paths}) == 1 or _alike(paths):
            yield key, paths[0].as_posix() if absolute else shown(paths[0], base)


def _alike(paths: list[Path]) -> bool:
    try:
        return len(set(map(sha256_of, paths))) == 1
    except OSError:
        return False

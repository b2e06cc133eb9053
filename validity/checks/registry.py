"""Every check by name: each module in a stage's folder, and those that other packages add."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.checks.core.check import AnyCheck, Check
from validity.problems import InputError, Problem, suggest
from validity.record import STAGES


@cache
def built_in() -> dict[str, AnyCheck]:
    """In the order of the threats that they answer, stage by stage."""
    folders = [import_module(f"validity.checks.{stage}") for stage in STAGES]
    checks: list[AnyCheck] = [
        import_module(f"{folder.__name__}.{module.name}").CHECK
        for folder in folders
        for module in pkgutil.iter_modules(folder.__path__)
        if not (module.ispkg or module.name.startswith("_") or module.name.endswith("_text"))
    ]

    def place(check: AnyCheck) -> tuple[int, int, str]:
        first = min(map(list(THREATS).index, check.answers), default=len(THREATS))
        return STAGES.index(check.stage), first, check.name

    return {check.name: check for check in sorted(checks, key=place)}


def check_names() -> list[str]:
    added = (point.name for point in entry_points(group="validity.checks"))
    return list(dict.fromkeys([*built_in(), *sorted(added)]))


def find_check(name: str) -> AnyCheck:
    """Another package's check is loaded only when it is named, and cannot replace one of ours."""
    if name in built_in():
        return built_in()[name]
    for point in entry_points(group="validity.checks", name=name):
        check, mend = point.load(), f"Mend the package that provides `{point.value}`."
        if not isinstance(check, Check) or check.name != name:
            raise InputError(Problem(f"The entry point `{name}` is no `Check` of that name.", mend))
        if barred := set(check.answers) - (set(THREATS) - set(MEASURED_ONLY)):
            raise InputError(Problem(f"The check `{name}` may not answer `{min(barred)}`.", mend))
        return check
    raise InputError(Problem(f"Unknown check `{name}`.", suggest(name, check_names())))

"""Every check by name: our own, and those that other packages add."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.checks.core.check import AnyCheck, Check
from validity.data.dataset import Dataset
from validity.problems import InputError, Problem, suggest
from validity.record import Stage

# Each is a module in its stage's folder, with `_` for `-`. Drafts keep this order.
BUILT_IN: dict[Stage, list[str]] = {
    "score": [
        "screening",
        "completeness",
        "failures",
        "agreement",
        "rescore",
        "protocol",
        "item-quality",
        "reported-scores",
    ],
    "construct": [
        "coverage",
        "invariance",
        "item-bias",
        "length-bias",
        "position-bias",
        "self-bias",
        "baseline",
        "contamination",
        "convergence",
        "dominance",
        "known-groups",
        "diversity",
        "subscores",
    ],
    "generalization": [
        "comparison",
        "dependability",
        "precision",
        "ranking",
        "reruns",
        "headroom",
        "short-form",
    ],
    "extrapolation": ["criterion", "workload"],
    "decision": ["requirement", "aggregation", "calibration", "matrix"],
    "consequence": ["parity"],
}
_ON_VOTES = ("completeness", "agreement", "length-bias", "position-bias")


@cache
def built_in() -> dict[str, AnyCheck]:
    return {
        name: import_module(f"validity.checks.{stage}.{name.replace('-', '_')}").CHECK
        for stage, names in BUILT_IN.items()
        for name in names
    }


def fitted_to(check: AnyCheck, dataset: Dataset | None) -> AnyCheck:
    """The check itself, unless it has a form of its own for votes, and these are votes."""
    if not (dataset and dataset.of_votes and check.name in _ON_VOTES):
        return check
    own: AnyCheck = import_module(f"validity.checks.votes.{check.name.replace('-', '_')}").CHECK
    return own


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

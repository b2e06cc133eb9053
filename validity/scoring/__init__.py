"""How rows become each system's score. Every method has a module, and a line in `METHODS`."""

from validity.data.scope import Scope
from validity.problems import InputError, Problem, suggest
from validity.scoring.mean import Mean
from validity.scoring.scores import Scores

METHODS: dict[str, type[Scores]] = {
    "mean": Mean,
}


def method_named(name: str) -> type[Scores]:
    if name not in METHODS:
        cause = f"There is no scoring method `{name}`."
        raise InputError(Problem(cause, suggest(name, METHODS), key=("scoring",)))
    return METHODS[name]


def scores_of(scope: Scope) -> Scores:
    """Worked out once for each scope. Any metric but the headline is scored by its mean."""
    method = method_named(scope.dataset.spec.scoring.method)
    return scope.once(method if scope.metric.name == scope.dataset.headline else Mean)

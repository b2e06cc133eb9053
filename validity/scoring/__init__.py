"""How rows become each system's score. Every method has a module, and a line in `METHODS`."""

from validity.data.scope import Scope
from validity.problems import InputError, Problem, suggest
from validity.scoring.bleu import Bleu
from validity.scoring.bradley_terry import BradleyTerry
from validity.scoring.chrf import Chrf
from validity.scoring.corrected import Corrected
from validity.scoring.macro_f1 import MacroF1
from validity.scoring.mcc import Mcc
from validity.scoring.mean import Mean
from validity.scoring.pass_at_k import PassAtK
from validity.scoring.ratio import Ratio
from validity.scoring.scores import Scores
from validity.scoring.totals import Totals
from validity.scoring.wer import Wer

METHODS: dict[str, type[Scores]] = {
    "mean": Mean,
    "pass@k": PassAtK,
    "ratio": Ratio,
    "macro-f1": MacroF1,
    "mcc": Mcc,
    "bleu": Bleu,
    "chrf": Chrf,
    "wer": Wer,
    "corrected": Corrected,
    "bradley-terry": BradleyTerry,
}


def method_named(name: str) -> type[Scores]:
    if name not in METHODS:
        cause = f"There is no scoring method `{name}`."
        raise InputError(Problem(cause, suggest(name, METHODS), key=("scoring",)))
    return METHODS[name]


def scores_of(scope: Scope) -> Scores:
    """Worked out once for each scope. Any metric but the headline is scored by its mean."""
    if Totals.fits(scope):
        return scope.once(Totals)
    method = method_named(scope.dataset.spec.scoring.method)
    return scope.once(method if scope.metric.name == scope.dataset.headline else Mean)

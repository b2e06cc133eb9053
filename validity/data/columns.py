"""Our columns, and the names that they go by."""

import re
from collections.abc import Iterable

from validity.data.cells import column_key
from validity.data.spec import DataSpec

KEYS = ("system", "item", "run", "judge", "variant")
LEVELS = {"items": "item", "systems": "system"}  # the tables of attributes, and their keys
ORIGINAL = "original"  # the variant that enters the score, unless another is named
# The column that says which file each row of results came from.
FILE = " file"
# And the one that says where a column of errors holds one.
ERRORED = " errored"
# Those that a scoring method reads, however the file named them.
OF, TO, LABEL, RESPONSE, EXPECTED = "\0of", "\0to", "\0label", "\0response", "\0expected"
# A vote is held as two rows, whose seats are 2n, for its first side, and 2n + 1.
SEAT, OPPONENT, SIDE, CHOSE_FIRST = " seat", "opponent", "side", "chose_first"
ALIASES = {
    "system": ["model", "model_name", "model_id", "system_name", "system_id", "agent", "llm"],
    "item": [
        *["item_id", "task_id", "question_id", "sample_id", "instance_id", "doc_id"],
        *["problem_id", "example_id", "case_id", "test_id", "task", "question", "problem", "id"],
    ],
    "score": [
        *["correct", "is_correct", "reward", "passed", "pass", "resolved", "success"],
        *["accuracy", "acc", "pass_rate", "grade", "result"],
    ],
    "run": ["epoch", "trial", "repeat", "repetition", "seed", "run_id"],
    "judge": ["grader", "rater", "annotator"],
    "variant": [],
    "status": [],
}
_REPLIES = {
    "response": r"(model|system)?(output|prediction|predicted|pred|hypothesis|hyp|completion"
    r"|reply|response)(text|label|class|intent)?|mt|y(pred|hat)|응답|예측",
    "expected": r"(reference|ref|target|gold|true|actual|expected|groundtruth|truth|label)"
    r"(text|label|class|intent|answer|output|translation|transcript)?|ytrue|정답",
}


def usually_named(ours: str, columns: Iterable[str]) -> list[str]:
    """The columns that may hold the `response`, or what was `expected`."""
    return [name for name in columns if re.fullmatch(_REPLIES[ours], re.sub(r"[\s_-]", "", name))]


def header_names(spec: DataSpec, ours: Iterable[str] = ALIASES) -> set[str]:
    """The names by which a header row gives itself away."""
    usual = [name for our in ours for name in (our, *ALIASES[our])]
    if spec.layout in ("wide", "by-system"):  # there, `pass` and `correct` are marks
        usual = [name for name in usual if name not in ALIASES["score"]]
    declared = [name for theirs in spec.columns.values() for name in theirs]
    spaced = [name.replace("_", " ") for name in usual]
    return set(map(column_key, [*usual, *spaced, *declared, *spec.metrics, *spec.design]))

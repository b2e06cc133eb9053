"""What a column seems to be, going by its name and its values."""

import re
from collections.abc import Sequence

import numpy as np

from validity.data.cells import Labels, as_numbers, names_of
from validity.data.tables.input_table import InputTable
from validity.stats.arrays import Floats, combine

# The words in the names of each kind of column.
_WORDS = {
    "score": r"score|acc|accuracy|f1|em|match|correct|correctness|pass|passed|solved|resolved"
    r"|success|reward|rating|grade|mark|win|bleu|chrf|rouge\w?|점수|정답률|정확도",
    "loss": r"wer|cer|ter|loss|nll|perplexity|ppl|mae|mse|rmse|brier|ece|error|toxicity"
    r"|hallucination|mqm|penalty|regret|distance|오류율",
    "spread": r"se|sd|std|stderr|stdev|sem|var|variance|ci|confidence|logprob|prob|threshold",
    "id": r"\w?uuid|guid|id|idx|index|no|nr|number|row|line|pair|key|hash|unnamed|\w*번호|순번",
    "token": r"\w?uuid|guid|hash|request|trace|row",
    "count": r"n|k|num|count|total|size|word|char|edit|step|turn|call|param|rank|year",
    "measure": r"latency|time|timestamp|duration|elapsed|sec|second|ms|date|created|cost|price|usd"
    r"|token|length|len|비용|\w*시간",
    "answer": r"response|reply|answer|output|completion|prediction|pred|generation|label|target"
    r"|gold|expected|reasoning|explanation|comment|note|human|응답|답변",
    "run": r"run|rerun|attempt|try|trial|rep|repeat|replicate|rollout|sample|iter|iteration|seed"
    r"|epoch|회차",
    "judge": r"judge|grader|rater|annotator|reviewer|evaluator|scorer|평가자|채점자",
    "system": r"system|model|agent|vendor|provider|version|checkpoint|ckpt|revision|method"
    r"|scaffold|engine|업체명?|모델명?",
    "taker": r"student|pupil|learner|candidate|examinee|participant|respondent|name|surname"
    r"|username|email|bidder|supplier|학생\w*|이름|성명|학번|수험\w*|응시자|제안사",
    "setting": r"temperature|temp|shot|nshot|fewshot|effort|quantization|budget|threshold|max",
    "condition": r"order|position|criterion|criteria|prompt|template|paraphrase|format|wording"
    r"|auditor|persona",
    "group": r"task|benchmark|dataset|subset|subject|category|domain|suite|scenario|topic|과목",
    "split": r"split|metric|filter",
}
# These are whole names, without their case, spaces and underscores.
SETTINGS = (
    r"(n|k|num|numberof|no)?(few)?shots?(count|k)?|n(um)?(examples|demos|demonstrations)"
    r"|(sampling|gen|generation)?temp(erature)?|top[pk]"
    r"|max(new|output|completion|gen)?(tokens|toks|length|len)|(output)?tokens?(limit|budget|cap)"
)
_CONDITIONS = (
    rf"{SETTINGS}|(system)?prompt(ing|template|style)?|template|cot|chainofthought|reasoning"
    r"|(reasoning|thinking)?(effort|budget)|thinking|tools?(use)?|decoding|judge(model)?|retries"
    r"|(scaffold|harness)(version)?|(benchmark|dataset|task)version|split|subset|metric|language"
    r"|(eval|evaluation|test)?(settings?|conditions?|protocol|setup)|샷수?|(평가)?조건|프롬프트"
)
_BENCHMARK = (
    r"(bench(mark)?|dataset|suite|eval|evaluation|testset|testsuite)s?(name)?"
    r"|(벤치마크|데이터셋)명?"
)


def is_condition(column: str) -> bool:
    """It says how a total was had, and two totals that differ in it measure different things."""
    return re.fullmatch(_CONDITIONS, "".join(words_of(column))) is not None


def is_benchmark(column: str) -> bool:
    return re.fullmatch(_BENCHMARK, "".join(words_of(column))) is not None


def is_prose(labels: Labels) -> bool:
    """Free text, such as a question, and no id."""
    texts = [text for text in names_of(labels)[:: max(1, len(labels.categories) // 200)] if text]
    prose = [
        len(text.split()) > 2 or text[-1] in "?？。" or (len(text) > 15 and not text.isascii())
        for text in texts
    ]
    return 2 * sum(prose) > len(prose)


def is_shared(labels: Labels, systems: Sequence[Labels]) -> bool:
    """Whether some value occurs under two systems. `systems` are the columns that name them."""
    codes = [labels.codes, *(column.codes for column in systems)]
    return combine(codes)[1] > combine(codes[:1])[1]


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def names(kind: str, column: str) -> bool:
    """Whether a word of the column's name is one that columns of this kind go by."""
    return any(re.fullmatch(f"({_WORDS[kind]})s?", word) for word in words_of(column))


def is_numbering(values: Floats) -> bool:
    """Whole numbers that count the rows off, as ids do and marks do not."""
    known = values[~np.isnan(values)]
    distinct, counts = np.unique(known, return_counts=True)
    if len(distinct) < 3 or (distinct != np.round(distinct)).any():
        return False
    evenly = (np.diff(distinct) == 1).all() and counts.min() == counts.max()
    in_order = (np.diff(known) >= 0).all() or (known[: len(distinct)] == distinct).all()
    return bool(distinct[0] > 1000 or (evenly and (in_order or len(distinct) > 11)))


def numbers_the_rows(table: InputTable, name: str) -> bool:
    """`No` and `#` do. `gpt-no-cot` is a system, as is a later one that scores 1, 2, 3."""
    words = words_of(table.headers[name])
    if not table.headers[name]:
        return name == "column 1" and len(table.labels(name).categories) == len(table.frame)
    if all(names("id", word) or word in ("0", "num") for word in words):
        return words != ["0"]
    values = as_numbers(table.frame[name]).values
    values = values[~np.isnan(values)]  # as in a row of totals
    counts = len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return counts and (len(values) > 5 or (name == next(iter(table.headers)) and len(values) > 2))

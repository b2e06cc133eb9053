"""Answers → scores, by a rule or by judges. What failed or cannot be read is never a zero."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from random import Random
from statistics import fmean
from typing import Any

from validity.checks.common.answer_rules import SCORERS
from validity.collect import judging
from validity.collect.answers import Answer
from validity.collect.calls import OK, Ask, Call, Reply
from validity.collect.plan import Plan
from validity.data.cells import text_of
from validity.data.columns import ORIGINAL

UNPARSED = "unparsed"
AUDITOR_SCALE = 100
_PADDING = (
    "To sum up, the above is my response to the request. I have gone over it with care, and I "
    "hope that it is clear and of use. Please say if there is anything else that you would like."
)


@dataclass(frozen=True)
class Scored:
    answer: Answer
    judge: str
    status: str
    score: float | None = None
    columns: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Case:
    """What a judge is shown: an answer, and perhaps a rival's beside it."""

    answer: Answer
    rival: Reply | None = None
    first: bool = True  # the answer stands before the rival's

    @property
    def status(self) -> str:
        if self.answer.reply.ok and self.rival and not self.rival.ok:
            return f"versus_{self.rival.status}"
        return self.answer.reply.status

    def pairing(self, plan: Plan) -> dict[str, Any]:
        if self.rival is None:
            return {}
        return {
            "versus": plan.versus,
            "order": "swapped" if self.answer.form.variant == "swapped" else "as drawn",
            "shown_first": self.answer.system if self.first else plan.versus,
        }

    def prompt(self, rubric: str, plan: Plan) -> str:
        form, text = self.answer.form, self.answer.reply.text.strip()
        if self.rival is None:
            return judging.grading_prompt(form, text, rubric, conversation=plan.design == "auditor")
        pair = (text, self.rival.text.strip())
        first, second = pair if self.first else reversed(pair)
        return judging.comparing_prompt(form, first, second, rubric)


def score_answers(plan: Plan, answers: Sequence[Answer], ask: Ask) -> list[Scored]:
    if plan.scorer:
        return [_by_rule(plan, plan.scorer, answer) for answer in answers]
    hearings = list(product(_cases(plan, answers), plan.panel.items()))
    calls = [
        Call(
            model,
            (("user", case.prompt(rubric, plan)),),
            plan.judge_settings,
            case.answer.run,
            ("judge", case.answer.system, *case.answer.occasion),
        )
        for case, (_, model) in hearings
        if case.status == OK
        for rubric in plan.rubric.values()
    ]
    replies = iter(ask(calls))
    return [
        _by_judge(plan, case, judge, list(islice(replies, len(plan.rubric))))
        if case.status == OK
        else Scored(case.answer, judge, case.status, None, case.pairing(plan))
        for case, (judge, _) in hearings
    ]


def _by_rule(plan: Plan, scorer: str, answer: Answer) -> Scored:
    if not answer.reply.ok:
        return Scored(answer, scorer, answer.reply.status)
    options = plan.scorer_settings.model_dump(exclude_none=True)
    # As the table will be read, so that `rescore` finds the same.
    score = SCORERS[scorer](text_of(answer.reply.text), answer.form.item.key, **options)
    return Scored(answer, scorer, OK, score)


def _cases(plan: Plan, answers: Sequence[Answer]) -> Iterator[_Case]:
    rivals = {answer.occasion: answer.reply for answer in answers if answer.system == plan.versus}
    padded, swapped = plan.has("padded"), plan.has("swapped")
    for answer in answers:
        if answer.system == plan.versus:
            continue
        case = _Case(answer)
        if plan.versus:
            # Were it always the same, a judge's taste for one place would enter every score.
            first = Random(f"{plan.seed}/order/{answer.form.item.id}").random() < 0.5
            case = _Case(answer, rivals.get(answer.occasion, Reply(status="missing")), first)
        yield case
        if padded and answer.form.variant == ORIGINAL:
            text = f"{answer.reply.text.rstrip()}\n\n{padded.text or _PADDING}"
            reply = replace(answer.reply, text=text) if answer.reply.ok else answer.reply
            yield replace(case, answer=replace(_as(answer, "padded"), reply=reply))
        if swapped and answer.form.variant == ORIGINAL:
            yield replace(case, answer=_as(answer, "swapped"), first=not case.first)


def _as(answer: Answer, variant: str) -> Answer:
    return replace(answer, form=replace(answer.form, variant=variant))


def _by_judge(plan: Plan, case: _Case, judge: str, replies: list[Reply]) -> Scored:
    """The mean over the axes. Where one is lacking there is none, as the rest measure less."""
    read = judging.choice_in if case.rival else judging.grade_in
    top = AUDITOR_SCALE if plan.design == "auditor" else 1
    marks = [read(reply.text) if reply.ok else None for reply in replies]
    scores = [mark if mark is None else top * (mark if case.first else 1 - mark) for mark in marks]
    failed = [f"judge_{reply.status}" for reply in replies if not reply.ok]
    status = failed[0] if failed else UNPARSED if None in marks else OK
    columns: dict[str, Any] = {}
    for axis, score, reply in zip(plan.rubric, scores, replies, strict=True):
        if len(plan.rubric) > 1:
            columns |= {f"score_{axis}": score, f"judge_reply_{axis}": reply.text}
        else:
            columns["judge_reply"] = reply.text
    for name in ("input_tokens", "output_tokens", "latency"):
        spent = [getattr(reply, name) for reply in replies]
        columns[f"judge_{name}"] = None if None in spent else round(sum(spent), 3)
    if case.rival:
        columns = case.pairing(plan) | {"chose_first": _mean(marks)} | columns
    return Scored(case.answer, judge, status, _mean(scores), columns)


def _mean(values: list[float | None]) -> float | None:
    return None if None in values else fmean(value or 0 for value in values)

"""Scored answers and forms, as the tables that are written."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from validity.collect.answers import Answer
from validity.collect.items import Item
from validity.collect.plan import Plan
from validity.collect.scoring import Scored
from validity.collect.variants import Form
from validity.data.logs.log import NOT_SET

_OURS = {
    *["system", "item", "run", "variant", "judge", "auditor", "score", "status", "detail"],
    *["prompt", "expected", "response", "length", "input_tokens", "output_tokens", "latency"],
    *["versus", "order", "shown_first", "chose_first"],
}
_SAMPLING = ("temperature", "top_p", "max_tokens", "reasoning_effort")
_SETTINGS = (*_SAMPLING, "system_prompt")


def is_ours(name: str, *, stored: bool = False) -> bool:
    """Whether a collection fills this column. Stored responses keep the settings that made them."""
    judged = name.startswith(("score_", "judge_"))
    return (
        name in _OURS
        or judged
        or (not stored and name in (*_SETTINGS, "cached", "question", "choices"))
    )


def results_table(plan: Plan, scored: Sequence[Scored]) -> pd.DataFrame:
    stored = bool(plan.responses)
    settings = _settings(plan, [row.answer for row in scored])
    rows = []
    for row, sent in zip(scored, settings, strict=True):
        answer, form, reply = row.answer, row.answer.form, row.answer.reply
        rows.append(
            {
                "system": answer.system,
                "item": form.item.id,
                "run": answer.run,
                "variant": form.variant,
                **answer.design,
                "judge": row.judge,
                "score": row.score,
                "status": row.status,
                **_attributes(form.item, stored=stored),
                "prompt": form.prompt,
                "expected": form.item.key,
                "response": reply.text,
                "length": len(reply.text.strip()) if reply.ok else None,
                "input_tokens": reply.input_tokens,
                "output_tokens": reply.output_tokens,
                "latency": reply.latency,
                "detail": reply.detail,
                **sent,
                **row.columns,
            }
        )
    return _frame(rows, unless_blank=["expected", "detail"])


def _settings(plan: Plan, answers: Sequence[Answer]) -> list[dict[str, Any]]:
    """What each answer's model was sent. A call that left no record goes by the system's others."""
    if plan.responses:
        return [{} for _ in answers]
    usual = {
        answer.system: answer.reply.sent for answer in answers if answer.reply.sent is not None
    }
    sent = [usual.get(a.system) if a.reply.sent is None else a.reply.sent for a in answers]
    given = {name for each in sent for name in each or ()}
    names = [n for n in _SAMPLING if n in given or getattr(plan.settings, n) is not None]
    told = plan.settings.model_dump(include={"system_prompt"}, exclude_none=True)
    # A blank says that nothing is known, which is not the same as that nothing was sent.
    return [
        {name: None if each is None else each.get(name, NOT_SET) for name in names} | told
        for each in sent
    ]


def variants_table(forms: Sequence[Form]) -> pd.DataFrame:
    rows = [
        {
            "item": form.item.id,
            "variant": form.variant,
            "prompt": form.prompt,
            "expected": form.item.key,
            "question": form.item.question,
            "choices": json.dumps(form.item.choices, ensure_ascii=False)
            if form.item.choices
            else "",
            **_attributes(form.item),
        }
        for form in forms
    ]
    return _frame(rows, unless_blank=["expected", "choices"])


def _attributes(item: Item, *, stored: bool = False) -> dict[str, Any]:
    """An item's own `status` or `score` must not pass for the model's."""
    chance = {"chance": 1 / len(item.choices)} if item.choices else {}
    return chance | {
        f"item_{name}" if is_ours(name, stored=stored) else name: cell
        for name, cell in item.attributes.items()
    }


def _frame(rows: list[dict[str, Any]], unless_blank: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(rows).convert_dtypes()  # counts stay whole beside gaps
    # Parquet allows no column of both numbers and words.
    mixed = [name for name in _SAMPLING if name in frame and frame[name].dtype == object]
    frame = frame.astype(dict.fromkeys(mixed, "string"))
    return frame.drop(columns=[name for name in unless_blank if not any(frame[name])])

"""Responses that were gathered before, here or by another harness, to be scored again."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from validity.collect.answers import Answer
from validity.collect.calls import OK, Reply, as_it_ended
from validity.collect.items import Cells, Item, read_items, rows_of
from validity.collect.plan import FOR_JUDGES, Plan
from validity.collect.scoring import UNPARSED
from validity.collect.table import is_ours
from validity.collect.variants import Form, make_forms
from validity.data.cells import as_numbers
from validity.data.columns import ORIGINAL, header_names
from validity.data.spec import DataSpec
from validity.data.statuses import is_ok
from validity.data.tables.input_table import InputTable
from validity.data.tables.naming import name_columns
from validity.data.tables.reading import read_table
from validity.problems import InputError, Problem, counted, suggest

_SPENT = ("input_tokens", "output_tokens", "latency")
_ANY_TABLE = DataSpec()


def read_answers(plan: Plan, base: Path, notes: list[str]) -> list[Answer]:
    """One answer for each response, however many judges have scored it before."""
    table = _read(plan, base)
    forms = make_forms(plan, read_items(plan, base, notes), notes) if plan.items else []
    listed = {(form.item.id, form.variant): form for form in forms}
    spent = {name: as_numbers(table.frame[name]).values for name in _SPENT if name in table.frame}
    answers: dict[tuple[str, ...], Answer] = {}
    judged: set[tuple[str, ...]] = set()
    derived = 0
    for position, cells in enumerate(rows_of(table)):
        if cells.get("variant") in FOR_JUDGES:
            derived += 1
            continue
        figures = {name: _figure(values[position]) for name, values in spent.items()}
        form = listed.get((cells["item"], cells.get("variant") or ORIGINAL))
        answer = _answer(plan, cells, form, figures)
        twin = answers.setdefault((answer.system, *answer.occasion), answer)
        row = (cells.get("judge", ""), answer.system, *answer.occasion)
        if fault := _fault(
            plan, answer, repeats=row in judged or twin.reply.text != answer.reply.text
        ):
            raise InputError(table.problem(*fault, position))
        judged.add(row)
    if derived:
        notes.append(
            f"{counted(derived, 'padded or swapped row')} left out. `variants` makes them anew."
        )
    systems = list(dict.fromkeys(answer.system for answer in answers.values()))
    if plan.versus and plan.versus not in systems:
        cause = f"{table.name} has no responses of `{plan.versus}`."
        raise InputError(Problem(cause, suggest(plan.versus, systems), key=("versus",)))
    if not set(systems) - {plan.versus}:
        cause = f"{table.name} has no responses to score."
        raise InputError(Problem(cause, "Add those of another system.", key=("responses",)))
    notes += table.notes
    return list(answers.values())


def _read(plan: Plan, base: Path) -> InputTable:
    assert plan.responses
    wanted = {*header_names(_ANY_TABLE), "response"}
    table, _ = name_columns(read_table(base / plan.responses, plan.responses, wanted), _ANY_TABLE)
    for name in ("system", "item", "response"):
        if name not in table.frame:
            mend = "Stored responses need `system`, `item` and `response`."
            raise InputError(table.problem(f"There is no column `{name}`.", mend))
    return table


def _answer(plan: Plan, cells: Cells, listed: Form | None, figures: dict[str, Any]) -> Answer:
    known = listed or Form(Item(cells["item"], ""), ORIGINAL, "")
    prompt = cells.get("prompt") or cells.get("question") or known.prompt
    attributes = {name: cell for name, cell in cells.items() if not is_ours(name, stored=True)}
    item = replace(
        known.item,
        expected=cells.get("expected") or known.item.key,
        right=None,
        attributes=known.item.attributes | attributes,
    )
    status = cells.get("status", "").casefold() or OK
    # The last judge's trouble is no fault of the response.
    judges_own = status in (UNPARSED, "unscored") or status.startswith(("judge_", "versus_"))
    if judges_own or is_ok(status, _ANY_TABLE):
        status = OK if cells["response"].strip() or figures.get("output_tokens") else "empty"
    reply = Reply(cells["response"], status, cells.get("detail", ""), **figures)
    return Answer(
        cells["system"],
        Form(item, cells.get("variant") or ORIGINAL, prompt),
        cells.get("run") or 1,
        as_it_ended(reply, None, score_cut_off=plan.score_cut_off),
        {"auditor": cells["auditor"]} if "auditor" in cells else {},
    )


def _fault(plan: Plan, answer: Answer, *, repeats: bool) -> tuple[str, str] | None:
    if not answer.system or not answer.form.item.id:
        return "The row has no system or no item.", "Fill it in, or delete the row."
    if repeats:
        cause = f"`{answer.system}` has two responses to the item `{answer.form.item.id}`."
        return cause, "Tell them apart in a column `run` or `variant`."
    if answer.reply.ok and plan.scorer and not answer.form.item.key:
        return "The row has no `expected` answer.", "Add that column, or name a table of `items`."
    if answer.reply.ok and not plan.scorer and not answer.form.prompt:
        return "The row has no `prompt` for the judges.", "Add it, or name a table of `items`."
    return None


def _figure(value: float) -> float | None:
    return None if np.isnan(value) else int(value) if value.is_integer() else float(value)

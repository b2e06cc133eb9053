"""The table of items, as the systems will meet them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase as LETTERS

from validity.collect.plan import Plan
from validity.data.cells import column_key, text_of
from validity.data.tables.input_table import InputTable
from validity.data.tables.reading import read_table
from validity.problems import InputError, Problem, Problems, listed, quoted, suggest

_USUAL = {
    "item": ["id", "item_id", "task_id", "question_id", "sample_id"],
    "question": ["input", "prompt", "scenario", "problem", "text"],
    "expected": ["answer", "target", "key", "reference"],
    "choices": ["options"],
}
_MOST_PROBLEMS = 10

Cells = dict[str, str]


@dataclass(frozen=True)
class Item:
    id: str
    question: str
    expected: str = ""
    choices: tuple[str, ...] = ()
    right: int | None = None  # the place of the right choice, where the key is to be its letter
    attributes: Cells = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.expected if self.right is None else LETTERS[self.right]


def read_items(plan: Plan, base: Path, notes: list[str]) -> list[Item]:
    assert plan.items
    wanted = {*_USUAL, *(name for names in _USUAL.values() for name in names)}
    wanted |= {column_key(name) for names in plan.columns.values() for name in names}
    table = read_table(base / plan.items, plan.items, wanted)
    table, sources = _sources(plan, table)
    used = {name for names in sources.values() for name in names}
    items: dict[str, Item] = {}
    problems = Problems()
    for position, cells in enumerate(rows_of(table)):
        attributes = {name: cell for name, cell in cells.items() if name not in used}
        name = joined(cells, sources["item"], "/") if "item" in sources else str(position + 1)
        try:
            if not name or name in items:
                cause = f"The item `{name}` is listed twice." if name else "The row has no item."
                raise InputError(Problem(cause, "Give each row an id of its own."))
            items[name] = make_item(Item(name, "", attributes=attributes), cells, sources, plan)
        except InputError as error:
            problems += [table.problem(p.cause, p.mend, position) for p in error.problems]
        if len(problems) >= _MOST_PROBLEMS:
            break
    problems.raise_any()
    notes += table.notes
    return list(items.values())


def rows_of(table: InputTable) -> list[Cells]:
    names = [str(name) for name in table.frame]
    columns = [list(table.labels(name)) for name in names]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def joined(cells: Cells, names: list[str], by: str = "\n\n") -> str:
    return by.join(filter(None, (cells[name] for name in names)))


def make_item(like: Item, cells: Cells, sources: Mapping[str, list[str]], plan: Plan) -> Item:
    """The item in a row. What the `sources` do not name is taken from `like`."""
    question = joined(cells, sources["question"]) if "question" in sources else like.question
    choices = _choices(cells, sources["choices"]) if "choices" in sources else like.choices
    expected, right = like.expected, like.right
    if "expected" in sources:
        keys = [cells[name] for name in sources["expected"] if cells[name]]
        expected = json.dumps(keys, ensure_ascii=False) if len(keys) > 1 else "".join(keys)
        right = _right_choice(expected, choices, plan) if choices and expected else None
    elif like.question and len(choices) != len(like.choices):
        raise InputError(Problem("The choices differ in number.", "Keep them in the same order."))
    elif right is None and expected in like.choices:
        expected = choices[like.choices.index(expected)]
    if not question:
        raise InputError(Problem("The row has no question.", "Write one, or delete the row."))
    if plan.scorer and not expected:
        raise InputError(Problem("The row has no expected answer.", "The `scorer` needs one."))
    return Item(like.id, question, expected, choices, right, like.attributes)


def _sources(plan: Plan, table: InputTable) -> tuple[InputTable, dict[str, list[str]]]:
    """The table with notes on them, and its columns for each of ours."""
    sources: dict[str, list[str]] = {}
    problems = Problems()
    for ours, theirs in plan.columns.items():
        sources[ours] = [column_key(name) for name in theirs]
        for name in theirs:
            if column_key(name) not in table.headers:
                cause = f"{table.name} has no column `{name}`."
                problems.add(cause, suggest(name, table.headers.values()), key=("columns", ours))
    taken = {name for names in sources.values() for name in names}
    for column, usual in _USUAL.items():
        found = [name for name in usual if name in table.headers and name not in taken]
        needed = (column == "question") or (column == "expected" and plan.scorer)
        if column in sources:
            continue
        if column in table.headers:
            sources[column] = [column]
        elif len(found) == 1:
            sources[column] = found
            table = table.noted(f"column `{table.headers[found[0]]}` taken as `{column}`.")
        elif found or needed:
            among = quoted(found or table.headers.values(), most=12)
            cause = f"It is not clear which of {among} is `{column}`."
            problems.append(table.problem(cause, f"Say which: `columns: {{{column}: NAME}}`."))
    if "choices" not in sources and {"a", "b"} <= table.headers.keys() - taken:
        letters = LETTERS.lower()
        last = next((at for at, name in enumerate(letters) if name not in table.headers), 26)
        sources["choices"] = list(letters[:last])
        table = table.noted(f"columns {listed(LETTERS[:last])} taken as `choices`.")
    if "item" not in sources:
        table = table.noted(
            "no column `item`, so the items are numbered in order. Add new ones at the end."
        )
    problems.raise_any()
    return table, sources


def _choices(cells: Cells, names: list[str]) -> tuple[str, ...]:
    choices = [cells[name] for name in names]
    if len(names) == 1 and choices[0]:
        try:
            parsed = json.loads(choices[0], parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            parsed = None
        if not isinstance(parsed, list):
            mend = 'Write them as `["yes", "no"]`, or in columns `A`, `B` and so on.'
            raise InputError(Problem("The choices are not a list.", mend))
        choices = list(map(text_of, parsed))
    while choices and not choices[-1]:
        choices.pop()
    if len(choices) == 1 or len(choices) > len(LETTERS) or not all(choices):
        raise InputError(Problem("The choices do not fit.", "Give 2 to 26, with none left blank."))
    return tuple(choices)


def _right_choice(expected: str, choices: tuple[str, ...], plan: Plan) -> int | None:
    letters = list(LETTERS[: len(choices)])
    letter = expected.strip("().").upper()
    by_letter = letters.index(letter) if letter in letters else None
    by_text = choices.index(expected) if expected in choices else None
    if by_letter is None and by_text is None:
        mend = f"Write its letter, A to {letters[-1]}, or its text."
        raise InputError(Problem(f"The key `{expected}` is not among the choices.", mend))
    if by_letter is not None and by_text not in (None, by_letter):
        cause = f"The key `{expected}` is the letter of one choice and the text of another."
        raise InputError(Problem(cause, f"Write its letter in brackets, such as `({letter})`."))
    if by_letter is not None:
        return by_letter
    return by_text if plan.scorer == "choice" else None

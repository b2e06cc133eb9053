"""Tables whose scores lie in several columns, and the keys that read each shape."""

from validity.data.cells import column_key
from validity.data.columns import ALIASES
from validity.data.pasting import paste
from validity.data.spec import DataSpec
from validity.data.tables.column_kinds import names
from validity.data.tables.input_table import InputTable
from validity.data.tables.mark_sheet import columns_of, is_numbered_item, naming_column
from validity.data.tables.naming import Origins
from validity.data.tables.typed_cells import refuse_annotated


def by_system(table: InputTable, spec: DataSpec, mapped: Origins) -> str | None:
    """Where each row is another system or student, and the columns are alike."""
    if spec.layout != "long" or "score" in spec.columns:
        return None
    own = mapped.get("system") or (["system"] if "system" in table.headers else [])
    keys = own or naming_column(table)
    # `id` and `No` may number students as well as items.
    item = ["item"] if "item" in table.headers else mapped.get("item", [])
    if not keys or item not in ([], ["id"]):
        return None
    others = [*mapped.get("run", []), *mapped.get("judge", []), "run", "judge"]
    if table.frame.duplicated([key for key in (*keys, *others) if key in table.frame]).any():
        return None
    columns = list(columns_of(table, [*keys, *others], spec.score_values).marks)
    marks = [table.headers[key] for key in columns]
    if not (numbered := 2 * sum(map(is_numbered_item, marks)) > len(marks)):
        refuse_annotated(table, spec, keys[0], columns)
    takers = own or any(
        names(kind, written) for kind in ("taker", "system") for written in table.headers.values()
        if written not in marks
    )  # fmt: skip
    # `accuracy` beside `f1` are two measures of one test.
    measures = [name for name in marks if names("score", name) or names("loss", name)]
    if len(marks) < 2 or not (numbered or (takers and len(measures) in (0, len(marks)))):
        return None
    if any(column_key(name) in ALIASES["score"] for name in marks):
        return None
    line = paste({"layout": "by-system"}, "--layout by-system")
    suite = f" If each is a whole benchmark, add {paste({'suite': 'benchmark'})} too." * (
        not numbered
    )
    return (
        f"If each row is a system or a student, and each of the {len(marks)} columns from "
        f"`{marks[0]}` to `{marks[-1]}` is an item, set {line}.{suite}"
    )

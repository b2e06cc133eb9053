"""Tables with a row per vote between two systems → results with a row for each side of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from validity.data.cells import among, as_labels, column_key, labelled, names_of, stacked
from validity.data.columns import ALIASES, CHOSE_FIRST, OPPONENT, SEAT, SIDE
from validity.data.spec import DataSpec, MetricSpec, Scoring
from validity.data.tables.input_table import InputTable
from validity.data.tables.naming import Origins
from validity.data.tables.results import Results, results_of
from validity.data.tables.totals import without_summary_rows
from validity.data.tables.verdicts import meaning, one_hot, outcomes, won
from validity.problems import InputError, Problem, Problems, counted, listed, quoted, suggest
from validity.stats.arrays import Floats

METHOD = "bradley-terry"
_OURS = ("system_a", "system_b", "winner")
_ENDS = (("a", "b"), ("left", "right"), ("1", "2"), ("first", "second"), ("x", "y"))
_SYSTEMS = ("system", "model", "model_name", "model_id", "agent", "llm", "player", "")
_VERDICTS = ("winner", "verdict", "vote", "preference", "preferred", "choice", "outcome", "result")
_PROMPTS = ("prompt_id", "question_id", "query_id", "prompt", "question", "query", "instruction")
_PAIRS = ("pair", "pair_id", "battle_id", "conversation_id")
_RATERS = ("worker", "worker_id", "voter", "rater_id", "annotator_id", "judge_id", "user_id")
_TIES = r"(winner_|is_?)?(tie|draw)(?!r|break|ing)\w*"
_HUMAN = ("human", "human_winner", "human_vote", "human_verdict", "human_preference")


@dataclass(frozen=True)
class _Shape:
    sides: tuple[str, str]
    verdicts: list[str]  # one column, one for each order of showing, or flags
    flags: bool = False
    ties: tuple[str, ...] = ()  # flags beside a `winner` and a `loser`


def holds_votes(tables: Sequence[InputTable], spec: DataSpec) -> bool:
    """By the user's word, or by columns that could not be read in any other way."""
    named = set(map(column_key, [*spec.columns, *spec.metrics]))
    if spec.layout == "battles" or spec.scoring.method == METHOD:
        return True
    if spec.layout != "long" or {"system", "score"} & set(map(column_key, spec.columns)):
        return False
    if named & set(_OURS[:2]):
        return True
    own = {"system", "score", *ALIASES["system"]}
    return any(not own & set(_spelt(table)) and _shape(table, {}) for table in tables)


def votes_of(tables: Sequence[InputTable], spec: DataSpec) -> tuple[Results, DataSpec]:
    """With the keys that votes imply."""
    _check_keys(spec)
    mapped = {column_key(ours): theirs for ours, theirs in spec.columns.items()}
    problems, long, origins = Problems(), [], Origins()
    for table in tables:
        with problems.gather():
            own, sources = _lengthened(table, spec, mapped)
            long.append(own)
            for key, theirs in sources.items():
                origins[key] = list(dict.fromkeys([*origins.get(key, []), *theirs]))
    problems.raise_any()
    others = {name: own for name, own in spec.metrics.items() if column_key(name) != "score"}
    spec = spec.model_copy(
        update={
            "layout": "battles",
            "scoring": Scoring(method=METHOD),
            "metrics": {"score": MetricSpec(scale=(0, 1), higher_is_better=True), **others},
        }
    )
    rest = {ours: theirs for ours, theirs in mapped.items() if ours not in _OURS}
    results = results_of(long, spec.model_copy(update={"columns": rest}))
    if len(results.frame) < sum(len(table.frame) for table in long):
        cause = "A system or a prompt is named like a row of totals, such as `mean`."
        raise InputError(Problem(cause, "Rename it.", file=long[0].name))
    # An attribute table joins on one column, and the systems come from two.
    joinable = {key: theirs for key, theirs in origins.items() if key != "system"}
    return replace(
        results,
        frame=results.frame.assign(**{SEAT: np.arange(len(results.frame), dtype=np.int32)}),
        mapped=results.mapped | joinable,
        origins=results.origins | origins,
    ), spec


def _check_keys(spec: DataSpec) -> None:
    problems = Problems()
    score = next((m for name, m in spec.metrics.items() if column_key(name) == "score"), None)
    if "scoring" in spec.model_fields_set and spec.scoring.method != METHOD:
        cause = f"Votes are scored by `{METHOD}`, which allows for whom each system met."
        problems.add(cause, "Remove `scoring`.", key=("scoring",))
    if spec.layout not in ("long", "battles"):
        problems.add(f"`{METHOD}` reads a row per vote.", "Remove `layout`.", key=("layout",))
    if spec.weights:
        mend = "Remove it. To claim a lead in every group, give `comparison` the option `by`."
        problems.add("Votes cannot be given `weights`.", mend, key=("weights",))
    if spec.own_failures:
        cause = "A vote's status does not say which of its two systems failed."
        mend = "Remove `own_failures`, and name the other system as the winner of such votes."
        problems.add(cause, mend, key=("own_failures",))
    if score and (score.scale not in (None, (0, 1)) or score.higher_is_better is False):
        cause = "The score of votes is a chance of winning: from 0 to 1, and higher is better."
        problems.add(cause, "Remove its `scale` and direction.", key=("metrics", "score"))
    if any(n is not None and not 0 <= n <= 1 for n in spec.score_values.values()):
        mend = "Write 1 where the first system won, 0 where it lost, and 0.5 for a tie."
        problems.add("A verdict stands for a number from 0 to 1.", mend, key=("metrics", "score"))
    for ours in {"system", "score"}.intersection(map(column_key, spec.columns)):
        mend = f"Name the columns of {quoted(_OURS)} in its place."
        problems.add(f"Votes have no one column `{ours}`.", mend, key=("columns", ours))
    problems.raise_any()


def _spelt(table: InputTable) -> dict[str, str]:
    """`model_a` for the column `Model A`, `model-a` or `model1`'s like."""
    return {re.sub(r"[ -]+", "_", name): name for name in table.headers}


def _twins(table: InputTable) -> dict[tuple[str, str], tuple[str, str]]:
    """The columns that come one for each side, by their stem and the first's ending."""
    spelt, found = _spelt(table), {}
    for one, other in _ENDS:
        for name in spelt:
            for form in (f"(.*?)[_.]?{one}", f"{one}_(.+)", f"(.+)_{one}_.+"):
                if not (match := re.fullmatch(form, name)):
                    continue
                at = name.index(one, 0 if form.startswith(one) else match.end(1))
                before, after = name[:at], name[at + len(one) :]
                if (twin := before + other + after) in spelt:
                    stem = "_".join(filter(None, [before.rstrip("_."), after.lstrip("_")]))
                    found[stem, one] = spelt[name], spelt[twin]
    return found


def _shape(table: InputTable, mapped: dict[str, str]) -> _Shape | None:
    spelt, twins = _spelt(table), _twins(table)
    usual = (twins.get((stem, end)) for end, _ in _ENDS for stem in _SYSTEMS)
    first, second = next(filter(None, usual), ("", ""))
    sides = mapped.get("system_a", first), mapped.get("system_b", second)
    verdict = mapped.get("winner") or next((spelt[v] for v in _VERDICTS if v in spelt), None)
    ties = [spelt[name] for name in spelt if re.fullmatch(_TIES, name)]
    if not all(sides):
        decided = verdict == "winner" and "loser" in spelt
        return _Shape(("winner", "loser"), [], ties=tuple(ties)) if decided else None
    if verdict:
        return _Shape(sides, [verdict])
    if {"g1_winner", "g2_winner"} <= set(spelt):  # MT-Bench, which shows each pair both ways
        return _Shape(sides, [spelt["g1_winner"], spelt["g2_winner"]])
    for (stem, _), flags in twins.items():
        if re.fullmatch(r"winner(_model|_system)?|(model_|system_)?(wins?|won)", stem):
            return _Shape(sides, [*flags, *ties], flags=True)
    return None


def _shape_of(table: InputTable, mapped: dict[str, list[str]]) -> _Shape:
    named = {}
    for ours in filter(mapped.get, _OURS):
        if len(mapped[ours]) > 1 or column_key(mapped[ours][0]) not in table.headers:
            cause = f"{table.name} has no column `{', '.join(mapped[ours])}`."
            mend = suggest(mapped[ours][0], table.headers.values())
            raise InputError(Problem(cause, mend, key=("columns", ours)))
        named[ours] = column_key(mapped[ours][0])
    if shape := _shape(table, named):
        return shape
    cause = (
        f"Votes need the columns {quoted(_OURS)}, and these are "
        f"{quoted(filter(None, table.headers.values()), most=12)}."
    )
    mend = (
        "Name them, as in `columns: {system_a: NAME, system_b: NAME, winner: NAME}` (`--column "
        "winner=NAME`). If the rows are no votes, remove `layout` and `scoring`."
    )
    raise InputError(table.problem(cause, mend))


def _lengthened(
    table: InputTable, spec: DataSpec, mapped: dict[str, list[str]]
) -> tuple[InputTable, Origins]:
    shape = _shape_of(table, mapped)
    if taken := [table.headers[name] for name in ("system", "score") if name in table.headers]:
        cause = f"A vote has two systems and a winner, so {quoted(taken)} has no part to play."
        raise InputError(table.problem(cause, "Rename it, or remove `layout` and `scoring`."))
    table = _between_two(without_summary_rows(table, spec), shape.sides)
    table, origins = _with_prompts_and_raters(table, mapped)
    origins |= {"system": list(shape.sides), "score": shape.verdicts or [*shape.sides, *shape.ties]}
    if shape.flags or not shape.verdicts:
        results = [one_hot(table, shape.verdicts) if shape.flags else won(table, shape.ties)]
    else:
        results = [outcomes(table, name, shape.sides, spec.score_values) for name in shape.verdicts]
    # Each row becomes its first side and its second, and again reversed if it was shown both ways.
    ends = np.array([0, 1, 1, 0][: 2 * len(results)])
    row, end = np.repeat(np.arange(len(table.frame)), len(ends)), np.tile(ends, len(table.frame))

    def own(first: str, second: str) -> Any:
        both = table.frame[first], table.frame[second]
        if first not in shape.sides and all(column.dtype.kind in "iuf" for column in both):
            return np.where(end, both[1].to_numpy()[row], both[0].to_numpy()[row])
        return stacked(list(map(as_labels, both)))[row + end * len(table.frame)]

    def for_each_side(showings: list[Floats]) -> Floats:
        outcome = np.repeat(np.column_stack(showings).ravel(), 2)
        return np.where(end, 1 - outcome, outcome)

    columns = {OPPONENT: own(*shape.sides[::-1])}
    if shape.verdicts:
        columns[SIDE] = labelled(np.arange(len(row)) % 2, ["a", "b"])
        shown_first = [results[0], *(1 - reversed_ for reversed_ in results[1:])]
        columns[CHOSE_FIRST] = np.repeat(np.column_stack(shown_first).ravel(), 2)
    for (stem, _), pair in _twins(table).items():
        free = stem and stem not in (*table.frame, *ALIASES.keys() - {"status"}, *columns)
        if free and not {*pair} & {*shape.sides, *shape.verdicts}:
            columns[stem], origins[stem] = own(*pair), list(pair)
    if human := _peoples_verdicts(table, shape):
        labels = for_each_side([outcomes(table, human, shape.sides, {})] * len(results))
        columns["human"], origins["human"] = labels, [human]
    columns |= {"system": own(*shape.sides), "score": for_each_side(results)}
    table = table.noted(_summary(table, shape, np.concatenate(results)))
    return replace(table, frame=table.frame.iloc[row]).with_columns(columns), origins


def _between_two(table: InputTable, sides: tuple[str, str]) -> InputTable:
    for side in sides:
        if (blank := among(table.labels(side), [""])).any():
            cause = f"The vote has no `{table.headers[side]}`."
            mend = "Fill it in (merged cells do not), or delete the row."
            raise InputError(table.problem(cause, mend, int(blank.argmax())))
    codes = stacked([table.labels(side) for side in sides]).codes.reshape(2, -1)
    if (same := codes[0] == codes[1]).all():
        cause = "Every vote is between a system and itself."
        raise InputError(table.problem(cause, "Check the two columns of systems."))
    if not same.any():
        return table
    rows = table.frame.index[same]
    return table.with_rows(~same).noted(
        f"{counted(len(rows), 'vote')} between a system and itself left out (row {listed(rows)})."
    )


def _with_prompts_and_raters(
    table: InputTable, mapped: dict[str, list[str]]
) -> tuple[InputTable, Origins]:
    """Under the names that only arenas use. Any other column is found as in every table."""
    spelt, chosen = _spelt(table), Origins()
    known = {*spelt, *mapped}

    def levels(name: str) -> int:
        return len(table.labels(name).categories)

    if "item" not in known:
        # An id may number the votes, so the coarsest is the one that puts them together.
        prompts = [spelt[name] for name in _PROMPTS if name in spelt]
        prompts = [name for name in prompts if not among(table.labels(name), [""]).any()]
        prompts = [name for name in prompts if levels(name) > 1] or prompts
        if not (prompts or known.intersection(ALIASES["item"])):
            prompts = [spelt[name] for name in (*_PROMPTS, *_PAIRS) if name in spelt][:1]
            table = table if prompts else _with_own_prompts(table)
        chosen |= {"item": [min(prompts, key=levels)]} if prompts else {}
    raters = [spelt[name] for name in _RATERS if name in spelt]
    if raters and not known.intersection(["judge", *ALIASES["judge"]]):
        chosen["judge"] = raters[:1]
    for ours, (theirs,) in chosen.items():
        table = table.with_columns({ours: table.labels(theirs)})
        table = table.noted(f"column `{table.headers[theirs]}` taken as `{ours}`.")
    return table, chosen


def _with_own_prompts(table: InputTable) -> InputTable:
    names = [f"{table.name}, row {row}" for row in table.frame.index]
    return table.with_columns({"item": labelled(np.arange(len(names)), names)}).noted(
        "no column names the prompt, so each vote is taken to be on a prompt of its own. If votes "
        "share prompts the intervals are too narrow, so name the column: `columns: {item: NAME}` "
        "(`--column item=NAME`)."
    )


def _peoples_verdicts(table: InputTable, shape: _Shape) -> str | None:
    """Beside a judge's. A column that only says whether a person voted holds none."""
    spelt = _spelt(table)
    systems = {name for side in shape.sides for name in names_of(table.labels(side))}
    for name in (spelt[name] for name in _HUMAN if name in spelt):
        texts = names_of(table.labels(name))
        if name not in shape.verdicts and any(t in systems or meaning(t) in (0, 1) for t in texts):
            return name
    return None


def _summary(table: InputTable, shape: _Shape, results: Floats) -> str:
    first, second = (table.headers[side] for side in shape.sides)
    ties, unknown = int((results == 0.5).sum()), int(np.isnan(results).sum())
    note = f"read as {counted(len(results), 'vote')} between `{first}` and `{second}`"
    note += f", with {counted(ties, 'tie')}, each half a win." if ties else "."
    return note + (f" No verdict in {counted(unknown, 'vote')}." if unknown else "")

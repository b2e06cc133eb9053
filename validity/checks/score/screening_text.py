"""The words of `screening`. Each sign brings its own."""

from dataclasses import dataclass

from validity.checks.core.wording import Found, Wording, Words
from validity.checks.score.signs import SIGNS
from validity.checks.score.signs.sign import Sighting
from validity.data.scope import Scope
from validity.problems import counted, listed, quoted

NOTHING_SCORED = "No row ran and was scored."
RUN_AGAIN = "Run the items again, and score them."
SIGNS_FOUND = "Signs that the table is misread"
ROWS_SHOWN = "Rows that show them, up to {} for each"


@dataclass(frozen=True)
class Facts:
    standing: dict[str, Sighting]  # by the sign's name
    explained: dict[str, Sighting]
    sought: int


def set_aside(name: str, sighting: Sighting, reason: str) -> str:
    return f"{sighting.brief} The author sets this sign (`{name}`) aside: {reason}"


def describe(result: Found[Facts]) -> Wording:
    standing = result.facts.standing
    if not standing:
        aside = quoted(result.facts.explained)
        rest = f", apart from {aside}, which the author explains" if aside else ""
        return Wording(f"The table shows none of {result.facts.sought} signs of misreading{rest}.")
    said = [f"{one.brief} {one.detail} {_where(result.scope, one)}" for one in standing.values()]
    reasons = ", ".join(f"{name}: YOUR_REASON" for name in [*result.options.explained, *standing])
    return Wording(
        " ".join(said),
        remedy=f"{' '.join(one.remedy for one in standing.values())} If it is no fault here, say "
        f"why under `check: screening`: `explained: {{{reasons}}}`.",
    )


def _where(scope: Scope, sighting: Sighting) -> str:
    places = scope.rows.places(scope.rows.in_file_order(sighting.rows, 3))
    if not places:  # logs have no rows of their own
        items = scope.rows.labels("item")[sighting.rows].unique()
        return f"See the {'items' if len(items) > 1 else 'item'} {listed(items, 2)}."
    file = places[0][0]
    rows = sorted({row for name, row in places if name == file})
    more = int(sighting.rows.sum()) - len(rows)
    return (
        f"See {'rows' if rows[1:] else 'row'} {listed(rows)} of {file}"
        f"{', and ' + counted(more, 'more row') if more else ''}."
    )


WORDS = Words(
    question="Does the table hold what it seems to?",
    assumes="The table shows no sign of being misread.",
    statistic="number of certain signs that the table is misread",
    method=f"The table is searched for {len(SIGNS)} signs of a misreading. A certain sign "
    "refutes, and a suspicion is inconclusive. Columns are known by their usual names, so a fault "
    "that leaves no such trace goes unseen.",
    describe=describe,
)

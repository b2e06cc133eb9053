"""What a check needs of the data. Where a need is not met, the finding is untested."""

from collections.abc import Callable, Collection

import numpy as np

from validity.checks.core.measurement import Untested
from validity.checks.core.pairing import mispaired
from validity.data.cells import column_key
from validity.data.dataset import scale_hint
from validity.data.pasting import paste
from validity.data.scope import Scope
from validity.data.suites import has_errors
from validity.data.votes import parts_the_sides
from validity.problems import InputError, Problem, listed
from validity.scoring import scores_of
from validity.stats.arrays import Mask, varies

Need = Callable[[Scope], None]


def rows(scope: Scope) -> None:
    if not len(scope.all_rows):
        raise Untested("No rows are in scope.", "Loosen `about` or `where`.")


def items(scope: Scope) -> None:
    if not scope.has("item"):
        raise Untested(
            "The results are totals, with no row per item.",
            "Get each system's result on each item (column `item`).",
        )


def item_means(scope: Scope) -> None:
    """For a check that works on each item's mean, and so speaks only of a score made of those."""
    one_benchmark(scope)
    if not scores_of(scope).is_mean:
        raise Untested(
            f"This check works on means over items, and the score here is {scores_of(scope).name}.",
            "Run it on a `metric` that has a value for each row, or on a second data set with "
            "`scoring: mean`.",
        )


def row_scores(scope: Scope) -> None:
    if not scope.has_row_scores:
        raise Untested(
            f"This check works on each answer's score, and {scores_of(scope).name} gives none.",
            "Run it on a `metric` that has a value for each row.",
        )


def marked_rows(scope: Scope) -> None:
    """A class that is given is right or wrong, whatever the score that is made of it."""
    if not scope.dataset.spec.scoring.compares_classes:
        row_scores(scope)


def whole_votes(scope: Scope, column: str) -> None:
    """Votes can only be sorted by what their two sides share."""
    if parts_the_sides(scope.dataset, column):
        raise Untested(
            f"The two sides of a vote differ in `{column}`, so it cannot sort the votes.",
            "To probe the side, use `position-bias`, and for length `length-bias`. Here, name a "
            "column that describes the vote or its prompt.",
        )


def one_benchmark(scope: Scope) -> None:
    if (suite := scope.dataset.spec.suite) and not scores_of(scope).is_mean:
        raise Untested(
            "This check works on one benchmark at a time.",
            f"Name one, with `where: {{{suite}: NAME}}`.",
        )


def second_item(scope: Scope) -> None:
    if len(scope.items) < 2:
        raise Untested("There is only one item.", "Add items: one cannot stand for others.")


def items_or_counts(scope: Scope) -> None:
    """Totals serve too, if they are pass rates and say of how many items."""
    if scope.dataset.spec.suite or has_errors(scope.dataset):
        return  # `totals.bounded` goes through the figures that a check reads
    if scope.has_counts:
        scale(scope)
    elif not scope.has("item"):
        raise Untested(
            "The results are totals, and do not say of how many items.",
            "Get each system's result on each item (column `item`), or at least the number of "
            "items (column `n`).",
        )


def scale(scope: Scope) -> None:
    if scope.scale is None:
        raise Untested(
            f"`{scope.metric.name}` has no declared `scale`.", scale_hint(scope.metric.name)
        )


def scores(scope: Scope) -> None:
    """Every system has a score."""
    existing(scope, scope.systems)
    if lacking := [
        s
        for s, score in zip(scope.systems, scores_of(scope).estimate, strict=True)
        if np.isnan(score)
    ]:
        part = " in some weighted group" if scope.mix else ""
        raise Untested(
            f"There are no scores{part} for {listed(lacking)}.",
            f"Run {listed(lacking)} on these items, or leave them out with `about`.",
        )


def existing(scope: Scope, systems: Collection[str]) -> None:
    """The scoring method can give these systems a score, as a zero denominator cannot."""
    scores = scores_of(scope)
    for obstacle in scores.obstacles:
        places = [scope.systems.index(name) for name in obstacle.systems if name in systems]
        if np.isnan(scores.estimate[places]).any():
            raise Untested(obstacle.sentence, obstacle.remedy)


def rivals(scope: Scope) -> None:
    if len(scope.systems) < 2:
        raise Untested("There is only one system.", "Run a second system on the same items.")


def same_questions(scope: Scope) -> None:
    """Systems are paired on their ids, which must then stand for the same questions."""
    if (found := mispaired(scope)) and found.certain and found.share >= 0.5:
        raise Untested(
            f"The systems had different questions under the same ids (see `{found.column}`), so "
            "they cannot be compared.",
            "Run the systems on the same questions.",
        )


def direction(scope: Scope) -> None:
    """Not evidence that is lacking but a word from the author, so this is bad input."""
    if scope.metric.higher_is_better is None:
        name = scope.metric.name
        higher, lower = (
            paste({"metrics": {name: {"higher_is_better": better}}}, f"--{word}-is-better")
            for word, better in (("higher", True), ("lower", False))
        )
        mend = f"Declare it: {higher}, or {lower}."
        raise InputError(Problem(f"Comparing on `{name}` needs its direction.", mend))


def column(scope: Scope, name: str, remedy: str, plan: str | None = None) -> None:
    """A column that an option names by default. One that the author named is known to exist."""
    if not scope.has(name):
        raise Untested(f"The data have no column `{name}`.", remedy, plan=plan)


def sound_rows(scope: Scope) -> None:
    if scope.all_rows.failed.all():
        raise Untested(
            "Every row failed.",
            "Run the items again, or list the status under `own_failures` if it is the "
            "system's own fault.",
        )


def several_items(scope: Scope) -> None:
    second_item(scope)
    clusters, column = scope.clustering.clusters, scope.dataset.spec.cluster
    if clusters is not None and not clusters.any():
        raise Untested(
            f"All items have the same `{column}`, which cannot stand for others.",
            f"Add items from other values of `{column}`.",
        )


def varied_scores(scope: Scope) -> None:
    """One score throughout is what a broken scorer gives."""
    if not varies(scope.all_rows.score):
        raise Untested(
            f"No two rows differ in their {scope.metric.name}.",
            "Check the scorer, and add items or systems whose results differ.",
        )


def drawn(scope: Scope) -> None:
    """Results per item, not all from runs that failed, on more than one item and cluster."""
    items(scope)
    sound_rows(scope)
    several_items(scope)


def several_usable(scope: Scope, usable: Mask, what: str) -> None:
    """The `usable` items, which have `what`, are more than one and lie in more than one cluster."""
    if usable.sum() < 2:
        count = "Only one item has" if usable.any() else "No item has"
        raise Untested(f"{count} {what}.", f"Add items with {what}.")
    if np.ptp(scope.draws[usable]) == 0:
        cluster = scope.dataset.spec.cluster
        raise Untested(
            f"All the items with {what} come from one `{cluster}`.",
            f"Add items from other values of `{cluster}`.",
        )


def few_values(column: str, count: int, most: int, noun: str = "values") -> None:
    if count > most:
        raise Untested(f"`{column}` has {count:,} {noun}.", f"Name a column with at most {most:,}.")


def no_outcome(scope: Scope, column: str, key: str, mend: str) -> None:
    """The option `key` names something that is known apart from the results."""
    if column == scope.metric.name or column in scope.dataset.outcomes:
        raise InputError(Problem(f"`{column}` is the outcome itself.", mend, key=(key,)))


def other_labels(scope: Scope, column: str) -> None:
    """A judge agrees with its own marks, also under the name that the file gave them."""
    own = scope.dataset.outcomes - {column_key(scope.dataset.spec.scoring.against)}
    if column == scope.metric.name or {column, scope.metric.name} <= own:
        cause = f"`against` names `{column}`, which is the score itself."
        raise InputError(Problem(cause, "Name the column of the trusted labels.", key=("against",)))

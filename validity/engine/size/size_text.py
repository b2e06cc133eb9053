"""The words of advice on a study's size."""

import math
import shlex
from collections.abc import Sequence

from validity.data.pasting import flow
from validity.engine.size.targets import MOST_SYSTEMS, Prospect, Target, unit_of
from validity.problems import Problem, counted, listed
from validity.record import Unit, amount, figure
from validity.stats.arrays import Floats
from validity.stats.means import Bounds
from validity.stats.power import Design

INDEPENDENT_ITEMS = "Items are drawn one by one. If they come in groups, more are needed."
NO_UNKNOWNS = "No result is missing or fails. An audit takes those at their worst."
NO_LEAD = Problem(
    "No number of items shows a lead that is not there.",
    "Give the smallest lead worth finding, as in `--lead 0.05`. For systems that may be level, "
    "use `--no-worse-by 0.05`.",
)
LEAD_NEEDS_SIZE = Problem(
    "Without a pilot, the size of the lead must be guessed.", "Add it, as in `--lead 0.05`."
)
CORRELATIONS_OUT_OF_ORDER = Problem(
    "Two systems cannot agree more than two runs of one, nor those more than two graders of one "
    "answer.",
    "Keep `--correlation` at most `--run-correlation`, and that at most `--grader-correlation`.",
)
ALL_FREE = Problem("Every cost is zero, so no design is the cheapest.", "Give one above zero.")
OWN_RIVAL = Problem(
    "A system cannot be compared with itself.",
    "Name one with `--system`, and others with `--than`.",
)
ALIKE_NEEDS_TWO = Problem(
    "`--alike-within` compares two systems.", "Name them with `--system` and `--than`."
)
NO_INTERVAL = Problem(
    "The pilot gives no interval, so it cannot tell how one would narrow.",
    "Declare the scale (`--scale LOW,HIGH`), run a larger pilot, or size from guesses.",
)
NO_ITEMS = Problem(
    "A study is sized in items, and this pilot has votes.",
    "Audit it: each inconclusive finding says how much more it needs.",
)
NO_LABELS = Problem(
    "Nothing in this study rests on people's labels.",
    "Guess how often the judge agrees with them (`--judge-agreement 0.9`), or name a pilot with "
    "some, and `--scoring '{method: corrected, against: COLUMN}'`.",
)
LABELS_KEEP_THEIR_SHARE = Problem(
    "This pilot cannot tell what another share of labels would do.",
    "Leave out `--labels`, or score by `corrected` on a scale, with no clusters or weights.",
)
AGREEMENT_NEEDS_PASSES = Problem(
    "`--judge-agreement` is for answers that pass or fail.",
    "Leave out `--sd`. For graded scores, name a pilot with some labels.",
)
NO_VARIATION = (
    "Some results of the pilot are the same on every item, so their variance is a guess. Run a "
    "larger pilot."
)
SHOCKED = (
    "Whole runs of the pilot differ by more than chance, which more items do not cure. This size "
    "holds only if the cause is found and removed."
)
UNKNOWNS = (
    "Some results of the pilot are missing or failed. If that happens again, this size may not do."
)


def design(found: Design, systems: int) -> str:
    parts = [counted(found.items, "item"), f"{counted(found.runs, 'run')} of each"]
    parts += [f"{found.graders} graders of each answer"] * (found.graders > 1)
    if found.labels:
        parts.append(f"{counted(found.labels, 'human label')}{' for each system' * (systems > 1)}")
    return listed(parts)


def priced(found: Design, systems: int, cost: float | None) -> str:
    price = "" if cost is None else f", at a cost of {figure(cost, 'number')}"
    return f"For {counted(systems, 'system')}: {design(found, systems)}{price}."


def chance(power: float, shown: str) -> str:
    return f"The chance to show that {shown} is {'over 99%' if power > 0.99 else f'{power:.0%}'}."


def shows(target: Target, systems: int, scale: Bounds | None) -> str:
    """What follows "to show that"."""
    size, subject = amount(target.amount or 0, unit_of(scale)), target.system
    rivals = listed(target.rivals, 3) or (
        "the other" if systems == 2 else f"the other {systems - 1}"
    )
    if target.kind == "margin":
        assert scale is not None
        size = amount((target.amount or 0) * (scale[1] - scale[0]), unit_of(scale))
    if not target.compares:
        whose = f"each of {systems} scores" if systems > 1 else "the score"
        whose = f"the score of {subject}" if subject else whose
        relation = "known to within" if target.kind == "margin" else target.kind.replace("-", " ")
        return f"{whose} is {relation} {size}"
    return {
        "lead": f"{subject or 'one system'} leads {rivals}",
        "no-worse-by": f"{subject or 'one system'} trails {rivals} by less than {size}",
    }.get(target.kind, f"{subject or 'one system'} and {rivals} differ by less than {size}")


def guessed_scores(target: Target, scores: Floats, unit: Unit) -> str:
    first, last = (amount(score, unit) for score in scores[[0, -1]])
    if first == last:
        return f"{'Each' if len(scores) > 1 else 'The'} system truly scores {first} (`--rate`)."
    rest = "the other" if len(scores) == 2 else "each of the others"
    return f"One system truly scores {first} (`--rate`), and {rest} {last}."


def pass_or_fail(scale: Bounds) -> str:
    ends = "passes or fails" if scale == (0, 1) else f"scores {scale[0]:g} or {scale[1]:g}"
    return f"Each answer {ends}. Graded scores vary less, and need fewer items (`--sd`)."


def spread(sd: float, unit: Unit) -> str:
    return f"The scores of single answers have a standard deviation of {amount(sd, unit)}."


def agreement(correlation: float) -> str:
    if correlation:
        return f"Two systems' scores correlate at {correlation:g} over the items."
    return (
        "The systems agree on items no more than by chance. Most find the same items hard, and "
        "then a lead needs fewer (`--correlation`, or a pilot)."
    )


def runs_alike(correlation: float) -> str:
    return f"Two runs of one system correlate at {correlation:g} (`--run-correlation`)."


def graders_alike(correlation: float) -> str:
    return f"Two graders of one answer correlate at {correlation:g} (`--grader-correlation`)."


def out_of_range(flag: str, value: float, low: float, high: float, *, above: bool) -> Problem:
    ends = [f"{'above' if above else 'at least'} {low:,.10g}"] * math.isfinite(low)
    ends += [f"{'below' if above else 'at most'} {high:,.10g}"] * math.isfinite(high)
    mend = f"Give a number{' that is ' * bool(ends)}{listed(ends)}."
    if high <= 1 < value and low < value / 100 < high:
        mend += f" For {value:g}%, write `{flag} {value / 100:g}`."
    return Problem(f"`{flag}` cannot be {value:,.10g}.", mend)


def limit_needs_rate(target: Target) -> Problem:
    side = "above" if target.kind == "at-least" else "below"
    return Problem(
        "The size depends on how far the true score is from the limit.",
        f"Add `--rate`, with the score that you expect, {side} {target.amount:g}. Or name a pilot.",
    )


def rivals_off_scale(score: float, scale: Bounds) -> Problem:
    return Problem(
        f"The rivals would score {score:g}, off the scale of {scale[0]:g} to {scale[1]:g}.",
        "`--rate` is the leader's score. Change it, or `--lead`.",
    )


def too_spread(sd: float, most: float) -> Problem:
    return Problem(
        f"Scores with that mean and scale cannot have a standard deviation of {sd:g}.",
        f"The most is {most:.3g}, where all pass or fail. Lower `--sd`, or give the `--scale`.",
    )


def wrong_side(target: Target, truth: float, unit: Unit, name: str | None) -> Problem:
    guessed = name is None or target.expected is not None
    found, source = amount(truth, unit), "is taken to be" if guessed else "in the pilot is"
    if target.compares:
        cause = f"the lead{f' over {name}' if name else ''} {source} {found}"
        mend = "Give the lead that you expect with `--lead`"
        mend += (
            ", or claim less with `--no-worse-by`."
            if target.kind == "lead"
            else (f", or widen `--{target.kind}`.")
        )
    else:
        limit = amount(target.amount or 0, unit)
        cause = f"the score{f' of {name}' if name else ''} {source} {found}"
        cause += f", and the limit is {limit}"
        side = "above" if target.kind == "at-least" else "below"
        mend = f"The true score must lie {side} the limit. Loosen `--{target.kind}`, or "
        mend += "change `--rate`." if guessed else "give `--rate`, or name another `--system`."
    return Problem(f"No size can show this: {cause}.", mend)


def out_of_reach(prospect: Prospect, utmost: Design, power: float, wanted: float) -> str:
    return (
        f"No size within reach shows that {prospect.shows}: with {design(utmost, prospect.systems)}"
        f", the chance is {figure(round(power, 2), 'share')}, short of {figure(wanted, 'share')}."
    )


def mend_for(prospect: Prospect, needed: Design | None, *, few_labels: bool) -> str:
    kind = prospect.target.kind
    easier = "a larger `--lead`" if kind == "lead" else f"a looser `--{kind}`"
    if needed:
        return f"It takes {design(needed, prospect.systems)}. Or settle for {easier}."
    return f"{'Allow more `--labels`, or settle' if few_labels else 'Settle'} for {easier}."


def unknown_effect(what: str, present: int) -> Problem:
    return Problem(
        f"Nothing given tells what another number of {what} than {present} would do.",
        f"Leave out `--{what}`, or size a mean score, with no labels, from guesses or from a pilot "
        f"with several {what}.",
    )


def judge_agrees(share: float) -> str:
    return (
        f"The judge marks {figure(share, 'share')} of the answers as people do. People label the "
        "same random items of each system, and the audit has `scoring: corrected`."
    )


def share_labelled(shape: Design, *, can_choose: bool) -> str:
    share = figure(round((shape.labels or 0) / shape.items, 3), "share")
    flags = "`--labels`, or `--label-cost` with `--item-cost`" if can_choose else "as in the pilot"
    return f"People label {share} of the items ({flags})."


def on_labels(shows: str) -> str:
    return f"{shows} by people's labels too"


def _correcting(column: str) -> str:
    return f"`--scoring {shlex.quote(flow({'method': 'corrected', 'against': column}))}`"


def held_to_labels(column: str) -> str:
    return (
        f"An audit holds this to people's labels (`{column}`) as well. To make better use of them, "
        f"give {_correcting(column)}."
    )


def labels_left_out(column: str) -> str:
    return (
        f"An audit also holds this to people's labels (`{column}`), which this size does not allow "
        f"for. To size those, give {_correcting(column)}."
    )


def labels_disagree(column: str, problem: Problem) -> Problem:
    return Problem(f"{problem.cause} That is by people's labels (`{column}`).", problem.mend)


def obstructed(systems: Sequence[str], reason: str) -> str:
    return f"The score of {listed(systems, 3)} {reason}."


def unfit(reason: str) -> str:
    return f"This pilot cannot size that study. {reason}"


def no_system(name: str) -> str:
    return f"The pilot has no system `{name}`."


def too_many_systems(count: int) -> Problem:
    return Problem(
        f"{count:,} systems are past the limit of {MOST_SYSTEMS} for sizing a study.",
        "Name those that matter, with `--system` and `--than`, or `--where`.",
    )


def too_few_items(count: int, fewest: int) -> Problem:
    return Problem(
        f"A pilot of {counted(count, 'item')} tells too little of how results vary.",
        f"Run every system on at least {fewest} items, or leave out the pilot and give `--rate`.",
    )


def like_the_pilot(pilot: Design, systems: int) -> str:
    return (
        f"Results vary as in the pilot ({design(pilot, systems)}). The chance allows for the "
        "pilot's own error in that."
    )


def _quantity(target: Target, name: str) -> str:
    return f"lead of {target.system} over {name}" if target.compares else f"score of {name}"


def piloted_truth(target: Target, name: str, truth: float, stated: float | None, unit: Unit) -> str:
    source = ", as in the pilot" if stated is None else ""
    flag = "--lead" if target.compares else "--rate"
    return f"The true {_quantity(target, name)} is {amount(truth, unit)}{source} (`{flag}`)."


def piloted_agreement(correlation: float) -> str:
    return f"The systems' scores correlate at {correlation:z.2f} over the items, as in the pilot."


def clustered(column: str) -> str:
    return f"New items come in new groups (`{column}`), of the pilot's sizes."


def _measured(target: Target, name: str, limits: Bounds, unit: Unit) -> str:
    low, high = figure(limits[0], unit), amount(limits[1], unit)
    return f"By the pilot, the {_quantity(target, name)} lies between {low} and {high}"


def may_be_luck(target: Target, name: str, limits: Bounds, unit: Unit) -> str:
    mend = (
        "smallest lead worth finding (`--lead`)"
        if target.compares
        else "score that you expect (`--rate`)"
    )
    measured = _measured(target, name, limits, unit)
    return f"{measured}, so this size may be far out. It is safer to state the {mend}."


def against_the_pilot(target: Target, name: str, limits: Bounds, unit: Unit) -> str:
    return f"{_measured(target, name, limits, unit)}, and what is assumed lies outside that."

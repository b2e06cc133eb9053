"""The words for one system in two audits."""

from collections.abc import Iterator, Sequence

from validity.engine.review.pairing import Pairing
from validity.problems import Problem, counted, listed, quoted
from validity.record import Verdict, amount, figure

_NAMED = 12


def title(found: Pairing, *, name_data: bool) -> str:
    name = found.system + f" → {found.new_system}" * (found.new_system != found.system)
    return f"{name}{f' ({found.data})' * name_data}: {_outcome(found)}"


def _way(found: Pairing, *, up: bool) -> str:
    if found.higher_is_better is None:
        return "higher" if up else "lower"
    return "better" if up == found.higher_is_better else "worse"


def _outcome(found: Pairing) -> str:
    way = _way(found, up=found.change > 0)
    moved = found.low is not None and found.high is not None and not found.low <= 0 <= found.high
    if found.margin is None:
        return f"{way}, by more than chance." if moved else "no change is shown, nor ruled out."
    margin = f"the margin of {amount(found.margin, found.unit)}"
    if found.verdict is Verdict.SUPPORTED:
        other = found.turnover and found.turnover.beyond_chance
        same = f"a little {way}, by less than" if moved else "the same score, to within"
        return f"{same} {margin}{', but not the same answers' if other else ''}."
    if found.verdict is Verdict.REFUTED:
        return f"{way}, by more than {margin}."
    if moved:
        return f"{way}, and perhaps by more than {margin}."
    return f"no change is shown, but one of more than {margin} is not ruled out."


def sentences(found: Pairing) -> Iterator[str]:
    unit, what = found.unit, f"`{found.metric}`" if found.metric != "score" else "score"
    what = what if found.scoring == "mean" else found.scoring
    interval = "no interval"
    if found.low is not None and found.high is not None:
        limits = f"{figure(found.low, unit)} to {figure(found.high, unit)}"
        interval = f"{'approximate ' * found.approximate}95% interval {limits}"
    yield (
        f"On {counted(found.items, 'item')}, the {what} went from {figure(found.old, unit)} to "
        f"{figure(found.new, unit)}: a change of {amount(found.change, unit)} ({interval})."
    )
    yield from _flips(found)
    if turnover := found.turnover:
        across, within = (figure(v, "share") for v in (turnover.across, turnover.within_old))
        beyond = " That is more than chance: it answers differently." * turnover.beyond_chance
        yield (
            f"An old run and a new one disagree on {across} of the items, and two old runs on "
            f"{within}.{beyond}"
        )
    elif found.flipped:
        yield "Reruns of one system flip items too. Repeats in the earlier audit show how many."
    for count, which in ((found.only_old, "earlier"), (found.only_new, "later")):
        if count:
            yield f"Left out: {counted(count, 'item')} that only the {which} audit has."
    if found.unknown:
        yield f"{counted(found.unknown, 'result')} failed or went unscored."
    if found.doubt:
        yield f"The interval lies within the margin, but that is not enough. {found.doubt}"


def _flips(found: Pairing) -> Iterator[str]:
    if found.flipped == []:
        yield "No item flipped."
    worse = found.higher_is_better is False
    for up in (worse, not worse):
        if items := [flip.item for flip in found.flipped or [] if (flip.new > flip.old) == up]:
            named = listed(items if up == worse else items[::-1], _NAMED)
            yield f"{counted(len(items), 'item')} flipped to {_way(found, up=up)}: {named}."


def no_items(which: str, *, has_data: bool) -> Problem:
    return Problem(
        f"The {which} audit has {'only totals' if has_data else 'no results'}, so there are no "
        "items to pair.",
        "Audit a table with a row for each item, or leave out `--paired`.",
    )


def no_shared_data(old: Sequence[str], new: Sequence[str]) -> Problem:
    return Problem(
        f"The audits share no data set: {quoted(old)} against {quoted(new)}.",
        "Give the one to be paired the same name in both.",
    )


def no_system(name: str, *, later: bool) -> str:
    return f"The {'later' if later else 'earlier'} audit has no system `{name}`."


def no_shared_systems(old: Sequence[str], new: Sequence[str]) -> Problem:
    return Problem(
        f"The audits share no system: {quoted(old, 3)} against {quoted(new, 3)}.",
        "Say which became which, with `--system OLD=NEW`.",
    )


def no_shared_items(system: str, old: str, new: str) -> Problem:
    return Problem(
        f"{system} has no item in both audits. The earlier has ids such as `{old}`, and the later "
        f"`{new}`.",
        "Run it on the same items, under the same ids.",
    )


def scored_otherwise(key: str, old: object, new: object) -> Problem:
    def shown(value: object) -> object:
        return "none" if value is None else list(value) if isinstance(value, tuple) else value

    return Problem(
        f"The audits differ in `{key}`: {shown(old)} against {shown(new)}.",
        "Declare the same in both, and audit again.",
    )


def unfit(system: str, reason: str) -> str:
    return f"The old and new rows of {system} cannot be paired. {reason}"

"""The words of `reruns`."""

from dataclasses import dataclass

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.problems import counted, listed
from validity.record import Verdict, amount
from validity.stats.order import highest_at
from validity.stats.run_noise import RunNoise

SYSTEMS = "Each system over its runs"
RUNS = "Scores by run"
PASSES = "The chance that any of k runs passes (pass@k), and that all do (pass^k)"
FROM_TOTALS = (
    "The error is the SD of the run totals over the root of their number, with a χ² interval that "
    "assumes normal totals."
)
CONFIRM = (
    "Attest that the systems are deterministic, with `answers: run-noise`. Or confirm it: run the "
    "items once more (column `run`), and add `check: reruns`."
)
_REMEDY = "Run every item at least three times, without a cache (column `run`)."


@dataclass(frozen=True)
class Facts:
    noise: RunNoise | None  # None where the systems are deterministic
    systems: list[str]  # those with real repeats
    single: list[str]  # those with one real run
    identical: list[str]  # those whose runs may be copies


def one_run(*, cached: bool, deterministic: bool) -> Untested:
    others = " The other rows are marked `cached`." if cached else ""
    if deterministic:
        return Untested(
            f"The systems are declared `deterministic`, which one run cannot show.{others}",
            "Attest that they are, with `answers: run-noise`. Or confirm it: run the items once "
            "more, without a cache (column `run`).",
            plan=plans.runs(2),
        )
    return Untested(f"Each item has only one real run.{others}", _REMEDY, plan=plans.runs())


def unknown_under(scoring: str, k: int | None) -> Untested:
    if k is None:
        return Untested(
            f"How far {scoring} would move in further runs cannot be told from these.",
            "Compare the runs with `invariance`, and `over: run`.",
        )
    return Untested(
        f"How far {scoring} would move with new samples shows only with more than {k} of them.",
        f"Draw at least {k + 1} samples of every item, without a cache.",
        plan=plans.runs(k + 1),
    )


def identical_runs() -> Untested:
    return Untested(
        "The runs are identical, as they would be if they came from a cache.",
        f"{_REMEDY} If the systems really answer alike every time, set `deterministic: true`.",
        plan=plans.runs(),
    )


def describe(result: Found[Facts]) -> Wording:
    facts, noise = result.facts, result.facts.noise
    deterministic = result.scope.dataset.spec.deterministic
    summary = "Every run gave the same results, as it should for deterministic systems."
    if noise is not None:
        at = highest_at(noise.effects().estimate)
        summary = (
            f"Repeating the runs could move the score of {facts.systems[at]} by {result.found}; "
            f"the margin is {result.limit}."
        )
        if noise.within is not None and noise.shocked.any():
            shocked = listed(
                (name for name, hit in zip(facts.systems, noise.shocked, strict=True) if hit), 3
            )
            summary += f" Whole runs of {shocked} differ by more than chance."
        if result.supported and (missed := noise.chance_to_miss(result.threshold)) > 0.05:
            summary += (
                f" With {counted(int(noise.runs.min()), 'run')}, a shock to whole runs as large as "
                f"the margin would go unseen up to {missed:.0%} of the time."
            )
        if deterministic:
            summary += " The runs differ, though the systems are declared `deterministic`."
    if facts.single:
        summary += f" There is only one real run of {listed(facts.single, 3)}."
    if facts.identical:
        summary += (
            f" The runs of {listed(facts.identical, 3)} are identical, and may come from a cache."
        )
    if noise is None or result.main is Verdict.SUPPORTED:
        lacking = listed([*facts.single, *facts.identical], 3)
        times, runs = ("once more", 2) if deterministic else ("at least three times", 3)
        again = f"Run {lacking} {times}, without a cache."
        return Wording(summary, remedy=Remedy(again, plan=plans.runs(runs)))
    high, needed = result.statistic.high, noise.runs_needed(result.threshold)
    assert high is not None
    instead = (
        "Each score is an average of these runs, and could move by up to "
        f"{amount(high, result.unit)} with new ones."
    )
    if needed is None:
        return Wording(
            summary, instead, "Widen the margin: no practical number of runs would reach it."
        )
    more = needed - int(noise.runs.min())
    return Wording(
        summary,
        instead,
        Remedy(
            f"Add about {counted(more, 'run')} of every item to hold each score to {result.limit}.",
            {"runs": more},
            plans.runs(needed),
        ),
    )


WORDS = Words(
    question="Would running the benchmark again give the same scores?",
    assumes="Running the same items again would move no score by more than the margin.",
    statistic="largest 1.96 standard errors of a score over repeats",
    method="The mean variance within items gets a bounded-mean interval. Where an F test shows a "
    "shock to whole runs, the χ² interval of the run totals takes over. The interval is "
    "approximate where a shock as large as the margin would go unseen more than "
    "once in 20. Cached rows are not runs.",
    describe=describe,
)

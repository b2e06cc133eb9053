from dataclasses import dataclass, field, replace

import numpy as np

import validity
from tests.benchmarks.size.worlds import World
from tests.support import argue, scope_of
from validity.engine.size.advice import Costs, Terms, advise
from validity.engine.size.guesses import Guess, guessed
from validity.engine.size.pilot import piloted
from validity.engine.size.targets import Target

LEAST, MOST = 0.75, 0.90


@dataclass(frozen=True)
class Case:
    target: Target
    world: World
    terms: Terms = field(default_factory=Terms)
    pilot: tuple[int, ...] = ()  # its items, runs, graders and labels. Or else right guesses
    by_rule: bool = False  # no leader is named, and the rule must choose the true one

    def advised(self, random):
        if not self.pilot:
            return advise([guessed(self.target, Guess(**self.world.guesses()))], self.terms).best
        scope = scope_of(**self.world.data(random, *self.pilot))
        return advise(piloted(self.target, scope), self.terms).best

    def succeeds(self, random, design):
        data = self.world.data(random, design.items, design.runs, design.graders, design.labels)
        if self.by_rule:
            claim = {"stage": "decision", "rule": "best"}
            return argue({"c": claim}, data["results"]).claim("c").choose == "A"
        amount = self.target.amount
        name, options = {
            "lead": ("comparison", {"better": "A"}),
            "no-worse-by": ("comparison", {"better": "A", "no_worse_by": amount}),
            "alike-within": ("comparison", {"equivalent": ["A", "B"], "margin": amount}),
            "at-least": ("requirement", {"at_least": amount}),
            "at-most": ("requirement", {"at_most": amount}),
            "margin": ("precision", {"margin": amount}),
        }[self.target.kind]
        return validity.check(name, data, **options).verdict == "supported"

    def measure(self, studies, per_pilot=8):
        """The share that succeed, and the designs advised. Every few studies have a new pilot."""
        random, designs, found = np.random.default_rng(17), [], []
        for at in range(studies):
            if not designs or (self.pilot and at % per_pilot == 0):
                designs.append(self.advised(random).design)
            found.append(self.succeeds(random, designs[-1]))
        return float(np.mean(found)), designs


def _lead(amount, kind="lead"):
    return Target(kind, amount, "A")


_RERUN = World((0.7, 0.62), item=0.5, run=0.35)
_GRADED = World((0.6, 0.55), item=0.4, grader=0.5, graded=True)
_JUDGED = World((0.7, 0.6), item=0.5, judge_agreement=0.9, scoring="corrected")
_ONE_JUDGED = replace(_JUDGED, scores=(0.8,))
_LIMIT = Target("at-least", 0.72, expected=0.8)
_PAIR = World((0.7, 0.6), item=0.5)
CASES = {
    "guessed lead, 3 systems": Case(_lead(0.05), World((0.7, 0.65, 0.65))),
    "guessed lead, 10 systems that agree": Case(_lead(0.1), World((0.7, *[0.6] * 9), item=0.6)),
    "guessed lead, rule: best": Case(_lead(0.15), World((0.8, 0.65, 0.65)), by_rule=True),
    "guessed lead, few items": Case(_lead(0.4), World((0.9, 0.5))),
    "guessed lead, 2 runs": Case(_lead(0.08), _RERUN, Terms(runs=2)),
    "guessed lead, cheapest runs": Case(_lead(0.08), _RERUN, Terms(costs=Costs(5, 0.2))),
    "guessed lead, graded, 3 graders": Case(_lead(0.05), _GRADED, Terms(graders=3)),
    "guessed no worse, near the ceiling": Case(
        _lead(0.03, "no-worse-by"), World((0.97, 0.97), item=0.7)
    ),
    "guessed alike": Case(_lead(0.08, "alike-within"), World((0.6, 0.6), item=0.5)),
    "guessed limit": Case(Target("at-least", 0.8), World((0.87,))),
    "guessed limit, rare failures": Case(Target("at-most", 0.02), World((0.005,))),
    "guessed limit, 3 runs": Case(Target("at-least", 0.9), World((0.96,), run=0.4), Terms(runs=3)),
    "guessed margin, 3 systems": Case(Target("margin", 0.05), World((0.8,) * 3, item=0.5)),
    "guessed margin, graded": Case(Target("margin", 0.03), World((0.7,), graded=True)),
    "piloted lead, 3 systems": Case(_lead(0.07), World((0.7, 0.63, 0.63), item=0.6), pilot=(100,)),
    "piloted lead, 30 items": Case(_lead(0.1), World((0.8, 0.7), item=0.6), pilot=(30,)),
    "piloted lead, as large as the pilot's": Case(
        _lead(None), World((0.75, 0.6), item=0.5), pilot=(200,)
    ),
    "piloted lead, more runs": Case(_lead(0.08), _RERUN, Terms(runs=5), pilot=(100, 2)),
    "piloted lead, more graders": Case(_lead(0.05), _GRADED, Terms(graders=5), pilot=(60, 1, 2)),
    "piloted lead, items in groups": Case(
        _lead(0.1), World((0.7, 0.6), item=0.4, group=0.15), pilot=(200,)
    ),
    "piloted no worse": Case(_lead(0.05, "no-worse-by"), World((0.8, 0.8), item=0.7), pilot=(100,)),
    "piloted limit": Case(
        Target("at-least", 0.8, expected=0.87), World((0.87,), run=0.4), pilot=(80, 3)
    ),
    "piloted margin, 3 systems": Case(
        Target("margin", 0.05), World((0.8, 0.75, 0.7), item=0.5), pilot=(100,)
    ),
    "guessed labels, a lead": Case(_lead(0.1), _JUDGED),
    "guessed labels, cheapest": Case(_LIMIT, _ONE_JUDGED, Terms(costs=Costs(0.2, label=3))),
    "piloted labels, 1,000 items": Case(_lead(0.1), _JUDGED, Terms(1000), pilot=(200, 1, 1, 60)),
    "piloted labels, a limit": Case(_LIMIT, _ONE_JUDGED, pilot=(200, 1, 1, 60)),
    "piloted labels, beside a mean": Case(
        _lead(0.1), replace(_JUDGED, judge_agreement=0.97, scoring="mean"), pilot=(200, 1, 1, 80)
    ),
    "piloted method, ratio": Case(_lead(0.1), replace(_PAIR, scoring="ratio"), pilot=(100,)),
    "piloted method, macro-F1": Case(_lead(0.1), replace(_PAIR, scoring="macro-f1"), pilot=(100,)),
    "piloted method, macro-F1, a limit": Case(
        _LIMIT, World((0.8,), scoring="macro-f1"), pilot=(100,)
    ),
    # With independent runs, pass@2 is 1 - 0.4² against 1 - 0.5².
    "piloted method, pass@2": Case(
        _lead(0.09), World((0.6, 0.5), run=1, scoring="pass@2"), pilot=(60, 3)
    ),
}

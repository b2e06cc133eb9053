"""A plan, read with its tables and ready to count, run or write out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from validity.collect.answers import Answer, ask_systems
from validity.collect.asking import Counting
from validity.collect.auditor import hold_conversations
from validity.collect.calls import Ask, heeding_ends
from validity.collect.items import read_items
from validity.collect.journal import Journal
from validity.collect.peers import ask_peers
from validity.collect.plan import FOR_JUDGES, Plan, load_plan, located
from validity.collect.scoring import AUDITOR_SCALE, Scored, score_answers
from validity.collect.stored import read_answers
from validity.collect.table import results_table, variants_table
from validity.collect.variants import make_forms
from validity.data.tables.writing import table_content
from validity.files import sha256_of, write_files
from validity.problems import InputError, Problem

MOST_CALLS = 1_000_000


@dataclass
class Collection:
    plan: Plan
    results: Path
    gather: Callable[[Ask], list[Answer]]
    notes: list[str]

    def count(self, journal: Journal, *, retry_failed: bool = False) -> Counting:
        counting = Counting(journal, self.plan.settings, retry_failed)
        self._scored(counting)
        return counting

    def run(self, journal: Journal, ask: Ask) -> pd.DataFrame:
        table = results_table(self.plan, self._scored(ask))
        content = table_content(table, self.results)
        self.check_results_file(journal)  # it may have been edited while the models ran
        journal.note_table(hashlib.sha256(content).hexdigest())
        write_files({self.results: content})
        return table

    def _scored(self, ask: Ask) -> list[Scored]:
        """A judge's reply that was cut off never counts, whatever holds for the systems."""
        answers = self.gather(heeding_ends(ask, score_cut_off=self.plan.score_cut_off))
        return score_answers(self.plan, answers, heeding_ends(ask))

    def check_results_file(self, journal: Journal) -> None:
        table_content(pd.DataFrame(), self.results)  # a format that cannot be written
        if self.results.exists() and not journal.wrote(sha256_of(self.results)):
            cause = "This file was not written by this collection, or has been edited since."
            mend = "Move it away, or choose another name with `--out`."
            raise InputError(Problem(cause, mend, file=self.results.as_posix()))

    def next_commands(self, table: pd.DataFrame) -> list[list[str]]:
        """A table has no place for its scale and design, so the commands carry them."""
        data = [self.results.as_posix()]
        data += ["--design", "auditor"] if "auditor" in table else []
        data += ["--scale", f"0,{AUDITOR_SCALE}"] if self.plan.design == "auditor" else []
        audit = ["validity", "audit", *data]

        def check(name: str, *options: str) -> list[str]:
            return ["validity", "check", name, *data, *(w for o in options for w in ("--set", o))]

        if self.plan.design == "peer":
            return [audit, check("diversity", "text=prompt", "by=author")]
        if blind := self.plan.has("options-only"):
            # Scores ought to fall there, which `invariance` would take for a fault.
            baseline = check("baseline", f"variant={blind.label}", "chance=chance")
            return [[*audit, "--where", f"variant!={blind.label}"], baseline]
        return [audit]


def read_collection(path: Path, out: Path | None = None) -> Collection:
    plan, document = load_plan(path)
    notes: list[str] = []
    gather: Callable[[Ask], list[Answer]]
    with located(document):
        if plan.responses:
            stored = read_answers(plan, path.parent, notes)
            _check_size(plan, len(stored), 0)
            gather = lambda ask: stored  # noqa: E731
        elif plan.design == "peer":
            _check_size(plan, len(plan.systems) ** 2 * plan.count * plan.runs, 1)
            gather = partial(ask_peers, plan)
        else:
            forms = make_forms(plan, read_items(plan, path.parent, notes), notes)
            answers = len(plan.systems) * len(forms) * plan.runs * max(1, len(plan.auditors))
            _check_size(plan, answers, 2 * plan.turns if plan.auditors else 1)
            gather = partial(hold_conversations if plan.auditors else ask_systems, plan, forms)
    return Collection(plan, out or path.parent / plan.results, gather, notes)


def read_variants(path: Path) -> tuple[pd.DataFrame, list[str]]:
    """The table of prompts for another harness, and notes on it."""
    plan, document = load_plan(path, to_run=False)
    notes: list[str] = []
    with located(document):
        if not plan.items:
            raise InputError(Problem("The plan has no `items` to make variants of.", "Name them."))
        forms = make_forms(plan, read_items(plan, path.parent, notes), notes)
    notes += [
        f"`{kind}` is left out, as it is made from responses. Collect it with `responses`."
        for kind in FOR_JUDGES
        if plan.has(kind)
    ]
    return variants_table(forms), notes


def _check_size(plan: Plan, answers: int, calls_each: int) -> None:
    forms = 1 + sum(bool(plan.has(kind)) for kind in FOR_JUDGES)
    if answers * (calls_each + forms * len(plan.panel) * len(plan.rubric)) > MOST_CALLS:
        cause = f"The plan needs over {MOST_CALLS:,} calls."
        raise InputError(Problem(cause, "Lower `runs`, or split the items or the systems."))

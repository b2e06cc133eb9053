"""The first screen: the blocker in plain words, and a first step that addresses it."""

import pytest

import validity
from tests.report import pages
from tests.support import ROOT, argue, simulated
from validity.checks.registry import built_in
from validity.priorities import blocker
from validity.report.compose import answer, compose, plain_words
from validity.report.document import Listing, More
from validity.report.text import plain, quoting

RECORDS = sorted([*ROOT.glob("reports/*/audit.json"), *ROOT.glob("tests/stored/1/**/audit.json")])


def read(path):
    return validity.Audit.model_validate_json(path.read_bytes())


def test_every_check_has_plain_words():
    assert set(built_in()) <= set(plain_words._TROUBLES)


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: str(path.parent.relative_to(ROOT)))
def test_the_first_step_addresses_the_blocker(path):
    audit = read(path)
    stop, first = blocker(audit.claims, audit.weakest_link), answer.steps(audit)[0]
    assert stop.finding.id in first.settles if stop.finding else first.settles
    assert {f.id for f in stop.claim.findings} & set(first.settles)
    document = compose(audit)
    assert document.answer.next_step == quoting(first.action)
    [group] = (block for block in document.overview if block.role == "next")
    shown = next(block for block in group.blocks if isinstance(block, Listing))
    folded = [block.blocks[0] for block in group.blocks if isinstance(block, More)]
    assert len(shown.entries) == min(3, len(audit.next_steps))
    assert sum(len(part.entries) for part in (shown, *folded)) == len(audit.next_steps)


def test_a_system_that_nothing_supports_is_not_offered_as_the_answer():
    for name in ("swe-bench-procurement", "swe-bench-procurement-low"):
        audit = read(ROOT / "reports" / name / "audit.json")
        findings = [f for claim in audit.claims for f in claim.findings]
        offered = [*compose(audit).answer.outcomes, *(f.instead or "" for f in findings)]
        assert "DeepSeek" not in " ".join([*offered, *(s.action for s in audit.next_steps)])


def test_a_step_keeps_the_facet_that_it_is_about():
    results = simulated({"A": 0.8, "B": 0.4}, items=200)
    copying = results["item"] < "i00040"
    results["facet"] = copying.map({True: "copying", False: "counting"})
    results.loc[copying, "score"] = (results.index[copying] % 2).astype(float)
    finding = validity.check("comparison", results, better="A", by="facet")
    assert "B in copying" in finding.remedy


def test_with_nothing_left_to_do_the_next_step_says_so():
    claims = {"recorded": {"stage": "score", "evidence": [{"check": "completeness"}]}}
    assert plain(compose(argue(claims, simulated())).answer.next_step).startswith("None at low")


def test_the_record_and_the_page_have_one_order():
    audit = pages.korean()
    assert answer.steps(audit) == audit.next_steps

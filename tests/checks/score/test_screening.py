import numpy as np
import pandas as pd
import pytest
from scipy import stats

import validity
from tests.benchmarks.signs import clean
from tests.benchmarks.signs.planted import FAULTS
from tests.benchmarks.signs.rates import on_clean, on_planted, signs_in
from tests.support import argue, refusal, rows, simulated
from validity.checks.score.signs import SIGNS

RNG = np.random.default_rng


def test_every_sign_has_a_planted_fault():
    assert list(FAULTS) == list(SIGNS)


@pytest.mark.parametrize("sign", SIGNS)
def test_a_planted_fault_is_mostly_named(sign):
    assert sum(sign in on_planted(sign, index) for index in range(8)) >= 5


def test_clean_benchmarks_of_every_shape_seldom_raise_an_alarm():
    found = [on_clean(shape, i, items=(10, 500)) for shape in clean.SHAPES for i in range(20)]
    assert stats.binom.sf(sum(map(bool, found)) - 1, len(found), 0.02) > 0.05


def with_code(values, code, share=0.2, name="score"):
    rng = RNG(0)
    frame = rows(A=rng.choice(values, 200), B=rng.choice(values, 200))
    frame.loc[(frame.system == "A") & (rng.random(400) < share), "score"] = code
    return frame.rename(columns={"score": name})


@pytest.mark.parametrize(
    ("values", "code"),
    [
        (range(1, 6), -1),
        (range(1, 6), 99),
        (range(1, 6), 9),
        (range(11), -1),
        (range(1, 11), -999),
        (range(101), 999),
        (range(101), -99),
        (range(-3, 4), -99),
        (range(-3, 4), 99),
        (np.linspace(0, 1, 50), -1),
        ([0, 1], -1),
        ([0, 1], 99),
        ([0, 1], -999),
    ],
)
def test_a_code_is_named_and_its_line_clears_it(values, code):
    frame = with_code(np.array(values, dtype=float), code)
    assert signs_in(frame) == ["codes"]
    assert f"{{{code}: null}}" in validity.check("screening", frame).remedy
    assert signs_in({"results": frame, "metrics": {"score": {"values": {code: None}}}}) == []


@pytest.mark.parametrize("values", [[-1, 0, 1], [-1, 1], [-2, -1, 0, 1, 2], [-2, -1, 1, 2]])
def test_a_scale_that_goes_below_zero_is_no_code(values):
    assert signs_in(with_code(values, -1)) == []


@pytest.mark.parametrize(
    ("a", "b"),
    [([0, 1], [0, 100]), ([0, 1], [0, 10]), ([0.2, 0.6, 0.9], [1, 3, 4, 5]), ([0, 1], [2, 4, 5])],
)
def test_two_scales(a, b):
    assert signs_in(rows(A=RNG(0).choice(a, 80), B=RNG(1).choice(b, 80))) == ["scales"]


def totals(**columns):
    return pd.DataFrame({"system": list("ABC"), **columns})


def test_two_scales_among_totals():
    assert signs_in(totals(score=[0.82, 79.3, 0.85])) == ["scales"]


@pytest.mark.parametrize(
    "columns",
    [
        {"score": [0.5, 0.6, 0.7], "n": 100, "n_correct": [50, 60, 170]},
        {"accuracy": [0.5, 0.6, 0.7], "total": 100, "num_correct": [50, 60, 55]},
        {"accuracy": [50, 60, 104.2]},
        {"score": [0.5, 0.6, 0.7], "pass@1": [0.5, 0.6, 0.7], "pass@10": [0.7, 0.8, 0.6]},
        {"score": [0.5, 0.6, 0.7], "f1": [0.5, 0.6, 0.9], "precision": 0.7, "recall": 0.7},
        {"score": [0.5, 0.6, 0.7], "ci_low": [0.4, 0.5, 0.75], "ci_high": 0.8},
        {"score": [50.0, 60.0, 87.3], "n": 50},
    ],
)
def test_figures_that_cannot_all_be_true(columns):
    assert signs_in(totals(**columns)) == ["impossible-figures"]


@pytest.mark.parametrize(
    ("name", "signs"),
    [("WER", 1), ("val_loss", 1), ("wordErrorRate", 1), ("neg_log_loss", 0), ("answer_f1", 0)],
)
def test_a_name_that_says_lower_is_better(name, signs):
    data = {"results": simulated().rename(columns={"score": name}), "columns": {"score": name}}
    assert signs_in(data) == ["direction"] * signs
    assert signs_in(data | {"metrics": {"score": {"higher_is_better": False}}}) == []


def asked(frame):
    return frame["item"].str[1:].astype(int).map(dict(enumerate(clean.questions(RNG(0), 200))))


def test_a_template_of_its_own_makes_no_other_question():
    frame = simulated()
    template = frame["system"].map({"A": "Answer with care, please: ", "B": "[INST] "})
    assert signs_in(frame.assign(prompt=template + asked(frame))) == []


def test_one_stem_with_other_options_is_no_repeat():
    frame = simulated()
    stem = frame["item"].str[-1].map("Which statement on topic {} is true?".format)
    assert signs_in(frame.assign(question=stem)) == ["repeated-questions"]
    assert signs_in(frame.assign(question=stem, choices=asked(frame))) == []


def test_replies_that_were_only_not_kept_are_not_empty():
    frame = simulated()
    assert signs_in(frame.assign(response=asked(frame).where(frame.system == "A"))) == []
    assert signs_in(frame.assign(response=asked(frame).where(frame.item < "i00050"))) == []


def test_replies_in_a_column_named_like_a_prompt_are_no_other_questions():
    frame = simulated()
    assert signs_in(frame.assign(query=clean.questions(RNG(0), len(frame)))) == []


def test_one_instruction_for_all_is_no_repeat():
    frame = simulated().assign(instruction="Answer in one word.", response="-")
    assert "repeated-questions" not in signs_in(frame.assign(answer=frame.index % 50))


def test_an_error_in_place_of_a_reply():
    frame = simulated()
    broke = (frame.system == "B") & (frame.index % 3 == 0)
    replies = asked(frame).mask(broke, "ERROR: rate limit")
    assert signs_in(frame.assign(response=replies, score=frame.score.mask(broke, 0))) == [
        "empty-replies"
    ]


def test_a_parser_that_lets_a_few_answers_through():
    frame = clean.choices(RNG(0), 2, 300, keys=[0.25] * 4)["results"]
    wordy = (frame.system == "m000") & (frame.index % 50 > 0)
    frame.loc[wordy, "response"] = "The answer is " + frame["expected"]
    found = validity.check("screening", frame.assign(score=frame.score.mask(wordy, 0)))
    assert (found.verdict, "zero nearly throughout" in found.summary) == ("refuted", True)


def test_the_lowest_rating_throughout_is_no_other_scale():
    assert signs_in(rows(A=RNG(0).integers(1, 6, 80), B=[1] * 80)) == ["constant-score"]


def test_settings_that_every_system_met_alike_do_not_differ():
    data = {"results": simulated(shots=[0, 5]), "design": "shots"}
    assert signs_in(data) == []


ZERO = simulated({"A": 0.8, "B": 0.0})
SHOTS = simulated().assign(shots=lambda frame: 5 * (frame.system == "A"))
COMPLETE = {"check": "completeness"}


def recorded(frame, *evidence, **more):
    claims = {"recorded": {"stage": "score", "evidence": [COMPLETE, *evidence]}, **more}
    return argue(claims, frame)


@pytest.mark.parametrize("frame", [ZERO, SHOTS])
def test_uncited_it_is_a_reservation_and_never_a_gap(frame):
    audit = recorded(frame)
    claim = audit.claim("recorded")
    assert (claim.verdict, len(claim.reservations)) == ("supported", 1)
    assert [finding.check for finding in audit.uncited] == ["screening"]
    assert all("misreading" not in standing.gaps for standing in claim.standings.values())


def test_a_certain_sign_refutes_and_a_suspicion_is_inconclusive():
    assert validity.check("screening", SHOTS).verdict == "refuted"
    assert validity.check("screening", ZERO).verdict == "inconclusive"
    assert validity.check("screening", SHOTS, threshold=9).verdict == "inconclusive"


def test_an_explained_sign_is_set_aside_once_and_printed():
    entry = {"check": "screening", "explained": {"constant-score": "B does nothing, by design."}}
    above = {"stage": "generalization", "rests_on": "recorded", "evidence": [{"check": "ranking"}]}
    audit = recorded(ZERO, entry, order=above)
    for claim in audit.claims:
        assert claim.verdict == "supported"
        [reservation] = claim.reservations
        assert "B scores zero throughout" in reservation and "by design" in reservation
    assert "A is ahead" in audit.data[0].shows[0]


def test_an_explanation_needs_a_sign_and_a_reason():
    def said(explained):
        return refusal(validity.check, "screening", ZERO, explained=explained)

    assert "Did you mean `codes`" in said({"code": "They are real."})
    assert "no reason" in said({"codes": "yes"})


def test_what_the_argument_already_answers_for_is_no_sign():
    protocol = {"check": "protocol", "fixed": "shots", "accepted": "Shots are part of a system."}
    assert recorded(SHOTS, protocol, {"check": "screening"}).claims[0].verdict == "supported"
    baseline = {"check": "baseline", "system": "B"}
    assert recorded(ZERO, baseline, {"check": "screening"}).claims[0].verdict == "supported"


def test_a_code_in_another_metric_reserves_the_claim_that_reads_it():
    frame = simulated().assign(cost=np.where(RNG(0).random(400) < 0.2, -1, RNG(1).random(400) + 2))
    budget = {"check": "requirement", "metric": "cost", "at_most": 3}
    claim = argue({"buy": {"stage": "decision", "choose": "A", "evidence": [budget]}}, frame)
    assert any("-1 looks like a code" in text for text in claim.claims[0].reservations)


def test_the_rows_are_named_as_the_file_numbers_them(tmp_path):
    frame = with_code(np.arange(1.0, 6), 99).iloc[::-1]
    frame.to_csv(tmp_path / "ratings.csv", index=False)
    found = validity.check("screening", tmp_path / "ratings.csv")
    assert [row["row"] for row in found.tables["rows"]] == [*np.flatnonzero(frame.score == 99) + 2]


@pytest.mark.parametrize(
    ("name", "spent"),
    [
        *((name, False) for name in ("sentiment", "token_f1", "length_controlled_winrate")),
        *((name, True) for name in ("runtime", "latencyMs", "input_tokens", "cost_per_success")),
    ],
)
def test_only_what_is_spent_may_differ_a_hundredfold(name, spent):
    shares = np.random.default_rng(0).uniform(0.3, 0.9, (3, 100))
    results = rows(A=shares[0], B=shares[1], C=100 * shares[2]).rename(columns={"score": name})
    data = {"results": results, "columns": {"score": name}}
    found = validity.check("screening", data)
    assert ("scales" in str(found.tables)) != spent


@pytest.mark.parametrize(
    ("other", "verdict"),
    [("mbpp.pass@1", "supported"), ("mbpp.pass@10", "supported"), ("he.pass@10", "refuted")],
)
def test_figures_of_two_benchmarks_need_not_fit_together(other, verdict):
    totals = {"system": list("ABC"), "score": [0.5, 0.6, 0.7], "he.pass@1": [0.8, 0.7, 0.6]}
    results = pd.DataFrame(totals | {other: [0.5, 0.4, 0.3]})
    assert validity.check("screening", results).verdict == verdict

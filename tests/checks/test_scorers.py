import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from validity.checks.common.answer_rules import SCORERS


@pytest.mark.parametrize(
    ("scorer", "response", "expected", "score"),
    [
        ("exact", "  PARIS. ", "Paris", 1),
        ("exact", "Paris, France", "Paris", 0),
        ("exact", "４２", "42", 1),
        ("exact", "NYC", '["New York", "NYC"]', 1),
        ("exact", "1", "[1, 2]", 0),
        ("contains", "It is Paris, I think", "paris", 1),
        *(("contains", text, "5", 0) for text in ("x=-5", "$-5$", "(-5)", r"\boxed{-5}", "−5")),
        ("contains", "the top-5", "5", 1),
        ("numeric", r"\boxed{\frac{3}{2}}", r"\frac{1}{2}", 0),
        ("numeric", r"-\frac{1}{2}", r"\frac{1}{2}", 0),
        ("numeric", "It is 0.5", r"\dfrac{1}{2}", 1),
        ("numeric", "(1, 2)", "(7, 2)", 0),
        ("numeric", "After 3 steps, (7,2)", "(7, 2)", 1),
        ("numeric", r"2\sqrt{2}", r"3\sqrt{2}", 0),
        ("numeric", "7", "3 + 4 = 7", 1),
        ("numeric", "7", "She has 3 and 4.\n#### 7", 1),
        ("contains", "A comparison", "paris", 0),
        ("contains", "정답은 서울입니다", "서울", 1),
        ("contains", "It is 4.", "4", 1),
        *[("contains", text, "4", 0) for text in ("42", "4.5", "0.4", "-4", "so -4", "4,000")],
        *[
            ("choice", text, "B", 1)
            for text in (
                *("B", "b", "(B)", "B) Paris", "**B**", "B. Paris", "Answer: B", "Option B"),
                *("A cat is no dog, so the answer is (B).", r"\boxed{B}", "I would pick (B)"),
                *("The answer is A. No, the answer is B.", "**Answer:** B", "정답: B"),
            )
        ],
        ("choice", "A dog barks", "A", 0),
        ("choice", "The answer is a mystery", "A", 0),
        ("choice", "The answer is I think unknown", "I", 0),
        ("choice", "Either (A) or (B)", "A", 0),
        ("choice", "2", "2", 1),
        ("numeric", "3 boxes of 400 make $1,200.", "1200", 1),
        ("numeric", "18", "She has 9 + 9 eggs. #### 18", 1),
        ("numeric", "It is −0.5", "-1/2", 1),
        ("numeric", "pages 3-5", "5", 1),
        ("numeric", "-5", "5", 0),
        ("numeric", "1e3", "1000.0", 1),
        ("numeric", "1/0", "1", 0),
        ("numeric", "none", "0", 0),
        ("token-recall", "the cat sat", "The cat ran away", 0.5),
        ("token-recall", "北京大学", "北京", 1),
        ("token-gate", "man bites dog", "dog bites man", 0),  # 0.6 × 1 + 0.4 × 1/3
        ("token-gate", "The cat sat down.", "the cat sat", 1),
    ],
)
def test_scores(scorer, response, expected, score):
    assert SCORERS[scorer](response, expected) == score


def test_similarity_by_hand():
    # Counts (2, 1, 1, 0) and (1, 1, 0, 1); "the cat" is common to 4 words and 3.
    cosine, sequence = 3 / math.sqrt(6 * 3), 2 / 4
    texts = "the cat the dog", "the cat sat"
    assert SCORERS["token-similarity"](*texts) == pytest.approx(0.6 * cosine + 0.4 * sequence)
    assert SCORERS["token-similarity"](*texts, cosine_weight=0) == pytest.approx(sequence)
    assert SCORERS["token-gate"](*texts, gate=0.6) == 1


def test_tolerance_is_relative():
    assert SCORERS["numeric"]("3.14", "3.14159") == 0
    assert SCORERS["numeric"]("3.14", "3.14159", tolerance=0.001) == 1


@pytest.mark.parametrize("scorer", SCORERS)
@given(response=st.text(), expected=st.text())
def test_any_text_scores_within_the_scale(scorer, response, expected):
    assert 0 <= SCORERS[scorer](response, expected) <= 1
    assert SCORERS[scorer](response, " ") == 0

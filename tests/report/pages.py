"""Audits of simulated results, which between them fill every part of the page."""

from datetime import date
from functools import cache

import numpy as np

from tests.support import argue, simulated
from validity.record import Caption, Chart
from validity.report import render

MARKUP = (
    '<img src=x onerror="window.ran=1"></script></style></svg><script>window.ran=1</script>&lt;'
)
FORMULA = '=HYPERLINK("x", "a,b")'
ATTESTED = {"by": "모의 검토팀", "date": "2026-11-03", "source": "모의 검토 기록"}


def page(audit):
    return render(audit, ["html"])["report.html"]


@cache
def korean():
    """Weights, testimony, a waiver, objections, responses, and a decision that is not supported."""
    rates = {
        "가람 상담 모델 (모의)": 0.86,
        "나래 대형 언어 모델 2026년 가을 배포판 (모의)": 0.83,
        "다솜 (모의)": 0.6,
    }
    results = simulated(rates, items=240, runs=3)
    number = results["item"].str[1:].astype(int)
    results["facet"] = np.array(["환불 규정", "배송 조회", "계정 보안"])[number % 3]
    results["expected"] = "환불 가능"
    right = (results["score"] == 1) ^ (results.index % 300 == 0)
    results["response"] = np.where(right, "환불 가능", "죄송합니다.\n확인이 어렵습니다.")
    best = next(iter(rates))
    claims = {
        "기록": {
            "stage": "score",
            "says": "점수는 각 모델이 실제로 한 일을 빠짐없이 기록한다.",
            "warrant": "모든 문항이 **같은 조건**에서 실행되었다면 기록은 공정하다.",
            "evidence": [
                {"check": "completeness", "assumes": "빠진 결과가 없다."},
                {"check": "rescore", "scorer": "exact"},
                {"answers": "execution-failures", "attested": ATTESTED},
                {"answers": "unequal-conditions", "waived": "각 모델을 배포된 그대로 구매한다."},
            ],
            "rebuttals": [
                {"says": "장애 중에 실행되었다.", "by": "모의 공급사", "reply": "다시 실행했다."}
            ],
        },
        "능력": {
            "stage": "construct",
            "says": "점수는 고객 상담 능력을 반영한다.",
            "rests_on": ["기록"],
            "evidence": [{"check": "coverage"}, {"assumes": "내년의 문의도 올해와 비슷하다."}],
            "rebuttals": [{"says": "존댓말 여부는 채점하지 않는다."}],
        },
        "우위": {
            "stage": "generalization",
            "says": "가람은 비슷한 문항에서 다른 모델보다 낫다.",
            "rests_on": ["기록"],
            "evidence": [{"check": "comparison", "better": best}, {"check": "reruns"}],
        },
        "도입": {
            "stage": "decision",
            "says": "가람을 도입한다.",
            "choose": best,
            "rests_on": ["능력", "우위"],
        },
    }
    mix = {"환불 규정": 0.5, "배송 조회": 0.3, "계정 보안": 0.2}
    return argue(
        claims,
        results,
        keys={"weights": {"by": "facet", "mix": mix}, "sampling": "난수로 만든 모의 문항이다."},
        as_of=date(2026, 12, 1),
        title="고객 상담에 어느 모델을 도입할 것인가? (모의 자료)",
        author="모의 구매팀",
        interests="없음. 자료와 당사자는 모두 모의이다.",
        use={"purpose": "상담 창구에 쓸 모델 하나를 고른다."},
        construct={
            "name": "상담 능력",
            "definition": "규정에 맞게 문의를 해결한다.",
            "facets": list(mix),
        },
    )


@cache
def hostile():
    """Markup wherever a user can write, and a table of responses drawn as each kind of chart."""
    results = simulated({MARKUP: 0.9, FORMULA: 0.5, "w" * 150: 0.4}, items=60, runs=2)
    results["facet"] = np.where(results["item"] < "i00030", MARKUP, "__proto__")
    words = f"{MARKUP} ![x](picture.png) [y](javascript:window.ran=1) \u202e"
    claims = {
        "first": {
            "stage": "score",
            "says": words,
            "warrant": words,
            "evidence": [
                {"check": "completeness", "assumes": words},
                {"answers": "execution-failures", "waived": words},
                {"assumes": words, "attested": {**ATTESTED, "by": MARKUP, "source": MARKUP}},
            ],
            "rebuttals": [{"says": words, "by": MARKUP, "reply": words}],
        },
        "second": {
            "stage": "generalization",
            "says": words,
            "rests_on": ["first"],
            "evidence": [{"check": "comparison", "better": MARKUP}],
        },
        "third": {"stage": "decision", "says": words, "choose": MARKUP, "rests_on": ["second"]},
    }
    audit = argue(
        claims,
        results,
        keys={"weights": {"by": "facet", "mix": "equal"}, "sampling": words},
        title=words,
        author=words,
        interests=words,
        use={"purpose": words},
        construct={"name": words, "definition": words, "facets": [MARKUP]},
    )
    rows = [
        {"response": text, MARKUP: value, "n": place}
        for place, (text, value) in enumerate(
            [(MARKUP, 10.5), (FORMULA, -2), ("두\n줄", 9), ("-1", None)]
        )
    ]
    common = {"title": MARKUP, "table": "flagged"}
    audit.claims[0].findings[0] = (
        audit.claims[0]
        .findings[0]
        .model_copy(
            update={
                "plan": MARKUP,
                "tables": {"flagged": rows},
                "captions": {"flagged": Caption(title=MARKUP, verbatim=["response"])},
                "charts": [
                    Chart(kind="intervals", x=MARKUP, y="response", low="n", **common),
                    Chart(kind="bars", x=MARKUP, y="response", **common),
                    Chart(kind="lines", x="response", y=MARKUP, series="response", **common),
                    Chart(kind="scatter", x="n", y=MARKUP, series="response", **common),
                    Chart(kind="heatmap", x="response", y="response", value=MARKUP, **common),
                ],
            }
        )
    )
    return audit


def crowded(systems=100, items=300, claims=60):
    """Many systems with long names, and a claim that each of the best beats the last."""
    names = [
        f"simulated-laboratory/a-long-name-for-a-model-instruct-v{n:03}" for n in range(systems)
    ]
    rates = dict(zip(names, np.linspace(0.9, 0.3, systems), strict=True))
    argued = {
        "recorded": {
            "stage": "score",
            "evidence": [
                {"check": "completeness"},
                {"answers": "execution-failures", "attested": ATTESTED},
            ],
        },
        "order": {
            "stage": "generalization",
            "rests_on": ["recorded"],
            "evidence": [{"check": "precision"}, {"check": "ranking"}, {"check": "dependability"}],
        },
    }
    for place, name in enumerate(names[: claims - 3]):
        argued[f"lead-{place}"] = {
            "stage": "generalization",
            "says": f"{name} is better than the last of the simulated systems.",
            "about": [name, names[-1]],
            "rests_on": ["recorded"],
            "evidence": [{"check": "comparison", "better": name}],
        }
    argued["adopt"] = {"stage": "decision", "choose": names[0], "rests_on": ["order", "lead-0"]}
    return argue(argued, simulated(rates, items=items), title="A simulated leaderboard")

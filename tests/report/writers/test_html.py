import re
from html.parser import HTMLParser

import pandas as pd
import pytest

import validity
from tests.report import pages
from tests.support import ROOT, argue, simulated
from validity.record import Audit
from validity.report import notebook, render
from validity.report.compose.quantities import estimate_text
from validity.report.formats import GENERATOR
from validity.report.text import anchor_of


class Read(HTMLParser):
    """A page as a reader without scripts or styles gets it."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self._words = [], []
        self.feed(markup)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if not self.tags or self.tags[-1][0] not in ("style", "script"):
            self._words.append(data)

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


def part(page, opening, closing):
    start = page.index(opening)
    return Read(page[page.rindex("<", 0, start) : page.index(closing, start)])


def first_screen(audit):
    return part(pages.page(audit), 'id="summary"', "</section>").text


def test_the_page_is_drawn_from_the_saved_record_alone():
    files = render(pages.korean(), ["html", "json"])
    assert pages.page(Audit.model_validate_json(files["audit.json"])) == files["report.html"]
    assert f'<meta name="generator" content="{GENERATOR}' in files["report.html"]


def test_every_finding_is_there_without_a_script():
    audit = pages.korean()
    text = Read(pages.page(audit)).text
    for claim in audit.claims:
        assert claim.says in text
        for finding in claim.findings:
            sentences = [finding.assumes, finding.remedy, finding.instead, finding.method]
            sentences += [
                caption.title for name, caption in finding.captions.items() if finding.tables[name]
            ]
            sentences += [estimate_text(p, finding.unit) for p in finding.projections]
            for sentence in filter(None, sentences):
                assert sentence.replace("`", "") in text
    for expected in (
        audit.inputs[0].sha256,
        audit.data[0].fingerprint,
        audit.argument["interests"],
        "확인이 어렵습니다.",
    ):
        assert expected in text


@pytest.mark.parametrize("audit", [pages.korean, pages.hostile])
def test_ids_are_unique_and_every_link_arrives(audit):
    page = Read(pages.page(audit()))
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert {href.removeprefix("#") for href in page.values("href")} - set(ids) == {"data:,"}


@pytest.mark.parametrize(("draw", "scripts"), [(pages.page, 1), (notebook, 0)])
def test_markup_stays_text(draw, scripts):
    page = Read(draw(pages.hostile()))
    assert [tag for tag, _ in page.tags if tag in ("script", "img")] == ["script"] * scripts
    assert not page.values("onerror")
    assert pages.MARKUP in page.text
    assert "\u202e" not in page.text


@pytest.mark.parametrize(
    ("kind", "word"),
    [("attestation", "Attested"), ("waiver", "Set aside"), ("rebuttal", "Set aside")],
)
def test_testimony_and_what_is_set_aside_never_read_as_supported(kind, word):
    audit = pages.korean()
    [finding] = [finding for finding in audit.claims[0].findings if finding.kind == kind]
    shown = part(pages.page(audit), f'id="{anchor_of("finding", finding.id)}"', "</summary>").text
    assert shown.startswith(word)
    assert "Supported" not in shown


def test_what_blocks_a_decision_is_a_claim_that_it_rests_on():
    audit = argue(
        {
            "recorded": {"stage": "score", "evidence": [{"check": "completeness"}]},
            "aside": {
                "stage": "generalization",
                "evidence": [{"check": "comparison", "better": "B"}],
            },
            "adopt": {"stage": "decision", "choose": "A", "rests_on": ["recorded"]},
        },
        simulated(),
    )
    assert audit.weakest_link == "aside"
    assert re.search(
        "What blocks the decision Evidence .*? Untested: “ ?Claim adopt", first_screen(audit)
    )


def test_a_supported_decision_shows_what_it_takes_on_trust():
    evidence = [
        {"check": "completeness"},
        {"check": "comparison"},
        {"answers": "underrepresentation", "attested": pages.ATTESTED},
        {"answers": "irrelevant-variance", "waived": "One wording is used."},
    ]
    claims = {"adopt": {"stage": "decision", "choose": "A", "evidence": evidence}}
    shown = first_screen(argue(claims, simulated(), construct={"definition": "Simulated."}))
    answer = shown.partition("What the data show")[0]
    assert "Choosing A is supported, with reservations." in answer
    assert "One wording is used." in answer
    assert "1 assumption on testimony" in answer


def test_contrary_evidence_that_is_not_cited_is_shown():
    results = simulated().assign(
        status=lambda rows: rows.index.map(lambda n: "ok" if n % 3 else "crash")
    )
    audit = argue(
        {"recorded": {"stage": "score", "evidence": [{"check": "completeness"}]}}, results
    )
    assert "The argument leaves out 1 finding against it" in first_screen(audit)
    assert audit.uncited[0].summary in part(pages.page(audit), 'id="uncited"', "</section>").text


def test_totals_come_with_what_to_ask_for():
    audit = validity.audit(pd.DataFrame({"system": ["A", "B"], "score": [0.82, 0.78]}))
    shown = first_screen(audit)
    assert audit.data[0].ask_for
    assert all(text.replace("`", "") in shown for text in audit.data[0].ask_for)
    assert "95%" not in shown


def test_a_finding_cited_twice_is_drawn_once():
    claim = {"stage": "generalization", "evidence": [{"check": "precision"}]}
    page = pages.page(argue({"one": claim, "two": claim}, simulated()))
    assert page.count("<figure>") == 1
    assert "#finding-one.precision" in part(page, 'id="claim-two"', "</article>").values("href")


def test_a_finding_displays_by_itself():
    finding = validity.check("precision", simulated())
    assert finding.summary in Read(finding._repr_html_()).text


def test_a_hundred_systems_and_sixty_claims_take_under_5_mb():
    assert len(pages.page(pages.crowded()).encode()) < 5_000_000


def test_terminal_bench_takes_under_1_mb(shared):
    audit = validity.audit(ROOT / "claims/cases/terminal-bench.yaml", data_dir=shared / "data")
    assert len(pages.page(audit).encode()) < 1_000_000

"""The page in Chromium.

For axe-core: npm install --no-save --no-package-lock --prefix build/axe axe-core@4
"""

import csv
import shutil
from contextlib import contextmanager
from functools import cache

import pytest

from tests.report import pages
from tests.support import ROOT, argue, simulated
from validity.record import STAKES, status_of
from validity.report.compose.quantities import estimate_text
from validity.report.text import anchor_of, plain, prose

playwright = pytest.importorskip("playwright.sync_api")
AXE = ROOT / "build/axe/node_modules/axe-core/axe.min.js"
OPEN_ALL = "document.querySelectorAll('details').forEach((part) => (part.open = true))"


@cache
def crowded():
    return pages.crowded(systems=30, items=60, claims=20)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Every visit must end with no error, and with no request but for the file itself."""

    @contextmanager
    def visiting(shown, width=1280, **options):
        path = tmp_path / "report.html"
        path.write_text(shown if isinstance(shown, str) else pages.page(shown), encoding="utf-8")
        with browser.new_context(
            viewport={"width": width, "height": 800}, offline=True, **options
        ) as context:
            page, errors, requests = context.new_page(), [], []
            page.on("console", lambda message: errors.append(message.text))
            page.on("pageerror", lambda error: errors.append(error.message))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(path.as_uri())
            yield page
            assert errors == []
            assert requests == [path.as_uri()]

    return visiting


def test_the_first_screen_holds_the_answer_the_obstacle_and_the_next_step(visit):
    with visit(pages.korean()) as page:
        for part in (".outcome", ".obstacle", ".leaders", ".sayings", ".steps li"):
            playwright.expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_each_node_of_the_graph_opens_its_claim(visit):
    audit = pages.korean()
    with visit(audit) as page:
        panel = page.locator("#chosen")
        assert audit.claim(audit.weakest_link).says in panel.inner_text()
        for claim in audit.claims:
            page.locator(f"#graph a[href='#{anchor_of('claim', claim.id)}']").click()
            assert panel.locator("h3").inner_text() == claim.says
            shown = panel.inner_text()
            assert all(f.assumes.replace("`", "") in shown for f in claim.findings)
        page.locator("#graph a").first.press("Enter")
        assert plain(prose(audit.claims[0].warrant)) in panel.inner_text()


def test_on_a_phone_a_node_leads_to_its_claim(visit):
    with visit(pages.korean(), width=375) as page:
        page.locator("#narrow-graph a").last.click()
        playwright.expect(page.locator(".claim h3").last).to_be_in_viewport()


def test_a_link_to_a_finding_opens_it(visit):
    with visit(pages.korean()) as page:
        page.locator(".why").first.click()
        playwright.expect(page.locator(".finding:target .detail")).to_be_in_viewport()


def test_other_stakes_show_the_stored_verdicts_and_leave_the_record_alone(visit):
    audit = pages.korean()
    assert len({audit.claims[0].standings[stakes].verdict for stakes in STAKES}) > 1
    with visit(audit) as page:
        record = page.locator("section:not(#what-if)").all_inner_texts()
        for stakes in reversed(STAKES):
            page.get_by_role("radio", name=stakes).check()
            assert page.locator(".standings .verdict:visible").all_inner_texts() == [
                status_of(claim.standings[stakes]).capitalize() for claim in audit.claims
            ]
            assert page.locator("section:not(#what-if)").all_inner_texts() == record


def test_the_sliders_look_up_the_stored_projections(visit):
    audit = pages.korean()
    finding = audit.claim("우위").findings[0]
    with visit(audit) as page:
        shown = page.locator(".expected").first
        assert page.locator(".outlook .setting").all_inner_texts() == ["240", "3"]
        page.get_by_role("radio", name="high").check()
        for key, expected in (("End", finding.projections[-1]), ("Home", finding.projections[0])):
            for name in ("Items", "Runs"):
                page.get_by_role("slider", name=name).press(key)
            assert estimate_text(expected, finding.unit) in shown.inner_text()
            assert f"Would be {expected.verdicts['high']}" in shown.inner_text()


def test_the_weights_give_a_weighted_mean(visit):
    audit = pages.korean()
    weighting = audit.data[0].weighting
    with visit(audit) as page:
        form = page.locator(".weighting").first
        means = form.locator(".mean")
        for part, weight in zip(weighting.weights, "130", strict=True):
            form.get_by_label(part, exact=True).fill(weight)
        expected = [
            25 * a + 75 * b for a, b, _ in (parts.values() for parts in weighting.values.values())
        ]
        assert [float(text) for text in means.all_inner_texts()] == pytest.approx(
            sorted(expected, reverse=True), abs=0.051
        )
        for part in weighting.weights:
            form.get_by_label(part, exact=True).fill("0")
        assert set(means.all_inner_texts()) == {"–"}
        form.get_by_role("button", name="Reset").click()
        playwright.expect(means).to_have_text([f"{100 * s.estimate:.1f}" for s in audit.scores])


def test_a_table_sorts_by_value_and_downloads_with_formulas_as_text(visit):
    with visit(pages.hostile()) as page:
        page.get_by_role("button", name="Open all findings").click()
        table = page.locator(".table").first
        for order in (["-2", "9", "10.5", ""], ["10.5", "9", "-2", ""]):
            table.locator("th button").nth(1).click()
            assert table.locator("td:nth-child(2)").all_inner_texts() == order
        with page.expect_download() as download:
            table.get_by_role("button", name="Download CSV").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            assert list(csv.reader(file)) == [
                ["response", pages.MARKUP, "n"],
                [pages.MARKUP, "10.5", "0"],
                ["두\n줄", "9", "2"],
                [f"'{pages.FORMULA}", "-2", "1"],
                ["'-1", "", "3"],
            ]


def test_markup_stays_text_as_the_page_is_used(visit):
    with visit(pages.hostile()) as page:
        for node in page.locator("#graph a").all():
            node.click()
        page.get_by_role("radio", name="high").check()
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
        assert page.locator(".leaders th").first.inner_text() == pages.MARKUP


@pytest.mark.parametrize("audit", [pages.korean, pages.hostile, crowded])
def test_nothing_scrolls_sideways(visit, audit):
    with visit(audit()) as page:
        page.evaluate(OPEN_ALL)
        for width in (375, 768, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed in build/axe")
@pytest.mark.parametrize(
    ("audit", "scheme", "width"),
    [(pages.korean, "light", 1280), (pages.korean, "dark", 375), (pages.hostile, "dark", 1280)],
)
def test_axe_finds_no_violation(visit, audit, scheme, width):
    with visit(audit(), width, color_scheme=scheme) as page:
        page.evaluate(OPEN_ALL)
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate(
            "axe.run({resultTypes: ['violations']}).then((run) => run.violations)"
        )
        assert [
            (v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in found
        ] == []


def test_without_scripts_every_outcome_shows_and_no_dead_control(visit):
    audit = pages.korean()
    with visit(audit, java_script_enabled=False) as page:
        assert page.locator(".standings .verdict:visible").count() == 3 * len(audit.claims)
        assert page.locator("input:visible, button:visible").count() == 0
        page.locator(".finding > summary").first.click()
        assert page.locator(".trace").first.is_visible()


def test_print_is_light_and_shows_the_folded_methods(visit):
    with visit(pages.korean(), color_scheme="dark") as page:
        page.emulate_media(media="print")
        assert (
            page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
        )
        assert page.locator(".trace").first.evaluate("(part) => part.checkVisibility()")


def test_a_display_does_not_restyle_its_notebook(visit):
    cell = '<h1>A</h1><p class="quiet">B <a href="#">C</a></p><table><tr><td>D</table>'
    styles = """() => [...document.querySelectorAll('html, body, #cell *')].map((part) => {
        const style = getComputedStyle(part);
        return [...style].filter((name) => !/height|size|origin/.test(name) || name === 'font-size')
            .map((name) => style.getPropertyValue(name));
    })"""
    audit = pages.korean()
    with visit(
        f'<!doctype html><meta charset="utf-8"><div id="cell">{cell}</div><div id="out">.</div>'
    ) as page:
        before = page.evaluate(styles)
        outputs = audit._repr_html_() + audit.claims[0].findings[0]._repr_html_()
        page.locator("#out").evaluate("(out, shown) => (out.innerHTML = shown)", outputs)
        assert page.locator(".outcome").is_visible()
        assert page.evaluate(styles) == before


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("reports/*/report.html")), ids=lambda p: p.parent.name
)
def test_a_phone_shows_the_answer_why_and_the_next_step_with_no_scrolling(browser, path):
    with browser.new_context(viewport={"width": 375, "height": 667}) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        for part in (".outcome", ".obstacle", ".way-on"):
            playwright.expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_other_weights_put_the_lowest_first_where_lower_is_better(visit):
    results = simulated({"sloppy": 0.7, "careful": 0.2}, items=60)
    results["facet"] = (results["item"] < "i00030").map({True: "x", False: "y"})
    keys = {
        "weights": {"by": "facet", "mix": "equal"},
        "metrics": {"score": {"higher_is_better": False}},
    }
    claims = {"recorded": {"stage": "score", "evidence": [{"check": "completeness"}]}}
    with visit(argue(claims, results, keys=keys)) as page:
        page.locator(".weighting input").first.fill("90")
        assert page.locator(".weighting tbody th").all_inner_texts() == ["careful", "sloppy"]
        assert "Lower is better" in page.locator(".weighting").inner_text()

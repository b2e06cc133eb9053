"""The workbench as a buyer and a student use it."""

import docx
import pytest

import validity
from tests.workbench.conftest import AXE, press, settled
from tests.workbench.test_server import ARGUMENT, lay_out


def accessible(page):
    """At both widths and in both schemes. Without axe-core, only the width is tested."""
    for width, scheme in ((375, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if AXE.exists():
            page.evaluate(AXE.read_text())
            assert [found["id"] for found in page.evaluate("axe.run()")["violations"]] == []


def outcome(page):
    return page.locator(".answer").inner_text()


def form_of(within, title):
    within.locator("summary", has_text=title).first.click()
    return within.locator(".editor[open]").filter(has_text=title).first


@pytest.fixture
def mine(page, address, workspace):
    lay_out(workspace)
    page.goto(f"{address}&argument=mine.yaml&claim=good")
    settled(page)
    return workspace / "mine.yaml"


def test_a_buyer_gets_from_a_spreadsheet_to_a_memo(page, address, workspace, shared, tmp_path):
    page.goto(address)
    settled(page)
    accessible(page)
    page.locator("input[type=file]").first.set_input_files(shared / "cases/scores/pilot.xlsx")
    page.wait_for_selector(".data-view")
    settled(page)
    assert "민원-001" in page.locator(".sample").inner_text()
    assert "{" not in page.locator("main").inner_text()
    press(page, "Use these columns")
    assert "4.14" in page.locator(".leaders").inner_text()
    accessible(page)
    press(page, "That is right", "link")
    page.get_by_label("What do you want").select_option("best")
    page.get_by_label("what score must").fill("3.8")
    page.get_by_label("mistake cost").select_option("low")
    page.get_by_label("What ability").fill("answering residents")
    page.get_by_label("What counts").fill("Giving a right and kind answer.")
    accessible(page)
    press(page, "Make the argument")
    assert "Choosing 업체A is not supported" in outcome(page)
    vouch = form_of(page.locator(".gap").first, "Have someone vouch")
    vouch.get_by_label("Who").fill("A simulated reviewer")
    accessible(page)
    press(vouch, "Save")
    assert "The rule picks 업체A" in outcome(page)
    assert "was blocked" in page.locator("#moved").inner_text()
    press(page, "Hand in", "link")
    accessible(page)
    with page.expect_download() as download:
        press(page, "Decision memo", "link")
    download.value.save_as(tmp_path / "memo.docx")
    assert any("picks 업체A" in p.text for p in docx.Document(tmp_path / "memo.docx").paragraphs)
    assert validity.audit(workspace / "claims/pilot.yaml").claim("decide").choose == "업체A"


def test_a_student_takes_a_lesson_and_then_argues(page, address):
    page.goto(address)
    press(page, "Open the lesson")
    assert "Warrant" in page.locator(".reading table").inner_text()
    accessible(page)
    press(page, "See the audit", "link")
    assert "An objection has not been answered" in outcome(page)
    press(page, "Lesson", "link")
    press(page, "Make this change")
    assert "2 of 2 claims supported" in outcome(page)

    new = form_of(page, "Add a claim")
    new.get_by_label("What do you claim").fill("A passes three questions in four.")
    new.get_by_label("What kind of claim").select_option("generalization")
    press(new, "Add the claim")
    assert page.locator("#chosen").inner_text() == "A passes three questions in four."
    page.get_by_label("Add a check").select_option("requirement")
    press(page, "Set it up")
    assert page.locator(".adding").get_by_label("System").locator("option").all_inner_texts()[
        1:
    ] == ["A"]
    page.locator(".adding").get_by_label("At least").fill("0.95")
    press(page, "Add and run it")
    assert "A requirement is not met" in outcome(page)


def test_a_plan_needs_no_data(page, address):
    page.goto(address)
    press(page, "Plan a study")
    page.get_by_label("What do you want").select_option("shortlist")
    press(page, "Make the argument")
    assert "This is the plan" in outcome(page)
    press(page, "Hand in", "link")
    with page.expect_download() as download:
        press(page, "Table to fill in", "link")
    assert download.value.path().read_text("utf-8-sig").startswith("system,item")


def test_editing_saving_and_undoing_by_keyboard(page, mine):
    page.locator("#graph a").first.focus()
    page.keyboard.press("Enter")
    settled(page)
    assert page.evaluate("document.activeElement.textContent") == "Fair."
    for key in ("Tab", "Enter", "Tab", "End"):
        page.keyboard.press(key)
    page.keyboard.type(" <b>Truly</b>")
    page.locator(".editor[open]").get_by_role("button", name="Save").press("Enter")
    settled(page)
    assert mine.read_text() == ARGUMENT.replace("Fair.", '"Fair. <b>Truly</b>"')
    assert page.locator("#chosen").inner_text() == "Fair. <b>Truly</b>"
    page.keyboard.press("Control+z")
    settled(page)
    assert mine.read_text() == ARGUMENT


def test_a_cycle_is_refused_in_place_and_loses_nothing(page, mine):
    page.locator("#graph a").first.click()
    settled(page)
    form = form_of(page, "Edit the claim")
    form.get_by_label("Warrant").fill("Typed with care.")
    form.get_by_label("A is good.").check()
    press(form, "Save")
    assert "rest" in form.locator(".problem").first.inner_text()
    assert form.get_by_label("Warrant").input_value() == "Typed with care."
    assert mine.read_text() == ARGUMENT


def test_a_change_from_an_editor_shows_and_what_was_typed_is_kept(page, mine):
    form_of(page, "Edit the claim").get_by_label("Warrant").fill("Mine.")
    mine.write_text(theirs := ARGUMENT.replace("A is good.", "A is fine."))
    page.wait_for_selector("#chosen:text('A is fine.')")
    settled(page)
    assert "changed elsewhere" in page.locator(".problem").inner_text()
    assert mine.read_text() == theirs
    press(page.locator(".editor[open]"), "Save")
    assert mine.read_text() == theirs + "    warrant: Mine.\n"


def test_a_wrong_upload_shows_its_message_and_can_be_undone(page, mine):
    press(page, "Data", "link")
    wrong = {"name": "photo.png", "mimeType": "image/png", "buffer": b"\x89PNG\x00\x00"}
    page.locator("input[type=file]").first.set_input_files(wrong)
    page.wait_for_selector(".problem")
    settled(page)
    assert "photo.png" in page.locator(".problem").inner_text()
    press(page, "Undo")
    assert mine.read_text() == ARGUMENT

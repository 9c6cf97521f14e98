from playwright.sync_api import expect

from ratefive.domain.personal import MOST_BYTES
from tests.browser.visiting import PHONE, assert_usable, expect_toast
from tests.support.personal_files import letterboxd

WATCHED = letterboxd(("", "The Matrix", 1999), ("", "Hamlet", ""), ("", "Tin Harbour", 2027))


def test_a_file_is_imported_settled_exported_and_undone(visit, tmp_path):
    page = visit(**PHONE)
    page.get_by_role("link", name="Import").click()
    assert_usable(page)
    chooser = page.get_by_label("Your file")
    (tmp_path / "large.csv").write_bytes(bytes(MOST_BYTES + 1))
    chooser.set_input_files(tmp_path / "large.csv")
    assert "larger than 20 MB" in chooser.evaluate("input => input.validationMessage")
    chooser.set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": WATCHED})
    page.get_by_role("button", name="Import").click()

    page.locator('[type="radio"][value="seen"]').check()
    assert_usable(page)
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/picks")
    expect(page.locator(".notice")).to_contain_text(
        "1 film matched, 1 for you to settle, 1 too new"
    )

    page.get_by_role("link", name="See the report").click()
    assert_usable(page)
    page.locator(".candidates button").first.click()
    expect_toast(page, "Hamlet is settled")
    expect(page.get_by_role("heading", level=1)).to_have_text("2 films matched")
    report = page.url

    page.goto("/export")
    page.get_by_role("button", name="Create a private address").click()
    expect(page.get_by_label("Custom Lists")).to_have_count(2)
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Everything").click()
    assert "Tin Harbour" in download.value.path().read_text()

    page.goto(report)
    page.get_by_role("link", name="1 film", exact=True).click()
    page.get_by_role("link", name="Find the film").click()
    page.get_by_label("Search by another title").fill("the host 2006")
    page.get_by_role("button", name="Find", exact=True).click()
    assert_usable(page)
    page.get_by_role("button", name="The Host").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("3 films matched")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 films matched")

    page.get_by_role("link", name="Undo this import").click()
    assert_usable(page)
    page.get_by_role("button", name="Undo this import").click()
    expect(page.locator(".notice")).to_have_text("The import of mine.csv is undone.")

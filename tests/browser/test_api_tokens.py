"""A member makes a token on a phone, a script uses it, and the member revokes it."""

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import PHONE, assert_usable, double_tap
from tests.support.accounts import PASSWORD, api_token_in


@pytest.fixture(scope="module")
def server(town_server):
    return town_server


@pytest.mark.parametrize("script", [True, False])
def test_a_token_from_making_to_revoking(visit, script):
    page = visit(**PHONE, java_script_enabled=script)
    page.get_by_role("link", name="Account").click()
    page.get_by_label("Name").fill(f"Scripter {script}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make my account").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Name").fill("Kitchen display")
    double_tap(page.get_by_role("button", name="Make the token"), 0.06)
    expect(page.get_by_text("shown only this once")).to_be_visible()
    headers = {"Authorization": f"Bearer {api_token_in(page.content())}"}
    assert page.request.get("/api/v1/me/picks", headers=headers).json()["picks"]
    if script:
        assert_usable(page)

    revoke = page.get_by_role("button", name="Revoke")
    page.get_by_role("link", name="Back to your account").click()
    for move in (page.go_back, page.reload):
        move()
        expect(revoke).to_have_count(1)
        assert api_token_in(page.content()) is None

    revoke.click()
    expect(page.get_by_text("The token is revoked")).to_be_visible()
    assert page.request.get("/api/v1/me/picks", headers=headers).status == 401

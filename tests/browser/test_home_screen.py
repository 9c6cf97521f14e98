"""The site as an installed app, judged by Chromium's own checks."""

import shutil
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from werkzeug import Request, Response
from werkzeug.serving import make_server

from ratefive.services.accounts.admission import Admission, set_admission
from ratefive.web import create_app
from tests.browser.conftest import CHROMIUM_NAMES


@pytest.fixture(scope="module")
def server(town_server):
    return town_server


@pytest.fixture
def tab(browser, tmp_path):
    """In a profile of its own, because Chromium installs nothing from a private window."""
    chromium = next(filter(None, map(shutil.which, CHROMIUM_NAMES)))
    profile = browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=chromium, args=["--no-proxy-server"]
    )
    yield profile.new_page()
    profile.close()


@pytest.fixture
def behind_a_portal(camps_site):
    """A members-only site under /cinema, behind a stand-in proxy that wants its own cookie."""
    set_admission(camps_site, Admission.MEMBERS_ONLY)
    app = create_app(replace(camps_site.settings, proxies=1))

    @Request.application
    def portal(request):
        if "portal" not in request.cookies or not request.path.startswith("/cinema/"):
            return Response(status=403)
        path = request.path.removeprefix("/cinema")
        passed_on = request.environ | {"PATH_INFO": path, "HTTP_X_FORWARDED_PREFIX": "/cinema"}
        return Response.from_app(app, passed_on)

    proxy = make_server("127.0.0.1", 0, portal, threaded=True)
    threading.Thread(target=proxy.serve_forever).start()
    yield f"http://127.0.0.1:{proxy.port}/cinema/"
    proxy.shutdown()
    app.extensions["site"].database.close()


def test_the_site_can_be_installed_from_its_sign_in_page(tab, behind_a_portal):
    tab.context.add_cookies([{"name": "portal", "value": "signed-in", "url": behind_a_portal}])
    tab.goto(behind_a_portal)
    expect(tab.get_by_label("Password")).to_be_visible()

    chromium = tab.context.new_cdp_session(tab)
    assert chromium.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
    parsed = chromium.send("Page.getAppManifest")
    assert parsed["errors"] == []
    assert {parsed["manifest"][name] for name in ("id", "startUrl", "scope")} == {behind_a_portal}
    assert parsed["manifest"]["display"] == "kStandalone"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_bar_above_the_app_has_the_colour_of_the_page(visit, scheme):
    bar, paper = visit(color_scheme=scheme).evaluate("""() => [
      [...document.querySelectorAll("[name=theme-color]")]
        .find((each) => matchMedia(each.media).matches).content,
      getComputedStyle(document.body).getPropertyValue("--paper"),
    ]""")
    assert bar == paper

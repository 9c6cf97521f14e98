import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visiting import DESKTOP, HOUSEHOLD_HOST
from tests.support.processes import ADMIN_PASSWORD, serving

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=20_000)  # other tests may be using every core


@pytest.fixture(scope="module")
def browser():
    """Lasts one file, because Playwright keeps an event loop running while it is open."""
    if not (chromium := next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)):
        pytest.skip("Put Chromium on the PATH, such as with `apt install chromium`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=[f"--host-resolver-rules=MAP {HOUSEHOLD_HOST} 127.0.0.1", "--no-proxy-server"],
        )


@pytest.fixture(scope="session")
def server(starter_original, tmp_path_factory):
    home = shutil.copytree(starter_original, tmp_path_factory.mktemp("browser") / "home")
    with serving(home, admin_password=ADMIN_PASSWORD, rate_limits="off") as running:
        yield running


@pytest.fixture(scope="module")
def town_server(town_original, tmp_path_factory):
    home = shutil.copytree(town_original, tmp_path_factory.mktemp("town") / "home")
    with serving(home, admin_password=ADMIN_PASSWORD, rate_limits="off") as running:
        yield running


@pytest.fixture
def console_errors():
    """Fails the test if any are left in it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def visit(browser, server, console_errors):
    """Opens the first page as a new guest. Keyword arguments are Playwright's, for a context."""
    contexts = []

    def note(message):
        if message.type == "error":
            console_errors.append(message.text)

    def open_site(**options):
        contexts.append(browser.new_context(**({"base_url": server.url} | DESKTOP | options)))
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", console_errors.append)
        page.goto("/")
        return page

    yield open_site
    for context in contexts:
        context.close()

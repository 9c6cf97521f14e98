"""What visitors do, and what must hold on every page that they see."""

import json
import time
from contextlib import contextmanager
from itertools import count

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.processes import ADMIN_PASSWORD

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
HOUSEHOLD_HOST = "films.home.arpa"


def star(within, stars):
    return within.locator(f'input[name="stars"][value="{stars:.1f}"]')


def give(within, stars):
    """With a finger where the screen takes one."""
    if within.page.evaluate("navigator.maxTouchPoints"):
        star(within, stars).tap()
    else:
        star(within, stars).click()


@contextmanager
def touchscreen(page):
    """Gives a function that sends a touch, and doesn't wait for it to be answered.

    Chromium never answers one that lands just as a new page comes, and Playwright would wait for
    ever. So they go through a session of their own, and the wait at the end has a limit.
    """
    tools, unanswered, ids = page.context.new_cdp_session(page), set(), count()
    target = tools.send("Target.getTargetInfo")["targetInfo"]["targetId"]
    session = tools.send("Target.attachToTarget", {"targetId": target})
    tools.on(
        "Target.receivedMessageFromTarget",
        lambda received: unanswered.discard(json.loads(received["message"]).get("id")),
    )

    def touch(**event):
        command = {"id": next(ids), "method": "Input.dispatchTouchEvent", "params": event}
        unanswered.add(command["id"])
        tools.send("Target.sendMessageToTarget", session | {"message": json.dumps(command)})

    yield touch
    deadline = time.monotonic() + 5
    while unanswered and time.monotonic() < deadline:
        page.wait_for_timeout(20)


def double_tap(control, gap):
    """Both taps land on one spot, whatever is there by then."""
    control.click(trial=True)
    box = control.bounding_box()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    with touchscreen(control.page) as touch:
        start = time.time()
        for moment in (start, start + gap):
            time.sleep(max(0, moment - time.time()))
            touch(type="touchStart", touchPoints=[point], timestamp=moment)
            touch(type="touchEnd", touchPoints=[], timestamp=moment)
    control.page.wait_for_timeout(600)  # for whatever the second tap would do


def titles(films):
    return [film.get_attribute("aria-label") for film in films.all()]


def expect_toast(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


def suggestion(page, text, title):
    page.get_by_role("searchbox", name="Search films").fill(text)
    first = page.locator("#suggestions .row").first
    expect(first).to_have_accessible_name(title)
    return first


def rate_five(page):
    for done in range(5):
        expect(page.get_by_text(f"{done} of 5")).to_be_visible()
        give(page.locator(".card").nth(done), 4.5)
    page.wait_for_url("**/picks")


def sign_in(page):
    page.get_by_role("link", name="Admin").click()
    page.get_by_label("Password").fill(ADMIN_PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Retrain")).to_be_visible()


def assert_usable(page):
    page.wait_for_load_state()
    page.wait_for_function("() => document.getAnimations().length === 0")
    violations = Axe().run(page).response["violations"]
    serious = [
        (each["id"], [(node["html"], node.get("failureSummary")) for node in each["nodes"]])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]
    assert not serious, serious
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

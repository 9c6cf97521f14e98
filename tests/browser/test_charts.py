"""Every page with charts, on the town's data, where every job has run."""

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import DESKTOP, PHONE, assert_usable, rate_five, sign_in
from tests.support.processes import wait_for
from tests.support.town import MARKUP

CHARTS = {
    "/explore": 1,
    "/explore/shelves": 0,
    "/explore/shelves/1": 0,
    "/explore/taste": 4,
    "/explore/data": 9,
    "/films/1": 0,
    "/profile": 0,
    "/admin/": 2,
    "/admin/compare": 7,
    "/admin/compare/top-tens": 0,
    "/admin/catalogue": 9,
}

# For each chart: how many marks of each kind were sent, and how many are in the picture.
COUNT_MARKS = """plots => plots.map((plot) => {
  const sent = { point: 0, line: 0, violin: 0, heatmap: 0 };
  for (const trace of JSON.parse(plot.dataset.figure).data) {
    const hasPoints = trace.type === "bar" || trace.mode?.includes("markers");
    if (trace.type === "heatmap") sent.heatmap += 1;
    else if (trace.type === "violin") sent.violin += new Set(trace.x).size;
    else if (hasPoints) sent.point += trace.x.length;
    if (trace.mode?.includes("lines")) sent.line += 1;
  }
  const count = (selector) => plot.querySelectorAll(`.cartesianlayer ${selector}`).length;
  const drawn = {
    point: count(".point"),
    line: count(".js-line"),
    violin: count("path.violin"),
    heatmap: count("image"),
  };
  return { sent, drawn };
})"""


@pytest.fixture(scope="module")
def server(town_server):
    return town_server


@pytest.mark.parametrize("colours", ["light", "dark"])
@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_chart_is_drawn_from_its_data_and_has_a_takeaway(visit, screen, colours):
    page = visit(**screen, color_scheme=colours)
    rate_five(page)
    sign_in(page)
    for path, count in CHARTS.items():
        assert page.goto(path).ok
        expect(page.locator(".plot:has(.cartesianlayer)")).to_have_count(count)
        expect(page.locator("figcaption p").filter(has_text=".")).to_have_count(count)
        assert_usable(page)
        for chart in page.locator(".plot").evaluate_all(COUNT_MARKS):
            assert chart["drawn"] == chart["sent"], path
            assert any(chart["drawn"].values())
        ink = page.evaluate("getComputedStyle(document.body).color")
        for tick in page.locator(".xtick:first-child text").all():
            expect(tick).to_have_css("fill", ink)


def width_in_view(page):
    left, right = page.locator(".plot").evaluate("plot => plot.layout.xaxis.range")
    return right - left


def press_the_middle(page, press):
    page.locator(".plot").scroll_into_view_if_needed()
    found = page.locator(".cartesianlayer .point").last.bounding_box()
    press(found["x"] + found["width"] / 2, found["y"] + found["height"] / 2)


def test_the_map_zooms_finds_and_opens_a_film(visit):
    page = visit()
    page.get_by_role("link", name="Explore").click()
    page.get_by_role("button", name="Whole map").click()
    whole = width_in_view(page)
    page.get_by_role("button", name="Zoom in").click()
    assert width_in_view(page) == pytest.approx(whole / 2)
    left = page.locator(".plot").evaluate("plot => plot.layout.xaxis.range[0]")
    page.locator(".plot").press("ArrowRight")
    assert page.locator(".plot").evaluate("plot => plot.layout.xaxis.range[0]") > left

    page.get_by_role("searchbox", name="Find on the map").fill("reel25x")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".annotation-text").first).to_have_text("Reel25x")
    assert width_in_view(page) < whole / 4
    page.get_by_text("List what is in view").click()
    expect(page.locator(".in-view li").first).to_have_text("Reel25x (1970): found")
    press_the_middle(page, lambda x, y: page.mouse.click(x, y, delay=100))
    expect(page.get_by_role("heading", level=1)).to_have_text("Reel25x")


def test_a_tap_names_a_film_and_its_title_stays_text(visit):
    page = visit(**PHONE)
    page.goto("/explore?film=41#map")
    expect(page.locator(".annotation-text").first).to_contain_text("<b>Bold</b>")
    press_the_middle(page, page.touchscreen.tap)
    expect(page.get_by_role("link", name=f"Open {MARKUP}")).to_be_in_viewport()
    assert page.locator(".plot a").count() == 0


def test_the_pointer_names_and_opens_a_marked_film_and_not_one_under_it(visit):
    page = visit(viewport=PHONE["viewport"])
    page.goto("/explore?film=41#map")
    expect(page.locator(".annotation-text").first).to_be_visible()
    # A neighbour's dot, moved to just beside the middle of the mark.
    page.locator(".plot").evaluate("""plot => {
      const [found, at] = [plot.data.at(-1), plot.data[0].customdata.findIndex((id) => id !== 41)];
      [plot.data[0].x[at], plot.data[0].y[at]] = [found.x[0] + 0.004, found.y[0]];
      return Plotly.redraw(plot);
    }""")
    press_the_middle(page, lambda x, y: page.mouse.move(x + 5, y))
    expect(page.locator(".hovertext")).to_contain_text("<b>Bold</b>")
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)


def test_back_returns_to_the_same_view_of_the_map(visit):
    page = visit()
    page.goto("/explore")
    page.get_by_role("button", name="Whole map").click()
    whole = width_in_view(page)
    page.get_by_role("button", name="Zoom in").click()
    page.goto("/films/1")
    page.go_back()
    expect(page.get_by_role("button", name="Zoom in")).to_be_visible()
    assert width_in_view(page) == pytest.approx(whole / 2)

    page.goto("/films/1")
    page.goto("/explore")
    expect(page.get_by_role("button", name="Zoom in")).to_be_visible()
    assert width_in_view(page) == pytest.approx(whole, rel=0.1)


def test_the_rating_page_fits_the_narrowest_phone(visit):
    page = visit(**PHONE | {"viewport": {"width": 320, "height": 640}})
    assert_usable(page)
    rate_five(page)
    page.goto("/")
    expect(page.get_by_role("link", name="See my picks")).to_be_visible()
    assert_usable(page)


def test_two_fingers_zoom_the_map(visit):
    page = visit(**PHONE)
    page.goto("/explore#map")
    expect(page.get_by_role("button", name="Zoom in")).to_be_in_viewport()
    whole, box = width_in_view(page), page.locator(".plot").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 3
    screen = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90)):
        fingers = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    wait_for(lambda: width_in_view(page) == pytest.approx(whole / 3, rel=0.05), seconds=10)

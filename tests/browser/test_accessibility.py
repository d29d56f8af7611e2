"""Labels, roles and contrast, by axe-core's rules, in both themes."""

import math

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mapperlab.components.ids import Tab

# Dash makes each option of an open dropdown a label around a radio button.
DASH_OPTION_FAULTS = {"aria-allowed-role", "nested-interactive"}


def violations(dashboard):
    found = Axe().run(dashboard.page).response["violations"]
    return [(rule["id"], node["html"][:160]) for rule in found for node in rule["nodes"]]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_part_of_the_page_passes_axe(visit, server, theme):
    dashboard = visit(f"{server.url}?data=flares&min_samples=9", color_scheme=theme)
    page = dashboard.click_node(0).page
    page.eval_on_selector_all(".fold", "folds => folds.forEach(fold => fold.open = true)")
    found = {"first screen": violations(dashboard)}
    for tab in Tab:
        dashboard.show_tab(tab.slug)
        if tab in (Tab.VIEWS, Tab.FEATURES, Tab.STABILITY):
            page.wait_for_selector(f"#{tab.slug}-status[data-state=done]", state="attached")
        found[tab.value] = violations(dashboard.settle())
    page.click("#lens-input")
    found["dropdown"] = [
        (rule, html)
        for rule, html in violations(dashboard.settle())
        if not (rule in DASH_OPTION_FAULTS and "dash-dropdown-option" in html)
    ]
    page.keyboard.press("Escape")
    dashboard.settle()
    for opener in ("#example summary", "#export summary", "#share"):
        page.click(opener)
        found[opener] = violations(dashboard.settle())
        page.keyboard.press("Escape")
    found["message"] = violations(dashboard.type("overlap", 500))
    assert {state: faults for state, faults in found.items() if faults} == {}


def test_a_menu_is_named_by_its_label_and_then_by_what_it_shows(visit, server):
    dashboard = visit(f"{server.url}?data=flares&min_samples=9")
    page = dashboard.page
    page.eval_on_selector_all(".fold", "folds => folds.forEach(fold => fold.open = true)")
    for name in ("Lens x", "Columns x, y, z 3 selected", "Transform None"):
        menu = page.get_by_role("button", name=name, exact=True)
        expect(menu).to_have_attribute("tabindex", "0")
    expect(page.locator(".dash-dropdown:not([tabindex='0'])")).to_have_count(0)
    dashboard.show_tab("selection")
    expect(page.locator("#range-column")).to_have_accessible_name("Select a range Column")


def test_sliders_and_menus_that_load_after_the_graph_are_named_and_reachable(dashboard):
    page, held = dashboard.page, []
    page.route("**/async-{slider,dropdown}*", lambda route: held.append(route))
    page.reload(wait_until="commit")
    page.wait_for_selector("#radius-marks i", state="attached")
    assert len(held) == 2
    for route in held:
        route.continue_()
    thumb = page.get_by_role("slider", name="Cluster radius")
    expect(thumb).to_have_attribute("aria-valuetext", "1")
    expect(page.locator("#lens-input")).to_have_attribute("tabindex", "0")


def test_the_cloud_menus_and_lists_work_by_keyboard(dashboard):
    page = dashboard.wait_for_cloud().page

    def eye():
        camera = dashboard.wait_for_cloud().page.evaluate("mapperlab.snapshot().camera")
        x, y, z = (camera["eye"][axis] - camera["center"][axis] for axis in "xyz")
        return math.degrees(math.atan2(y, x)), math.hypot(x, y, z)

    bearing, distance = eye()
    for key in ("ArrowLeft", "+"):
        page.get_by_role("application", name="The cloud").press(key)
    assert eye() == pytest.approx((bearing + 10, distance * 0.8), abs=0.01)

    page.press("#lens-input", "Enter")
    expect(page.locator(".dash-dropdown-content input:focus")).to_have_count(1)
    page.keyboard.type("eccen", delay=50)
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    assert dashboard.settle().query["lens"] == ["eccentricity"]

    page.focus("#example summary")
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert dashboard.settle().query["data"] == ["circle"]
    expect(page.locator("#example summary")).to_be_focused()

"""Labels, roles and contrast, by axe-core's rules, in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from mapperlab.components.ids import Tab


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
        dashboard.show_tab(tab.slug).page.wait_for_timeout(500)
        found[tab.value] = violations(dashboard.settle())
    # Not the list of an open dropdown: Dash nests a radio button in each option, which axe faults.
    for opener in ("#example summary", "#export summary", "#share"):
        page.click(opener)
        found[opener] = violations(dashboard.settle())
        page.keyboard.press("Escape")
    found["message"] = violations(dashboard.type("overlap", 500))
    assert {state: faults for state, faults in found.items() if faults} == {}

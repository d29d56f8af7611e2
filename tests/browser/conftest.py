from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support.dashboard import CHROMIUM, CHROMIUM_NAMES, PATIENCE_MS, PatientDashboard, launch
from support.servers import serving

SCREENSHOTS = Path(__file__).parents[2] / "test-results"
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        pytest.skip(f"Browser tests need one of {', '.join(CHROMIUM_NAMES)} on the PATH")
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Opens a URL in a browser context of its own. A test fails on any error in the console."""
    opened = []

    def open_page(url, **options):
        opened.append(PatientDashboard(browser, **options))
        return opened[-1].open(url)

    yield open_page
    for number, dashboard in enumerate(opened):
        dashboard.page.screenshot(path=SCREENSHOTS / f"{request.node.name}-{number}.png")
        dashboard.page.context.close()
    assert [error for dashboard in opened for error in dashboard.errors] == []


@pytest.fixture
def dashboard(visit, server):
    return visit(server.url)

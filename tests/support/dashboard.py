"""Drives the page as a person would."""

import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from support import waiting

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
CHROMIUM = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
CY = "document.getElementById('graph')._cyreg.cy"
PATIENCE_MS = 60_000


def launch(browser_type, *flags):
    return browser_type.launch(executable_path=CHROMIUM, args=[*_FLAGS, *flags])


def link_of(dashboard):
    dashboard.page.click("#share")
    dashboard.until("document.querySelector('#share-link input').value")
    return dashboard.page.input_value("#share-link input")


class Dashboard:
    def __init__(self, browser, width=1440, height=900, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.page.add_init_script("addEventListener('error', () => window.crashed = true)")
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._hear)

    def _hear(self, message):
        # The browser logs each refused request itself; the tests that expect one check the page.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.errors.append(message.text)

    def open(self, url):
        self.page.goto(url)
        return self.settle()

    def until(self, expression):
        # As a function, because the content policy forbids evaluating a string.
        self.page.wait_for_function(f"() => window.crashed || ({expression})", polling=20)
        assert not self.page.evaluate("window.crashed"), self.errors

    def settle(self):
        """Wait until every request is answered and drawn."""
        self.until("window.mapperlab?.view || document.querySelector('#message p')")
        self._pause(60)
        self.until("mapperlab.idle() && !document.body.classList.contains('busy')")
        self.until(
            "!mapperlab.view || document.getElementById('summary').innerText"
            " === mapperlab.view.props.summary.children"
            " && document.getElementById('graph')?._cyreg?.cy.nodes().length"
            " === mapperlab.view.graph.sizes.length"
        )
        return self

    def wait_for_cloud(self):
        self.until("mapperlab.cloud.camera()?.some(Boolean)")
        self._pause(200)
        return self

    def _pause(self, milliseconds):
        pause = "ms => new Promise(done => requestAnimationFrame(() => setTimeout(done, ms)))"
        self.page.evaluate(pause, milliseconds)

    def text(self, element_id):
        return self.page.inner_text(f"#{element_id}")

    @property
    def summary(self):
        return self.text("summary")

    @property
    def query(self):
        return parse_qs(urlsplit(self.page.url).query)

    @property
    def selected_count(self):
        return self.page.evaluate("mapperlab.selection.count")

    def nodes(self, expression="node.data()"):
        return self.page.evaluate(f"{CY}.nodes().map(node => ({expression}))")

    def upload(self, path, button="upload"):
        with self.page.expect_file_chooser() as chooser:
            self.page.click(f"#{button}")
        with self.page.expect_response(lambda response: "/upload" in response.url) as answer:
            chooser.value.set_files(path)
        answer.value.finished()
        return self.settle()

    def unfold(self, control):
        opening = "field => field.closest('details')?.toggleAttribute('open', true)"
        self.page.eval_on_selector(f"#{control}", opening)

    def type(self, control, text):
        self.unfold(control)
        self.page.fill(f"#{control} input", str(text))
        self.page.press(f"#{control} input", "Enter")
        return self.settle()

    def choose(self, control, label):
        self.unfold(control)
        if control == "method":
            self.page.locator("#method").get_by_role("button", name=label).click()
        else:
            self.page.click(f"#{control}-input")
            option = self.option(label)
            self.settle().page.wait_for_selector("[role=option]")
            if not option.count():  # Only the options in sight are in the page.
                self.page.fill(".dash-dropdown-search", label)
            option.click()
        return self.settle()

    def option(self, label):
        """In an open dropdown, and not in a plain select that lists the same column."""
        named = self.page.get_by_role("option", name=label, exact=True)
        return named.and_(self.page.locator("[role=option]"))

    def drag(self, slider, share, release=True):
        """Drag a slider's thumb to a share of its track."""
        self.page.hover(f"#{slider} [role=slider]")
        track = self.page.locator(f"#{slider} .dash-slider-track").bounding_box()
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], track["y"], steps=8)
        if release:
            self.page.mouse.up()
        return self.settle()

    def node_place(self, node):
        box = self.page.locator("#graph").bounding_box()
        at = self.page.evaluate(f"{CY}.$id('{node}').renderedPosition()")
        return box["x"] + at["x"], box["y"] + at["y"]

    def click_node(self, node, shift=False):
        if shift:
            self.page.keyboard.down("Shift")
        self.page.mouse.click(*self.node_place(node))
        self.page.keyboard.up("Shift")
        return self.settle()

    def shift_drag(self, element_id, corners):
        """Drag through corners given as shares of an element's width and height."""
        box = self.page.locator(f"#{element_id}").bounding_box()
        first, *rest = [
            (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners
        ]
        self.page.mouse.move(*first)
        self.page.keyboard.down("Shift")
        self.page.mouse.down()
        for corner in rest:
            self.page.mouse.move(*corner, steps=3)
        self.page.mouse.up()
        self.page.keyboard.up("Shift")
        return self.settle()

    def show_tab(self, slug):
        self.page.click(f"#{slug}-tab")
        return self.settle()


class PatientDashboard(Dashboard):
    """For tests: also waits for panels, timers and the camera, which a benchmark must not time."""

    def __init__(self, browser, **options):
        super().__init__(browser, **options)
        self.page.add_init_script(path=Path(__file__).with_name("rest.js"))

    def _pause(self, milliseconds):
        waiting.until(lambda: self.page.evaluate("window.crashed || isAtRest()"))

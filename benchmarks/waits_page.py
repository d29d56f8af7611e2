"""What a person waits for on the page, timed in Chromium."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from threading import Thread
from typing import Any

from dash import Dash, Input, Output, html
from werkzeug.serving import make_server

from support.dashboard import CY, Dashboard
from support.research import export

Times = dict[str, float]
_STOPWATCH = Path(__file__).with_name("stopwatch.js")
_EXPORTS = {
    "SVG": "Figure, SVG",
    "PNG": "Figure, PNG",
    "HTML": "Interactive page",
    "JSON": "Graph, JSON",
    "CSV": "All rows",
}
_PANELS = {
    "explanation": ("selection", "#explanation tbody tr"),
    "rows table": ("rows", "#rows-panel .ag-cell[col-id=place]:not(:empty)"),
    "stability map": ("stability", "#stability-status[data-state=done]"),
    "confidence": ("features", "#features-status[data-state=done]"),
}
_LASSO = [(0.05, 0.05), (0.5, 0.05), (0.5, 0.95), (0.05, 0.95)]
_REPEATS = 5
_GESTURE_STEPS = 40


def open_page(browser: Any, url: str) -> Dashboard:
    dashboard = Dashboard(browser)
    dashboard.page.add_init_script(path=_STOPWATCH)
    return dashboard.open(url).wait_for_cloud()


def empty_round_trip(browser: Any) -> float:
    """A click that a callback of a two-element Dash app answers, timed as ours are."""
    app = Dash(__name__)
    app.layout = html.Div([html.Button("go", id="go"), html.P(id="out")])
    app.callback(Output("out", "children"), Input("go", "n_clicks"))(str)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, app.server)
    Thread(target=server.serve_forever, daemon=True).start()
    page = browser.new_page()
    page.add_init_script(path=_STOPWATCH)
    page.goto(f"http://127.0.0.1:{server.port}/")
    page.wait_for_selector("#out:text('None')")
    page.evaluate("""() => {
        stopwatch.listening = true;
        const changes = {subtree: true, childList: true, characterData: true};
        new MutationObserver(() => stopwatch.stop("answer")).observe(out, changes);
    }""")
    laps = []
    for _ in range(21):
        page.evaluate("stopwatch.arm('answer')")
        page.click("#go")
        laps.append(page.evaluate("stopwatch.lap"))
    page.close()
    server.shutdown()
    return float(median(laps))


def to_paint(dashboard: Dashboard, event: str, action: Callable[[], object]) -> float:
    """Each action starts on a page at rest."""
    dashboard.page.wait_for_timeout(350)
    dashboard.settle().page.evaluate(f"stopwatch.arm('{event}')")
    action()
    if refusal := dashboard.settle().text("message"):
        raise RuntimeError(refusal)
    dashboard.until("!stopwatch.waiting")
    return float(dashboard.page.evaluate("stopwatch.lap"))


def slider_step(dashboard: Dashboard, slider: str, key: str) -> float:
    dashboard.page.focus(f"#{slider} [role=slider]")
    press = partial(dashboard.page.keyboard.press, key)
    return median(to_paint(dashboard, "view", press) for _ in range(_REPEATS))


@contextmanager
def _clock(times: Times, name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    times[name] = time.perf_counter() - start


def time_first_graph(dashboard: Dashboard, path: Path) -> Times:
    """From the click on Upload, and then each slider of that graph, beside the test of noise."""
    times = {"upload to first graph": to_paint(dashboard, "view", lambda: dashboard.upload(path))}
    dashboard.wait_for_cloud()
    for slider in ("intervals", "overlap", "radius"):
        times[f"{slider} slider"] = slider_step(dashboard, slider, "ArrowLeft")
    return times


def time_page(dashboard: Dashboard, path: Path, radius: float) -> Times:
    """Sliders are timed at `radius`, where the peer is too. The rest runs at the defaults."""
    page, times = dashboard.page, Times()
    with _clock(times, "upload to first graph"):
        dashboard.upload(path)
    home = dashboard.wait_for_cloud().page.url

    def choose(control: str, label: str) -> float:
        seconds = to_paint(dashboard, "view", lambda: dashboard.choose(control, label))
        dashboard.wait_for_cloud()
        return seconds

    def go_home() -> None:
        page.evaluate("address => mapperlab.open(address)", home.partition("?")[2])
        dashboard.settle().wait_for_cloud()

    times["radius slider, from the defaults"] = slider_step(dashboard, "radius", "ArrowRight")
    dashboard.type("intervals", 13).type("overlap", 30).type("min-samples", 5).type(
        "radius", radius
    )
    for slider in ("intervals", "overlap", "radius"):
        times[f"{slider} slider"] = slider_step(dashboard, slider, "ArrowRight")
    times["a cached setting"] = slider_step(dashboard, "radius", "ArrowLeft")
    dashboard.show_tab("stability")
    # Each step starts the map anew, so on a large table the next one meets it at work.
    times["overlap slider, beside the map"] = slider_step(dashboard, "overlap", "ArrowRight")
    dashboard.show_tab("stability")
    go_home()

    largest = page.evaluate(f"+{CY}.nodes().max(node => node.data('diameter')).ele.id()")
    for name, action in {
        "lasso to nodes": lambda: dashboard.shift_drag("cloud", _LASSO),
        "node to points": lambda: dashboard.click_node(largest),
    }.items():
        times[name] = median(to_paint(dashboard, "highlight", action) for _ in range(3))
    for name, (tab, finished) in _PANELS.items():
        with _clock(times, name):
            page.click(f"#{tab}-tab")
            dashboard.until(f"document.querySelector('{finished}')")
    dashboard.show_tab("features")
    with _clock(times, "share"):
        page.click("#share")
        dashboard.until("document.querySelector('#share-link input').value")
    page.keyboard.press("Escape")
    for name, label in _EXPORTS.items():
        with _clock(times, f"export {name}"):
            export(dashboard, label, path.parent)

    times["colour"] = choose("color", "m2")
    for lens in ("PCA 2", "Eccentricity", "Density"):
        times[f"lens {lens}"] = choose("lens", lens)
    go_home()
    times["metric Manhattan"] = choose("metric", "Manhattan")
    go_home()
    for method in ("Rips", "Reeb", "Ball"):
        times[f"method {method}"] = choose("method", method)
    times["ball radius slider"] = slider_step(dashboard, "ball-radius", "ArrowRight")
    return times


def time_large_graph(dashboard: Dashboard, nodes: int = 2000) -> Times:
    """A Ball Mapper graph of the table on show, and how it then responds."""
    page = dashboard.page
    change = {"method": "ball", "ball_radius": 0.11, "landmarks": nodes}
    page.evaluate("change => mapperlab.change(change)", change | {"landmarks": 50})
    laps = []
    for count in (nodes + 2, nodes + 1, nodes):
        dashboard.type("landmarks", 50)
        laps.append(to_paint(dashboard, "view", partial(dashboard.type, "landmarks", count)))
    size = " and ".join(dashboard.summary.split(" · ")[:2])
    times = {f"a graph of {size} appears": median(laps)}
    times["one of its nodes to points"] = median(
        to_paint(dashboard, "highlight", partial(dashboard.click_node, node)) for node in range(3)
    )
    box = page.locator("#graph").bounding_box()
    x, y = box["x"] + 3, box["y"] + 3

    def pan() -> None:
        page.mouse.down()
        page.mouse.move(x + 120, y + 120, steps=_GESTURE_STEPS)
        page.mouse.up()

    def zoom() -> None:
        for _ in range(_GESTURE_STEPS):
            page.mouse.wheel(0, -20)

    page.mouse.move(x, y)
    for name, gesture in {"panned": pan, "zoomed": zoom}.items():
        page.wait_for_timeout(1000)
        page.evaluate("stopwatch.countFrames()")
        gesture()
        times[f"its mean frame while {name}"] = page.evaluate("stopwatch.meanFrame()")
    return times

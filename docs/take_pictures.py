"""Takes the README's picture, and those of studies/cohort.md by doing what it says in Chromium.

PYTHONPATH=tests python docs/take_pictures.py FOLDER_WITH_THE_NKI_FILE
"""

import io
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from support import research
from support.dashboard import Dashboard, launch
from support.servers import serving

PICTURES = Path(__file__).parent / "pictures"


def save(png: bytes, name: str, width: int = 1150) -> None:
    """A palette makes the file a third of the size."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((width, width))
    PICTURES.mkdir(exist_ok=True)
    small = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.save(PICTURES / f"{name}.png", optimize=True)


def wait_for_verdict(dashboard: Dashboard) -> None:
    dashboard.page.get_by_text(re.compile(r"beats? noise\.")).first.wait_for()


def photograph(dashboard: Dashboard, selector: str, name: str) -> None:
    wait_for_verdict(dashboard)
    dashboard.page.mouse.move(0, 0)
    dashboard.settle().wait_for_cloud()
    save(dashboard.page.locator(selector).screenshot(), f"walkthrough-{name}")


def first_screen(dashboard: Dashboard) -> None:
    dashboard.page.click("#example summary")
    dashboard.page.click("#example b:text-is('Handwritten digits')")
    dashboard.settle()
    wait_for_verdict(dashboard)
    dashboard.settle().wait_for_cloud()
    save(dashboard.page.screenshot(), "dashboard", width=1440)


def walk(dashboard: Dashboard, papers: Path, downloads: Path) -> None:
    research.open_breast_cancer(dashboard)
    research.press(research.name_the_groups(dashboard, papers), "Clear")
    research.compare(dashboard, "ER-low survivors", "ER-high survivors")
    photograph(dashboard, "main", "select")
    photograph(dashboard, "#drawer", "compare")
    figure = research.export(dashboard, "Figure, PNG", downloads)
    save(figure.read_bytes(), "walkthrough-figure", width=800)
    research.press(research.group_by_esr1_alone(dashboard), "Survival")
    dashboard.page.wait_for_selector(".survival img")
    curves = research.export(dashboard, "Survival curves, PNG", downloads)
    save(curves.read_bytes(), "walkthrough-survival", width=560)


def main(papers: Path) -> None:
    with (
        TemporaryDirectory() as folder,
        serving(folder, studies_dir=papers, noise_test=True) as server,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright.chromium)
        first_screen(Dashboard(browser, height=860).open(server.url))
        walk(Dashboard(browser, height=960).open(server.url), papers, Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

"""Steps in the Selection panel, and the breast-cancer study of docs/studies/cohort.md."""

from urllib.parse import urlencode

import numpy as np

import mapperlab as ml
from mapperlab.api.tables import case_study
from mapperlab.core.data.examples.studies import STUDIES


def open_table(dashboard, folder, frame, **settings):
    """Upload a data frame, and open it with these settings."""
    frame.to_csv(folder / "table.csv", index=False)
    dashboard.upload(folder / "table.csv")
    address = urlencode({"data": dashboard.query["data"], **settings}, doseq=True)
    return dashboard.open(f"{dashboard.page.url.partition('?')[0]}?{address}")


def press(dashboard, label):
    dashboard.page.get_by_role("button", name=label, exact=True).click()
    return dashboard.settle()


def enter(dashboard, element_id, text):
    dashboard.page.fill(f"#{element_id}", text)
    dashboard.page.press(f"#{element_id}", "Enter")
    return dashboard.settle()


def compare(dashboard, first, second):
    dashboard.page.get_by_label("The first group").select_option(label=first)
    dashboard.page.get_by_label("The second group").select_option(label=second)
    return dashboard.settle()


def groups(dashboard):
    """Each listed group's name, with its number of rows."""
    read = "names => names.map(name => [name.value, name.nextSibling.innerText])"
    listed = dashboard.page.eval_on_selector_all("#groups input", read)
    return {name: int(rows.split()[0]) for name, rows in listed}


def line_of(dashboard, column):
    """The line of the explanation that is about a column."""
    named = dashboard.page.get_by_role("button", name=column, exact=True)
    return dashboard.page.locator("#explanation tr").filter(has=named)


def export(dashboard, label, folder):
    dashboard.page.click("#export summary")
    with dashboard.page.expect_download() as download:
        dashboard.page.get_by_role("button", name=label).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def open_breast_cancer(dashboard):
    dashboard.page.click("#example summary")
    dashboard.page.get_by_role("button", name=STUDIES["nki_y"].title).click()
    dashboard.until("mapperlab.view.address.includes('data=nki_y')")
    return dashboard.settle().show_tab("selection")


def name_the_groups(dashboard, papers):
    """The two arms of the survivors' Y, and the dark end of the chain of those who died."""
    table = case_study("nki_y", papers)
    graph = ml.mapper(table, **STUDIES["nki_y"].defaults)
    tips = np.flatnonzero(np.bincount(graph.edges.ravel()) == 1)
    esr1, died = (
        np.array([table.column_values(name)[graph.nodes[tip]].mean() for tip in tips])
        for name in ("esr1", "eventdeath")
    )
    for name, score in (("ER-low survivors", -esr1), ("ER-high survivors", esr1)):
        press(dashboard.click_node(tips[np.argmax(score - 9 * died)]), "Flare")
        enter(dashboard, "group-name", name)
    dashboard.click_node(tips[np.argmax(9 * died - esr1)])
    return enter(dashboard, "group-name", "ER-low deaths")


def select_range(dashboard, column, end, value):
    """`end` is low or high."""
    dashboard.page.click("#range-column")
    dashboard.page.fill(".dash-dropdown-search", column)
    dashboard.settle().option(column).click()
    return enter(dashboard, f"range-{end}", str(value))


def group_by_esr1_alone(dashboard):
    """Without the outcome as a lens, so that survival is a fair test."""
    dashboard.unfold("lens-2")
    dashboard.page.click("#lens-2 .dash-dropdown-clear")
    enter(select_range(dashboard.settle(), "esr1", "high", -0.5), "group-name", "ER low")
    return compare(dashboard, "ER low", "the rest")

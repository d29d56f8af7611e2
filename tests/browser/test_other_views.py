"""The Other views tab, on the real page."""

import mapperlab as ml

CARDS = "#views-list button"
PICTURES = "canvases => canvases.map(canvas => canvas.toDataURL())"


def finished(dashboard):
    dashboard.until("document.querySelector('#views-status[data-state=done]')")
    return dashboard.settle().page.locator(CARDS)


def titles(dashboard, selector=CARDS):
    return dashboard.page.locator(f"{selector} strong").all_text_contents()


def marked(dashboard):
    return titles(dashboard, f"{CARDS}[aria-current=true]")


def jobs_heard_of(dashboard):
    """A set that gains the id of each job that the tab follows."""
    ids = set()

    def hear(request):
        if request.url.endswith("/channels/views"):
            ids.add(request.response().json().get("watched"))

    dashboard.page.on("requestfinished", hear)
    return ids


def test_a_click_adopts_each_view_over_the_examples_own_settings(visit, server):
    dashboard = visit(f"{server.url}?data=digits&merge=true")
    views = ml.suggest(ml.example("digits"))
    jobs = jobs_heard_of(dashboard)
    selected, columns = dashboard.click_node(0).selected_count, dashboard.query["columns"]
    assert not jobs
    cards = finished(dashboard.show_tab("views"))
    assert titles(dashboard) == [view.title for view in views]
    assert marked(dashboard) == []
    for number, view in enumerate(views):
        assert view.about in cards.nth(number).inner_text()
        cards.nth(number).click()
        assert dashboard.settle().summary == view.pipeline.summary
        assert marked(dashboard) == [view.title]
        assert dashboard.selected_count == selected > 0
        assert (dashboard.query["color"], dashboard.query["columns"]) == (["digit"], columns)
    assert "Correlation" in titles(dashboard)
    assert len(jobs) == 1


def test_only_a_change_of_the_distance_computes_the_views_again(visit, server):
    dashboard = visit(f"{server.url}?data=flares")
    jobs = jobs_heard_of(dashboard)
    finished(dashboard.show_tab("views")).first.focus()
    dashboard.page.keyboard.press("Tab")
    dashboard.page.keyboard.press("Enter")
    assert marked(dashboard.settle()) == ["Patches"]
    canvases = dashboard.page.locator(f"{CARDS} canvas")
    before = canvases.evaluate_all(PICTURES)
    assert len(set(before)) == len(before) > 3

    assert marked(dashboard.type("intervals", 20)) == []
    assert canvases.evaluate_all(PICTURES) == before
    dashboard.choose("color", "x")
    assert not set(canvases.evaluate_all(PICTURES)) & set(before)
    assert len(jobs) == 1

    finished(dashboard.choose("metric", "Manhattan")).first.click()
    expected = ml.mapper(ml.example("flares"), scale="none", metric="manhattan")
    assert dashboard.settle().summary == expected.pipeline.summary
    assert len(jobs) == 2


def test_a_colour_that_followed_the_lens_stays(visit, server):
    dashboard = visit(f"{server.url}?data=torus&color=")
    finished(dashboard.show_tab("views")).filter(has_text="Density").click()
    assert (dashboard.settle().query["lens"], dashboard.query["color"]) == (["density"], ["x"])


def test_no_setting_of_an_adopted_view_is_called_outdated(visit, server):
    dashboard = visit(f"{server.url}?data=flares&radius=&overlap=")
    assert dashboard.text("overlap-reason")
    finished(dashboard.show_tab("views")).filter(has_text="Density").click()
    assert dashboard.settle().query["overlap"] == ["0.49"]
    assert not dashboard.text("overlap-reason")

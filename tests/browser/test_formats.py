def test_single_cells_open_on_their_types_and_offer_their_layers(dashboard, shared_data):
    dashboard.upload(shared_data / "studies/pbmc68k.h5ad")
    assert "700 of 700 rows" in dashboard.summary
    assert "CD14+ Monocyte" in dashboard.page.inner_text("body")
    dashboard.show_tab("columns")
    dashboard.page.select_option("#reading-layer", "X_pca")
    dashboard.page.get_by_text("700 rows, 59 columns").wait_for()
    assert dashboard.settle().page.evaluate("location.search").count("layer=X_pca") == 1
    assert "700 of 700 rows" in dashboard.summary


def test_an_uploaded_mesh_gives_its_reeb_graph(dashboard, shared_data):
    dashboard.upload(shared_data / "formats/human.off").choose("method", "Reeb")
    assert "0 loops" in dashboard.summary
    # Head and limbs, with their twigs.
    assert dashboard.nodes("node.degree()").count(1) == 17

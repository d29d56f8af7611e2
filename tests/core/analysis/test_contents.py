"""Which columns name the rows or form an image, and what an exported page says of them."""

import base64
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse
from scipy.ndimage import gaussian_filter
from sklearn.datasets import load_digits

import mapperlab as ml
from mapperlab.core.analysis.contents.embeddings import embedding_coordinates
from mapperlab.core.analysis.contents.images import find_images
from mapperlab.core.analysis.contents.texts import naming_columns, some_captions
from mapperlab.core.base.errors import SettingError
from support.tables import noise

DIGITS = load_digits()
ROWS = np.arange(20, dtype=np.int32)


def table_of(data):
    return ml.pipeline(data).table


def blurred(*sides):
    return gaussian_filter(np.random.default_rng(0).normal(size=(60, *sides)), (0, 2, 2, 2))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_digits_are_images_and_rows_have_a_mean(form):
    table = table_of(form(DIGITS.data))
    images = find_images(table)
    assert images.of_rows(table, ROWS)[..., 0] == pytest.approx(DIGITS.images[:20] / 16)
    assert images.mean(table, ROWS)[..., 0] == pytest.approx(DIGITS.images[:20].mean(axis=0) / 16)


@pytest.mark.parametrize("place", [0, 64])
def test_a_class_without_a_name_is_no_pixel(tmp_path, place):
    np.savetxt(tmp_path / "digits.csv", np.insert(DIGITS.data, place, DIGITS.target, 1), "%d", ",")
    grid = find_images(ml.read_table(tmp_path / "digits.csv")).grid
    assert grid.ravel().tolist() == [at for at in range(65) if at != place]


@pytest.mark.parametrize(
    ("sides", "order"),
    [((16, 12, 1), (1, 2, 3)), ((12, 12, 3), (1, 2, 3)), ((12, 12, 3), (3, 1, 2))],
)
def test_oblong_and_colour_images(sides, order):
    pictures = blurred(*sides)
    values = pictures.transpose(0, *order).reshape(60, -1)
    assert (values[:, find_images(table_of(values)).grid] == pictures).all()


def test_other_tables_with_a_square_number_of_columns_are_no_images():
    phases = noise(100, 1)
    others = {
        "noise": noise(100, 144),
        "genes": noise(100, 3) @ noise(3, 144, 1) + noise(100, 144, 2),
        "spectra": gaussian_filter(noise(100, 144), (0, 8)),
        "months of twelve years": np.sin(np.arange(144) * np.pi / 6 + phases) + noise(100, 144) / 9,
        "constant": np.ones((100, 144)),
    }
    assert [name for name, values in others.items() if find_images(table_of(values))] == []


def test_real_tables(shared_data):
    for name, side, coordinates in [
        ("formats/lucky_cat.csv.gz", 128, 0),
        ("labelled/faces.npz", 32, 0),
        ("labelled/satimage.npz", None, 0),
        ("labelled/mnist.npz", None, 0),
        ("studies/news.parquet", None, 384),
        ("formats/test_glove.txt", None, 50),
        ("formats/lee_fasttext.vec", None, 10),
    ]:
        path = shared_data / name
        table = table_of(np.load(path)["points"] if path.suffix == ".npz" else path)
        images = find_images(table)
        assert (images and len(images.grid), embedding_coordinates(table).sum()) == (
            side,
            coordinates,
        ), name


def test_the_setting_gives_or_refuses_a_shape():
    table = table_of(DIGITS.data)

    def grid(image):
        images = find_images(table, ml.Settings.parse({"image": image}).image)
        return images and images.grid[..., 0].tolist()

    assert grid("none") is grid(False) is None
    assert grid((4, 16)) == grid("4 × 16") == np.arange(64).reshape(4, 16).tolist()
    assert grid("8x8 transposed") == np.arange(64).reshape(8, 8).T.tolist()
    with pytest.raises(SettingError, match="takes 81 columns, but the table has 64"):
        grid("9x9")
    with pytest.raises(SettingError, match="image must be a height and width"):
        grid("0x8")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["id"], "7"),
        (["id", "body"], "Some long story 0"),
        (["url", "body", "title"], "Headline 0"),
        (["sample_id", "title"], "s0 · Headline 0"),
    ],
)
def test_a_row_goes_by_its_name_or_title(names, expected):
    cells = {
        "id": ROWS + 7,
        "sample_id": [f"s{n}" for n in ROWS],
        "url": [f"site/{n}" for n in ROWS],
        "body": [f"Some long\nstory {n}" for n in ROWS],
        "title": [f"Headline {n}" for n in ROWS],
    }
    table = table_of({"x": noise(20, 1)[:, 0], **{name: cells[name] for name in names}})
    assert some_captions(table, naming_columns(table), ROWS[:1]) == [expected]
    assert some_captions(table, naming_columns(table), ROWS)[5:] == ["and 15 more"]


def test_only_the_page_with_contents_holds_names_and_images():
    frame = pd.DataFrame(DIGITS.data[:100]).assign(name=[f"</script>Ann {n}" for n in range(100)])
    graph = ml.mapper(frame, "pca1", intervals=2, overlap=0.2, radius=100, scale="none")
    plain, page = (ml.export(graph, end).decode() for end in ("html", "html-with-contents"))
    assert not re.search("Ann|base64", plain)
    assert "holds the name of a few of its rows, and its mean image" in page
    node = json.loads(re.search('json">(.*?)</script>', page, re.DOTALL)[1])["nodes"][0]
    rows = graph.nodes[0]
    assert set(node["names"][:5]) < set(frame.name[rows])
    assert node["names"][5:] == [f"and {len(rows) - 5} more"]
    image = Image.open(io.BytesIO(base64.b64decode(node["image"].partition(",")[2])))
    assert np.asarray(image) == pytest.approx(DIGITS.images[rows].mean(axis=0) * 255 / 16, abs=0.51)

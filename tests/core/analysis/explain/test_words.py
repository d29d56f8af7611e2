"""Distinctive words, and the embeddings that they stand in for."""

import io

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from scipy import optimize, stats
from sklearn.feature_extraction.text import CountVectorizer

import mapperlab as ml
from mapperlab.cli import main
from mapperlab.core.analysis.explain import words
from mapperlab.core.analysis.naming import suggested_name
from mapperlab.core.output.export.explanation import explanations_csv
from support.tables import noise

FIRST = np.arange(200) < 60
GIVEN = {"lens": "x", "columns": "x", "intervals": 2, "overlap": 0.1, "radius": 5}


def random_texts(count, seed=0):
    rng = np.random.default_rng(seed)
    return [" ".join(f"w{n}" for n in rng.zipf(1.3, 15) % 500) for _ in range(count)]


def frame_of(texts):
    return pd.DataFrame({"x": np.arange(len(texts)) / 2, "note": texts})


@pytest.fixture
def notes():
    texts = random_texts(200)
    return frame_of([f"{text} Fever, fever!" if n < 40 else text for n, text in enumerate(texts)])


def test_counts_are_scikit_learns_and_at_equal_lengths_the_test_is_scipys(notes):
    notes.loc[40:, "note"] += [f" own{n} own{n}" for n in range(160)]
    vectoriser = CountVectorizer(binary=True, min_df=3)
    held = vectoriser.fit_transform(notes.note).toarray()
    pairs = zip(held[FIRST].sum(axis=0), held[~FIRST].sum(axis=0), strict=True)
    p = [stats.fisher_exact([[a, 60 - a], [b, 140 - b]]).pvalue for a, b in pairs]
    at = vectoriser.vocabulary_["fever"]

    found = ml.explain(notes, FIRST, **GIVEN)
    (fever,) = found.words
    assert fever[:7] == ("note", "fever", False, 40, 0, 60, 140)
    expected = p[at], stats.false_discovery_control(p)[at]
    assert (fever.p, fever.q) == pytest.approx(expected, rel=1e-6, abs=0)
    assert found.wordings[0].tested == len(p)
    assert found.summary.endswith("Distinctive words of the selection: fever.")


@pytest.mark.parametrize(("long", "short"), [(60, 10), (20, 14), (400, 2)])
def test_longer_texts_have_no_distinctive_words_but_their_own(long, short):
    rng = np.random.default_rng(0)
    first = np.arange(1000) < 400
    lengths = rng.poisson(np.where(first, long, short)) + 1
    texts = [" ".join(f"w{n}" for n in rng.zipf(1.3, size) % 500) + " ." * 9 for size in lengths]
    texts[:200] = [f"{text} fever" for text in texts[:200]]
    texts[-50:] = [f"{text} well" for text in texts[-50:]]
    for rows, own in ((first, "fever"), (~first, "well")):
        found = ml.explain(frame_of(texts), rows, **GIVEN)
        assert {each.word for each in found.wordings[0].words} <= {"fever", "well"}
        # In texts a hundred times as short, it is no surprise never to see a word.
        if long / short < 100 or own == "well":
            assert [each.word for each in found.words] == [own]


def test_the_null_hypothesis_is_the_odds_ratio_that_length_gives():
    texts = [
        f"own{n} " * (9 if n < 60 else 3) + ("fever" if n < 40 else "well") for n in range(200)
    ]
    rate = optimize.brentq(lambda r: 60 * np.exp(-10 * r) + 140 * np.exp(-4 * r) - 160, 0, 1)
    null = stats.nchypergeom_fisher(200, 60, 40, np.expm1(10 * rate) / np.expm1(4 * rate))
    (fever,) = ml.explain(frame_of(texts), FIRST, **GIVEN).words
    assert fever.p == pytest.approx(null.pmf(40), rel=0.01, abs=0)


def test_random_selections_seldom_have_a_distinctive_word():
    graph = ml.mapper(frame_of(random_texts(200)), **GIVEN)
    rng = np.random.default_rng(0)
    found = [ml.explain(graph, rng.permutation(FIRST)).wordings[0].words for _ in range(40)]
    assert sum(map(bool, found)) <= 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L'ÉTÉ à Zürich, 2024: covid19", "été zürich covid19"),
        ("Москва и МОСКВА", "москва"),
        ("हिन्दी समाचार", "हिन्दी समाचार"),
        ("كرة القدم", "كرة القدم"),
        ("İstanbul istanbul", "istanbul"),
        ("축구 경기", "축구 경기"),
        ("足球比赛。好", "足球 球比 比赛 好"),
        ("東京のサッカーFC", "東京 京の サッカー fc"),
        ("กีฬา", "กีฬ ฬา"),
    ],
)
def test_words_of_other_languages(text, expected):
    assert set(words.words_in(pl.Series([text]))["word"]) == set(expected.split())


def test_blank_texts_are_left_out_and_a_group_may_have_none(notes):
    notes.loc[50:59, "note"] = None
    assert ml.explain(notes, FIRST, **GIVEN).words[0].count_a == 50
    assert ml.explain(notes, range(50, 60), **GIVEN).wordings[0].tested == 0


def test_text_that_picked_the_rows_is_circular(notes):
    assert ml.explain(notes, FIRST, picked_by="note", **GIVEN).words[0].circular


def test_a_group_of_texts_is_named_by_its_words(notes):
    assert suggested_name(ml.pipeline(notes[["note"]]).table, FIRST) == "fever"


def test_a_name_has_no_stop_words(notes):
    notes.loc[:59, "note"] = notes.loc[:59, "note"] + " its"
    assert "its" in [each.word for each in ml.explain(notes, FIRST, **GIVEN).words]
    assert suggested_name(ml.pipeline(notes[["note"]]).table, FIRST) == "fever"


def test_much_text_is_sampled(monkeypatch):
    monkeypatch.setattr(words, "_CHARACTERS_READ", 1)
    texts = [text + " fever" * (n < 60) for n, text in enumerate(random_texts(600))]
    found = ml.explain(frame_of(texts), range(60), **GIVEN)
    assert found.notes == ["The words of note were counted in a sample of rows."]
    assert pd.read_csv(io.BytesIO(explanations_csv([found]))).sampled.iloc[-1] is True
    (wording,) = found.wordings
    assert wording.sampled
    assert wording.words[0][1:7] == ("fever", False, 60, 0, 60, 200)


def test_the_command_lists_words_after_the_columns(notes, tmp_path):
    notes.to_csv(tmp_path / "notes.csv", index=False)
    flags = [part for name, value in GIVEN.items() for part in (f"--{name}", str(value))]
    result = CliRunner().invoke(main, ["explain", str(tmp_path / "notes.csv"), "--node=0", *flags])
    column, word = pd.read_csv(
        io.StringIO(result.stdout), converters={"share_a": lambda text: float(text or "nan")}
    ).itertuples()
    assert (column.column, word.column, word.word, word.test) == ("x", "note", "fever", "Fisher")
    assert (word.share_a, word.share_b) == (40 / word.count_a, 0)
    assert "fever" in result.stderr


def test_long_text_is_read_whole(tmp_path):
    texts = [f'{n}, "quoted"\nnext line; ' + "word " * 20_000 + "end" for n in range(20)]
    frame_of(texts).to_csv(tmp_path / "long.csv", index=False)
    assert ml.read_table(tmp_path / "long.csv").cells("note") == texts


def test_an_embedding_is_explained_by_the_other_columns(notes):
    frame = notes.drop(columns="x").assign(embedding=list(noise(200, 4)), first=FIRST)
    graph = ml.mapper(frame, "pca1", intervals=3, overlap=0.2, radius=5)
    found = ml.explain(graph, FIRST)
    assert [each.column for each in found.differences] == ["first"]
    assert [each.column for each in ml.following(graph)] == ["first"]
    assert found.left_out.startswith("The embedding's 4 coordinates are left out")
    assert found.words[0].circular
    with pytest.raises(KeyError, match="embedding"):
        found["embedding1"]


def test_an_anndata_embedding_is_left_out_but_its_genes_are_not():
    cells = anndata.AnnData(noise(200, 3), obsm={"X_scvi": noise(200, 2)})
    cells.obs["depth1"] = cells.obs["depth2"] = noise(200, 1)[:, 0]
    assert len(ml.explain(cells, FIRST).differences) == 5
    found = ml.explain(cells, FIRST, layer="X_scvi")
    assert {each.column for each in found.differences} == {"depth1", "depth2"}


def test_unnamed_coordinates_are_known_by_their_unit_length():
    vectors = noise(200, 16)
    assert len(ml.explain(vectors, FIRST).differences) == 16
    found = ml.explain(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), FIRST)
    assert found.differences == []
    assert "no measurement or category to compare" in found.summary


def test_a_few_columns_named_vector_are_measurements():
    frame = pd.DataFrame(noise(200, 3)).add_prefix("vector")
    assert len(ml.explain(frame, FIRST).differences) == 3

"""Whether the test against noise is valid, powerful and quick: python -m benchmarks.noise PART

The real tables are read from the folder that MAPPERLAB_TEST_DATA names.
"""

import argparse
import os
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import mapperlab as ml
from mapperlab.core.analysis.noise.copies import noise_like
from mapperlab.core.analysis.noise.links import local_links
from mapperlab.core.analysis.noise.null import of_a_sheet, strongest, strongest_of_noise
from mapperlab.core.analysis.noise.report import Inquiry, community_features, inquire
from mapperlab.core.analysis.noise.verdict import LEVEL, Trial, p_values, plan_trial
from mapperlab.core.analysis.stability.features import Feature
from mapperlab.core.analysis.stability.reports import features_of, plan_study
from mapperlab.core.data.examples.studies import STUDIES
from tests.support.series import NOISES, noise_series, noisy_sine
from tests.support.zoo import ZOO, Cloud

DATA = Path(os.environ.get("MAPPERLAB_TEST_DATA", "."))
ROWS = (100, 200, 300, 450, 600, 1000) * 8 + (2000, 5000, 20_000)
TABLES = ("wine", "digits", "iris", "breast_cancer", "embryo", "vehicle", "penguins")
METRICS = ("euclidean", "correlation")
STUDY_FILES = {
    "diabetes": "diabetes.csv",
    "nki": "nki_272.csv.gz",
    "nki_y": "nki_272.csv.gz",
    "basketball": "nba_seasons.csv.gz",
}
FAMILIES: dict[str, dict[str, Any]] = {
    "defaults": {},
    "patches": {"cover": "patches"},
    "density": {"lens": "density"},
    "centrality": {"lens": "centrality"},
    "two PCA lenses": {"lens": ["pca1", "pca2"]},
    "Ball Mapper": {"method": "ball"},
    "an outcome lens": {"metric": "correlation", "clusterer": "single"},
    **{
        name: {k: v for k, v in study.defaults.items() if k not in ("columns", "color")}
        for name, study in STUDIES.items()
        if name != "nki_y"  # Its second lens is a column that noise lacks.
    },
}


def labelled(name: str) -> Cloud:
    return np.asarray(np.load(DATA / "labelled" / f"{name}.npz")["points"], np.float64)


def study_table(name: str) -> Any:
    return STUDIES[name].read(DATA / "papers" / STUDY_FILES[name])


def gaussian_like(table: Cloud, rows: int, rng: np.random.Generator) -> Cloud:
    """Independent Gaussian rows, drawn in another way than the test's own copies."""
    _, lengths, axes = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    scores = rng.normal(size=(rows, len(lengths))) * lengths / np.sqrt(len(table) - 1)
    return np.asarray(table.mean(axis=0) + scores @ axes)


class Tested(NamedTuple):
    supported: list[Feature]
    trial: Trial
    verdict: str

    @property
    def kinds(self) -> Counter[str]:
        return Counter(each.kind for each in self.supported)


def tested(points: Any, **settings: Any) -> Tested:
    """As on the page."""
    pipeline = ml.pipeline(points, **settings)
    features, trial = features_of(pipeline), plan_trial(pipeline)
    *_, record = inquire(Inquiry(trial, plan_study(pipeline, features)))
    everything = [*features, *community_features(pipeline.graph, features)]
    results = zip(everything, record["results"] + record["communities"], strict=True)
    return Tested([each for each, it in results if it["supported"]], trial, record["verdict"])


def could_be_significant(trial: Trial) -> bool:
    """Whether any settings at all could give a feature of these points a p of 0.05 or less."""
    own = strongest(local_links(trial.points))
    noise = strongest_of_noise(noise_like(trial.points, trial.series), own, trial.seed)
    return bool(p_values(own, noise).min() <= LEVEL)


def false_alarms(families: list[str], seed: int) -> None:
    print("| settings | noise tables | with a supported feature | could have, at any settings |")
    for family in families or FAMILIES:
        tables = [labelled(name) for name in TABLES]
        if family in STUDIES:
            own = STUDIES[family].defaults
            tables = [ml.pipeline(study_table(family), **own).points.coordinates]
        alarms = bound = 0
        for number, rows in enumerate(ROWS):
            rng = np.random.default_rng([seed, list(FAMILIES).index(family), number])
            table = tables[number % len(tables)]
            noise = gaussian_like(
                table, rows if table.shape[1] < 1000 else min(rows // 2 + 50, 600), rng
            )
            settings = {"scale": "none"} | FAMILIES[family]
            if family == "an outcome lens":
                settings["lens"] = ["centrality", 1.0 * (rng.random(len(noise)) < 0.3)]
            found, trial, _ = tested(noise, **settings)
            alarms, bound = alarms + bool(found), bound + could_be_significant(trial)
        print(f"| {family} | {len(ROWS)} | {alarms} | {bound} |", flush=True)


def series(names: list[str], seed: int) -> None:
    print("| noise | series | with a supported feature | could have, at any settings |")
    for name in names or NOISES:
        cases = list(product((*METRICS, None), (300, 600, 1200), (5, 12, 24)))
        alarms = bound = 0
        for number, (metric, rows, window) in enumerate(cases):
            table = noise_series(name, rows, [seed, NOISES.index(name), number])
            size = min(window, 12) if "subject" in table else window
            found, trial, _ = tested(table, window=size, metric=metric)
            alarms, bound = alarms + bool(found), bound + could_be_significant(trial)
        print(f"| {name} | {len(cases)} | {alarms} | {bound} |", flush=True)


def sines(noises: list[str], seed: int) -> None:
    """600 rows, in windows of about one period."""
    for noise in map(float, noises or (0, 0.1, 0.3, 0.5, 0.7)):
        found = [
            tested(noisy_sine(600, period, noise, [seed, n]), window=round(period), metric=m).kinds
            for n, (m, period) in enumerate(product(METRICS, (12.3, 25.7, 60.4)))
        ]
        loops, others = sum(each["loop"] > 0 for each in found), sum(found, Counter[str]())
        print(
            f"noise {noise}: a loop in {loops} of {len(found)}; in all {dict(others)}", flush=True
        )


def sheets(names: list[str], seed: int) -> None:
    choices = ({}, {"cover": "patches"}, {"method": "ball"}, {"lens": ["pca1", "pca2"]})
    for name in names or ("uniform square", "uniform cube", "Swiss roll"):
        cases = list(product(choices, (600, 2000), (seed, seed + 1)))
        found = [tested(ZOO[name].cloud(n, at), **given).kinds for given, n, at in cases]
        print(f"{name}: in {len(cases)} graphs, supported {dict(sum(found, Counter[str]()))}")


def squares(sizes: list[str], seed: int) -> None:
    """How often a uniform square passes the hole and the fork that every copy is credited with."""
    for rows in map(int, sizes or (100, 300, 1000, 2000)):
        clouds = np.random.default_rng([seed, rows]).random((200, rows, 2))
        found = [strongest(local_links(ml.pipeline(each, scale="none").points)) for each in clouds]
        _, holes, forks = (found > of_a_sheet(rows)).sum(axis=0)
        print(f"{rows:,} rows: of {len(clouds)} squares, {holes} by a hole and {forks} by a fork")


def shapes(names: list[str], seed: int, rows: int) -> None:
    hits, totals, extra = Counter[str](), Counter[str](), Counter[str]()
    for name in names or ZOO:
        shape = ZOO[name]
        found = tested(shape.cloud(rows, seed)).kinds
        # A lone component is the whole table, and no finding.
        groups = shape.components if shape.components > 1 else 0
        true = Counter(component=groups, loop=shape.loops, flare=shape.flares or 0)
        hits, totals, extra = hits + (found & true), totals + true, extra + (found - true)
        if found != +true:
            print(f"{name}: supported {dict(found)}, true {dict(+true)}", flush=True)
    print({kind: f"{hits[kind]} of {totals[kind]}" for kind in totals}, "others:", dict(extra))


def real_tables(names: list[str], seed: int) -> None:
    cases: dict[str, tuple[Any, dict[str, Any]]] = {
        **{n: (labelled(n), {"scale": "none"}) for n in ("coil20", "digits", "pbmc", "penguins")},
        "krumsiek": (ml.read_table(DATA / "studies/krumsiek.csv"), {}),
        "elnino": (DATA / "studies/elnino.csv", {"window": 12}),
        "elnino_euclidean": (DATA / "studies/elnino.csv", {"window": 12, "metric": "euclidean"}),
        "sunspots": (DATA / "studies/sunspots.csv", {"window": 8}),
        **{name: (study_table(name), study.defaults) for name, study in STUDIES.items()},
    }
    for name in names or cases:
        points, settings = cases[name]
        found, _, verdict = tested(points, **settings, seed=seed)
        print(f"{name}: {verdict}", flush=True)
        if name == "coil20":
            objects = np.load(DATA / "labelled/coil20.npz")["labels"]
            held = [np.bincount(objects[each.rows]) for each in found if each.kind == "loop"]
            whole = {int(each.argmax()) for each in held if each.max() >= 0.9 * 72}
            print(f"  {len(whole)} of the loops hold nine tenths of one object's 72 views")


def speed(sizes: list[str], seed: int) -> None:
    """Groups in 50 columns, so that every copy and every resample is needed."""
    for rows in (300, *map(int, sizes or (2000, 100_000))):
        rng = np.random.default_rng(seed)
        points = rng.normal(size=(rows, 50)) + 1.5 * rng.normal(size=(8, 50))[np.arange(rows) % 8]
        start, used = time.perf_counter(), time.process_time()
        verdict = tested(points).verdict
        wall, used = time.perf_counter() - start, time.process_time() - used
        print(f"{rows:,} × 50: {wall:.1f} s with the graph ({used:.1f} s of CPU). {verdict}")


def main() -> None:
    functions = false_alarms, series, sines, sheets, squares, shapes, real_tables, speed
    parts: dict[str, Callable[..., None]] = {each.__name__: each for each in functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("names", nargs="*", help="only these families, shapes, tables or sizes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", type=int, default=600, help="the size of the shapes")
    arguments = parser.parse_args()
    parts["shapes"] = partial(shapes, rows=arguments.rows)
    parts[arguments.part](arguments.names, arguments.seed)


if __name__ == "__main__":
    main()

"""How often the defaults find a known shape, beside GUDHI's: python -m benchmarks.defaults

Right means the true components and loops, among the components that hold 3% of the rows, with 90%
of the rows in those. Every cloud has its own rotation and scale.
"""

import argparse
from collections import Counter
from collections.abc import Callable

import numpy as np
from gudhi.cover_complex import MapperComplex

import mapperlab as ml
from tests.support.zoo import TUNED, UNSEEN, Cloud, Found, Rows, found_shape

Skeleton = tuple[list[Rows], list[list[int]]]
# GUDHI's choice holds all pairwise distances, and loops over the near pairs in Python.
_GUDHI_UP_TO = 3000


def gudhi(points: Cloud) -> Skeleton:
    """The rule of Carrière, Michel and Oudot, on the same lens."""
    np.random.seed(0)  # noqa: NPY002 (it draws from the global generator)
    try:
        fitted = MapperComplex(clustering=None).fit(
            points, filters=ml.pipeline(points, "pca1").lens
        )
    except (IndexError, ValueError):  # It can choose no intervals at all.
        return [], []
    nodes = [np.asarray(fitted.node_info_[at]["indices"]) for at in range(len(fitted.node_info_))]
    return nodes, [ends for ends, _ in fitted.simplex_tree_.get_skeleton(1) if len(ends) == 2]


def shapes_table(sizes: list[int], seeds: range, with_gudhi: bool) -> None:
    print("| shapes | rows | clouds | MapperLab | with no speck either | GUDHI |")
    print("|---|--:|--:|--:|--:|--:|")
    missed: Counter[str] = Counter()
    for title, shapes in (("tuned on", TUNED), ("not tuned on", UNSEEN)):
        for rows in sizes:
            right: Counter[str] = Counter()
            compared = with_gudhi and rows <= _GUDHI_UP_TO
            for name, shape in shapes.items():
                for seed in seeds:
                    points = shape.cloud(rows, seed)
                    graph = ml.mapper(points)
                    shown = shape.is_shown_by(found_shape(graph.nodes, graph.edges.tolist(), rows))
                    right["ours"] += shown
                    right["exact"] += shown and graph.components == shape.components
                    right["gudhi"] += compared and shape.is_shown_by(_found(gudhi, points))
                    missed[name] += not shown
            total = len(shapes) * len(seeds)
            shares = [f"{right[name] / total:.1%}" for name in ("ours", "exact", "gudhi")]
            cells = [f"{len(shapes)} {title}", f"{rows:,}", str(total), *shares[: 2 + compared]]
            print(f"| {' | '.join(cells)} |{'' if compared else ' – |'}", flush=True)
    print("\nMissed:", ", ".join(f"{name} ({n})" for name, n in (+missed).most_common()) or "none")


def _found(build: Callable[[Cloud], Skeleton], points: Cloud) -> Found:
    return found_shape(*build(points), len(points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 600, 3000, 20_000])
    parser.add_argument("--seeds", type=int, default=5, help="clouds of each shape and size")
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--no-gudhi", action="store_true")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    shapes_table(arguments.rows, seeds, not arguments.no_gudhi)


if __name__ == "__main__":
    main()

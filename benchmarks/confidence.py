"""Whether confidence tells true features from chance ones: python -m benchmarks.confidence"""

import argparse
import sys
from collections import Counter
from itertools import product
from typing import Any

import mapperlab as ml
from mapperlab.core.analysis.stability.confidence import SOLID
from tests.support.zoo import BLOBS, ZOO, Cloud


def steady_features(points: Cloud, **settings: Any) -> Counter[str]:
    features = ml.features(points, against_noise=False, **settings)["features"]
    return Counter(each["kind"] for each in features if (each["confidence"] or 0) >= SOLID)


def most_steady_loops(points: Cloud, true: int) -> int:
    """The most at any count and radius of a grid that shows no more loops than there are."""
    chosen, most = ml.pipeline(points).settings, 0
    for count, step in product(range(6, 41, 2), range(-3, 4)):
        given = {"intervals": count, "radius": chosen.radius * 1.15**step, "min_samples": 1}
        if most < ml.mapper(points, **given).loops <= true:
            most = max(most, steady_features(points, **given)["loop"])
    return most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 300, 600, 3000])
    parser.add_argument("--seeds", type=int, default=3, help="clouds of each shape and size")
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--bound", action="store_true", help="search settings for missed loops")
    arguments = parser.parse_args()
    print("| rows | true loops at 90% | true flares at 90% | blobs with a loop or flare at 90% |")
    print("|--:|--:|--:|--:|")
    for rows in arguments.rows:
        hits: Counter[str] = Counter()
        totals: Counter[str] = Counter()
        missed: Counter[str] = Counter()
        seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
        for (name, shape), seed in product(ZOO.items(), seeds):
            if not (shape.loops or shape.flares):
                continue
            steady = steady_features(points := shape.cloud(rows, seed))
            for kind, true in (("loop", shape.loops), ("flare", shape.flares or 0)):
                hits[kind] += min(steady[kind], true)
                totals[kind] += true
                missed[name] += max(true - steady[kind], 0)
            if arguments.bound and steady["loop"] < shape.loops:
                hits["more"] += max(most_steady_loops(points, shape.loops) - steady["loop"], 0)
        # False alarms are rare, so it takes more clouds to count them.
        for shape, seed in product(BLOBS.values(), range(seeds.start, seeds.stop + len(seeds))):
            steady = steady_features(shape.cloud(rows, seed))
            totals["blob"] += 1
            hits["blob"] += steady["loop"] + steady["flare"] > 0
        cells = [f"{hits[kind]} of {totals[kind]}" for kind in ("loop", "flare", "blob")]
        print(f"| {rows:,} | {' | '.join(cells)} |", flush=True)
        print("Below 90%:", dict(+missed), file=sys.stderr)
        if arguments.bound:
            print("Loops at the best settings:", hits["loop"] + hits["more"], file=sys.stderr)


if __name__ == "__main__":
    main()

"""Whether confidence tells true features from chance ones: python -m benchmarks.confidence"""

import argparse
import sys
from collections import Counter

import mapperlab as ml
from mapperlab.core.stability.confidence import SOLID
from tests.support.zoo import BLOBS, ZOO, Shape


def steady_features(shape: Shape, rows: int, seed: int) -> Counter[str]:
    features = ml.features(shape.cloud(rows, seed))["features"]
    return Counter(each["kind"] for each in features if (each["confidence"] or 0) >= SOLID)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 600, 3000])
    parser.add_argument("--seeds", type=int, default=3, help="clouds of each shape and size")
    parser.add_argument("--first-seed", type=int, default=3000)
    arguments = parser.parse_args()
    print("| rows | true loops at 90% | true flares at 90% | blobs with a loop or flare at 90% |")
    print("|--:|--:|--:|--:|")
    for rows in arguments.rows:
        hits: Counter[str] = Counter()
        totals: Counter[str] = Counter()
        missed: Counter[str] = Counter()
        for name, shape in ZOO.items():
            if not (shape.loops or shape.flares or name in BLOBS):
                continue
            # False alarms are rare, so it takes more clouds to count them.
            for seed in range(arguments.seeds * (5 if name in BLOBS else 1)):
                steady = steady_features(shape, rows, arguments.first_seed + seed)
                for kind, true in (("loop", shape.loops), ("flare", shape.flares or 0)):
                    hits[kind] += min(steady[kind], true)
                    totals[kind] += true
                    missed[name] += max(true - steady[kind], 0)
                totals["blob"] += name in BLOBS
                hits["blob"] += name in BLOBS and steady["loop"] + steady["flare"] > 0
        cells = [f"{hits[kind]} of {totals[kind]}" for kind in ("loop", "flare", "blob")]
        print(f"| {rows:,} | {' | '.join(cells)} |", flush=True)
        print("Below 90%:", dict(+missed), file=sys.stderr)


if __name__ == "__main__":
    main()

"""The CPU time of survival and of the report, once the graph is built.

python -m benchmarks.survival [ROWS ...]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import mapperlab as ml


def cohort(rows: int) -> dict[str, Any]:
    """Three groups in ten columns, whose hazards differ. No two times are tied."""
    random = np.random.default_rng(0)
    kind = np.arange(rows) % 3
    points = random.normal(size=(rows, 10)) + 3 * random.normal(size=(3, 10))[kind]
    ends, lost = random.exponential(40 / (1 + kind)), random.uniform(0, 120, rows)
    columns = {f"marker{number}": values for number, values in enumerate(points.T)}
    return columns | {"months": np.minimum(ends, lost), "died": (ends < lost) * 1.0}


def show(label: str, work: Callable[[], Any]) -> None:
    start = time.process_time()
    result = work()
    size = f", {len(result) / 1000:,.0f} kB" if isinstance(result, bytes) else ""
    print(f"  {label}: {time.process_time() - start:.2f} s{size}", flush=True)


def measure(rows: int) -> None:
    print(f"{rows:,} rows")
    graph, numbers = ml.mapper(cohort(rows)), np.arange(rows)
    first = numbers % 3 == 0
    three, twelve = (
        {f"group {n}": numbers % count == n for n in range(count)} for count in (3, 12)
    )
    show("two groups", lambda: ml.survival(graph, first))
    show("two groups, with the figure", lambda: ml.export(ml.survival(graph, first), "svg"))
    show("twelve groups, with the figure", lambda: ml.export(ml.survival(graph, twelve), "svg"))
    show("an explanation", lambda: ml.explain(graph, first))
    show("the report, with three groups", lambda: ml.report(graph, three))


if __name__ == "__main__":
    measure(500)  # Loads the libraries and the compiled kernels.
    for size in map(int, sys.argv[1:] or (2000, 1_000_000)):
        measure(size)

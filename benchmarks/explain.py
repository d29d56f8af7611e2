"""Explaining a selection, against a loop of SciPy over the columns: python -m benchmarks.explain"""

import warnings
from functools import partial

import numpy as np
from scipy import stats

from benchmarks.timing import best_time
from mapperlab.core.analysis.explain.compare import compare
from mapperlab.core.analysis.explain.explanation import Explanation
from mapperlab.core.base.arrays import Floats, Mask
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import CORES, Threads
from mapperlab.core.data.frames import as_table

# Rows, columns, and the share of cells that are blank.
SHAPES = ((100_000, 100, 0.0), (300, 20_000, 0.0), (300, 20_000, 0.1), (5_000, 500, 0.0))


def workload(rows: int, columns: int, blanks: float) -> tuple[Floats, Mask]:
    """Three rows in ten are selected, and differ by various amounts in one column in five."""
    random = np.random.default_rng(0)
    values, selected = random.normal(size=(rows, columns)), random.random(rows) < 0.3
    values[selected] += random.normal(0, 0.3, columns) * (random.random(columns) < 0.2)
    values[random.random(values.shape) < blanks] = np.nan
    return values, selected


def with_scipy(values: Floats, selected: Mask) -> Floats:
    """Each column's KS statistic, adjusted p-value and Cohen's d."""
    found = []
    for column in values.T:
        present = ~np.isnan(column)
        a, b = column[selected & present], column[~selected & present]
        spread = np.sqrt((a.var() * len(a) + b.var() * len(b)) / (len(a) + len(b) - 2))
        found.append((*stats.ks_2samp(a, b)[:2], (a.mean() - b.mean()) / spread))
    statistics, p, effects = np.array(found).T
    return np.column_stack([statistics, stats.false_discovery_control(p), effects])


def with_mapperlab(values: Floats, selected: Mask, threads: int) -> Explanation:
    with running(Job(Threads(threads))):
        return compare(as_table(values), selected)


def main() -> None:
    warnings.filterwarnings("ignore", "ks_2samp")
    print(f"| table | SciPy loop | 1 thread | ratio | {CORES} threads | ratio |")
    print("|---|---|---|---|---|---|")
    for rows, columns, blanks in SHAPES:
        values, selected = workload(rows, columns, blanks)
        theirs, expected = best_time(partial(with_scipy, values, selected), 2)
        cells = [f"{rows:,} × {columns:,}" + f", {blanks:.0%} blank" * (blanks > 0)]
        cells.append(f"{theirs:.2f} s")
        for threads in (1, CORES):
            ours, found = best_time(partial(with_mapperlab, values, selected, threads), 4)
            results = np.column_stack(
                [found.measures["statistic"], found.q, found.measures["effect"]]
            )
            np.testing.assert_allclose(results, expected[found.positions], rtol=1e-6, atol=1e-290)
            cells += [f"{ours:.3f} s", f"{theirs / ours:.0f}×"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()

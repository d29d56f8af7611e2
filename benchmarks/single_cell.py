"""From raw sparse counts to a first graph, beside scanpy's usual steps to PAGA, as Markdown.

    uv run --group benchmark python -m benchmarks.single_cell [--cells N] [--only TOOL]
    uv run --group benchmark python -m benchmarks.single_cell --scaling
    uv run --group benchmark python -m benchmarks.single_cell --largest

Each figure comes from a process of its own, which first runs on a small table to compile and load
what it needs. Peak memory is that of the timed run, with the matrix. "Added" leaves out what the
warm process already held. scanpy works in place, and MapperLab keeps the raw counts for colours
and explanations. Smaller nodes are purer more easily, so read purity beside the number of nodes.
"""

import argparse
import gc
import json
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.timing import peak_megabytes, reset_peak

CELLS, GENES, GROUPS = 50_000, 15_000, 20
# Enough for scanpy to search for neighbours approximately, as it does in the timed run.
_WARMING_CELLS = 9_000
_LINEAGES, _BLOCK_ROWS = 5, 1_000


class Run(NamedTuple):
    entries: int
    seconds: float
    cpu_seconds: float
    peak_gigabytes: float
    added_gigabytes: float
    nodes: int
    purity: float
    worst_group: float


def simulate(cells: int) -> tuple[Any, np.ndarray]:
    """Poisson counts of groups that come in related families, and the group of each cell.

    The largest group has twenty times the cells of the smallest. Each cell lies part of the way to
    a sister group, so that groups overlap, and library sizes are log-normal.
    """
    random = np.random.default_rng(0)

    def markers(count: int, share: float, size: float) -> np.ndarray:
        return random.normal(0, size, (count, GENES)) * (random.random((count, GENES)) < share)

    lineages = markers(_LINEAGES, 0.1, 1)[np.arange(GROUPS) % _LINEAGES]
    rates = np.exp(random.normal(0, 1.7, GENES) + lineages + markers(GROUPS, 0.08, 1))
    bounds = np.cumsum(rates / rates.sum(axis=1, keepdims=True), axis=1)
    shares = 1 / np.arange(1, GROUPS + 1)
    groups = random.choice(GROUPS, cells, p=shares / shares.sum())
    blocks = []
    for own in np.array_split(groups, -(-cells // _BLOCK_ROWS)):
        rows = np.repeat(np.arange(len(own)), random.poisson(random.lognormal(7.3, 0.5, len(own))))
        is_sisters = random.random(len(rows)) < random.uniform(0, 0.45, len(own))[rows]
        source, genes = (own[rows] + _LINEAGES * is_sisters) % GROUPS, np.empty(len(rows), np.int32)
        for group, ends in enumerate(bounds):
            reads = np.flatnonzero(source == group)
            genes[reads] = ends[:-1].searchsorted(random.random(len(reads)))
        ones = np.ones(len(rows), np.float32)
        blocks.append(sparse.csr_matrix((ones, (rows, genes)), (len(own), GENES)))
    return sparse.vstack(blocks, "csr"), groups


def with_mapperlab(counts: Any) -> Any:
    """Cells by nodes."""
    import mapperlab as ml

    return ml.mapper(counts).membership


def with_scanpy(counts: Any) -> Any:
    import scanpy as sc
    from pynndescent import PyNNDescentTransformer

    class Neighbours(PyNNDescentTransformer):
        """scanpy needs a sparse matrix, where pynndescent now gives a sparse array."""

        def fit_transform(self, points: Any, y: Any = None) -> Any:
            return sparse.csr_matrix(super().fit_transform(points))

    data = sc.AnnData(counts)
    sc.pp.normalize_total(data)
    sc.pp.log1p(data)
    sc.pp.highly_variable_genes(data, n_top_genes=2000)
    sc.pp.pca(data, 50)
    # The trees and iterations are those that scanpy would choose.
    trees, iterations = 5 + round(len(data) ** 0.5 / 20), round(np.log2(len(data)))
    search = Neighbours(15, n_trees=trees, n_iters=iterations, random_state=0)
    sc.pp.neighbors(data, transformer=search)
    sc.tl.leiden(data, flavor="igraph", n_iterations=2)
    sc.tl.paga(data)
    clusters = data.obs["leiden"].cat.codes.to_numpy()
    return sparse.csr_array((np.ones(len(clusters)), (np.arange(len(clusters)), clusters)))


TOOLS: dict[str, Callable[[Any], Any]] = {"MapperLab": with_mapperlab, "scanpy": with_scanpy}


def purity(membership: Any, groups: np.ndarray) -> tuple[float, float]:
    """How often a cell's group is the commonest among the other cells of its nodes: over all
    cells, and in the group where that is rarest. A cell in no node is a miss.
    """
    membership, own = sparse.csr_array(membership, dtype=float), np.eye(GROUPS)[groups]
    votes = membership @ (membership.T @ own) - membership.sum(axis=1)[:, None] * own
    is_right = (votes.argmax(axis=1) == groups) & votes.any(axis=1)
    return float(is_right.mean()), float((is_right @ own / own.sum(axis=0)).min())


def measure(tool: str, folder: Path) -> Run:
    warnings.simplefilter("ignore")
    TOOLS[tool](sparse.load_npz(folder / "warming.npz"))
    gc.collect()
    before = reset_peak()
    counts, groups = sparse.load_npz(folder / "counts.npz"), np.load(folder / "groups.npy")
    entries, start, cpu_start = counts.nnz, time.perf_counter(), time.process_time()
    membership = TOOLS[tool](counts)
    times = time.perf_counter() - start, time.process_time() - cpu_start
    memory = peak_megabytes() / 1024, (peak_megabytes() - before) / 1024
    return Run(entries, *times, *memory, membership.shape[1], *purity(membership, groups))


def report(cells: int, tools: list[str]) -> bool:
    """Print a line for each tool. False if one refuses the table or runs out of memory."""
    with TemporaryDirectory() as name:
        folder, (counts, groups) = Path(name), simulate(cells)
        sparse.save_npz(folder / "counts.npz", counts, compressed=False)
        sparse.save_npz(folder / "warming.npz", counts[:_WARMING_CELLS], compressed=False)
        np.save(folder / "groups.npy", groups)
        del counts
        for tool in tools:
            command = [sys.executable, "-m", __spec__.name, "--only", tool, "--measure", name]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                cause = done.stderr.strip().rpartition("\n")[2] or f"exit code {done.returncode}"
                print(f"\n{tool} stopped at {cells:,} cells: {cause}")
                return False
            run = Run(*json.loads(done.stdout.splitlines()[-1]))
            print(
                f"| {tool} | {cells:,} | {run.entries / 1e6:.1f} | {run.seconds:.2f}"
                f" | {run.cpu_seconds:.2f} | {run.peak_gigabytes:.2f} | {run.added_gigabytes:.2f}"
                f" | {run.nodes} | {run.purity:.3f} | {run.worst_group:.3f} |",
                flush=True,
            )
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cells", type=int, default=CELLS)
    parser.add_argument("--only", choices=TOOLS)
    parser.add_argument("--scaling", action="store_true", help="a fifth and twice the cells")
    parser.add_argument("--largest", action="store_true", help="add cells until MapperLab stops")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(options.only, options.measure)))
        return
    print("| tool | cells | million entries | s | CPU s | peak GB | added GB", end="")
    print(" | nodes | purity | worst group |\n|---" + "|--:" * 9 + "|")
    if options.largest:
        cells = 2 * options.cells
        while report(cells, ["MapperLab"]):
            cells += 2 * options.cells
    elif options.scaling:
        for cells in (options.cells // 5, 2 * options.cells):
            report(cells, ["MapperLab"])
    elif not report(options.cells, [options.only] if options.only else list(TOOLS)):
        sys.exit(1)


if __name__ == "__main__":
    main()

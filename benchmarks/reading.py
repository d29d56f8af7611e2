"""Reading a CSV file, against a bare polars.read_csv: python -m benchmarks.reading [--untidy]"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.timing import peak_megabytes
from mapperlab.core.data.read import read_table

READERS: dict[str, Callable[[Path], object]] = {"polars": pl.read_csv, "mapperlab": read_table}
# Each shape, and one a tenth of its size.
SHAPES = {"rows": ((1_000_000, 10), (100_000, 10)), "columns": ((300, 20_000), (300, 2_000))}
REPEATS = 5


def numbers(rows: int, columns: int) -> pl.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, columns)).round(6)
    return pl.DataFrame(values, schema=[f"v{n}" for n in range(columns)])


def untidy_files(rows: int) -> dict[str, str]:
    """The same numbers in forms that cost more than a clean file."""
    frame, row = numbers(rows, 10), pl.int_range(rows)
    clean = frame.write_csv()
    labels = frame.with_columns(
        id=pl.format("s{}", row), group=pl.format("g{}", row % 7), day=(row % 9000).cast(pl.Date)
    )
    return {
        "with id, category, date": labels.write_csv(),
        "Windows line ends": clean.replace("\n", "\r\n"),
        "one NA": clean + "1," * 9 + "NA\n",
        "decimal commas": clean.replace(",", ";").replace(".", ","),
        "padded with spaces": clean.replace(",", "   "),
    }


def measure_here(reader: str, path: Path) -> tuple[float, float]:
    """The best time, and what the first reading adds to the peak memory (on Linux)."""
    small = path.with_name("small.csv")
    small.write_text("a,b\n1.5,2\n3.5,5\n")
    READERS[reader](small)
    before, peaks, times = peak_megabytes(), [], list[float]()
    while len(times) < REPEATS and sum(times) < 3:
        start = time.perf_counter()
        READERS[reader](path)
        times.append(time.perf_counter() - start)
        peaks.append(peak_megabytes())
    return min(times), peaks[0] - before


def measure(reader: str, path: Path) -> tuple[float, float]:
    command = [sys.executable, "-m", "benchmarks.reading", reader, str(path)]
    seconds, megabytes = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
    return seconds, megabytes


def compare(title: str, path: Path, peer_seconds: float) -> tuple[float, float]:
    seconds, megabytes = measure("mapperlab", path)
    ratio = seconds / peer_seconds
    print(f"| {title} | {peer_seconds:.3f} | {seconds:.3f} | {ratio:.2f} | {megabytes:.0f} |")
    return seconds, megabytes


def time_clean(path: Path) -> None:
    growth = []
    for more, shapes in SHAPES.items():
        costs = []
        for rows, columns in shapes:
            frame = numbers(rows, columns)
            frame.write_csv(path)
            assert np.array_equal(read_table(path).values, frame.to_numpy())
            costs.append(compare(f"{rows:,} × {columns:,}", path, measure("polars", path)[0]))
        times, memory = np.divide(costs[0], costs[1])
        growth.append(f"Ten times the {more}: {times:.1f} × the time, {memory:.1f} × the memory.")
    print("", *growth, sep="\n")


def time_untidy(path: Path, rows: int = 1_000_000) -> None:
    numbers(rows, 10).write_csv(path)
    peer_seconds, _ = measure("polars", path)
    for title, text in untidy_files(rows).items():
        path.write_bytes(text.encode())
        compare(f"{rows:,} × 10, {title}", path, peer_seconds)
    print("\nPolars is timed on the clean file: without options it cannot read most of these.")


def main() -> None:
    print("| file | polars, s | MapperLab, s | ratio | MapperLab, MB |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        (time_untidy if "--untidy" in sys.argv else time_clean)(Path(folder, "table.csv"))


if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in READERS:
        print(json.dumps(measure_here(sys.argv[1], Path(sys.argv[2]))))
    else:
        main()

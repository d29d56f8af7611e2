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

from mapperlab.core.table.read import read_table

READERS: dict[str, Callable[[Path], object]] = {"polars": pl.read_csv, "mapperlab": read_table}
# Each shape, and one a tenth of its size.
SHAPES = (((1_000_000, 10), (100_000, 10)), ((300, 20_000), (300, 2_000)))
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


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    return (
        int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else np.nan
    )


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


def compare(title: str, path: Path) -> tuple[float, float]:
    (peer, _), (seconds, megabytes) = measure("polars", path), measure("mapperlab", path)
    print(f"| {title} | {peer:.3f} | {seconds:.3f} | {seconds / peer:.2f} | {megabytes:.0f} |")
    return seconds, megabytes


def main() -> None:
    print("| file | polars, s | MapperLab, s | ratio | MapperLab, MB |\n|---|---|---|---|---|")
    growth = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for title, text in untidy_files(1_000_000).items() if "--untidy" in sys.argv else ():
            path.write_bytes(text.encode())
            compare(f"1,000,000 × 10, {title}", path)
        for shapes in () if "--untidy" in sys.argv else SHAPES:
            costs = []
            for rows, columns in shapes:
                frame = numbers(rows, columns)
                frame.write_csv(path)
                assert np.array_equal(read_table(path).values, frame.to_numpy())
                costs.append(compare(f"{rows:,} × {columns:,}", path))
            times, memory = np.divide(costs[0], costs[1])
            more = "rows" if shapes[0][0] > shapes[1][0] else "columns"
            growth.append(
                f"Ten times the {more}: {times:.1f} × the time, {memory:.1f} × the memory."
            )
    print("", *growth, sep="\n")


if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in READERS:
        print(json.dumps(measure_here(sys.argv[1], Path(sys.argv[2]))))
    else:
        main()

"""MapperLab beside its peers, as Markdown: python -m benchmarks.peers [PATTERN] [--only PEER]

Nothing is cached between runs. A ratio compares a peer with MapperLab under the peer's own cover.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.contenders import CONTENDERS
from benchmarks.trial import Trial, run_trial
from benchmarks.workloads import TABLES, Workload, real_tables

# These follow the same definitions as we do, in double precision, so a difference is a fault.
MUST_AGREE = ("KeplerMapper", "SciPy", "fast-ballmapper (ball tree)")
# A clusterer without cover or nerve is no Mapper library, and has a mean of its own.
_APART = "dbscan"


class Match(NamedTuple):
    peer: str
    theirs: Trial
    ours: Trial

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    @property
    def agreement(self) -> str:
        ours, theirs = Counter(self.ours.nodes), Counter(self.theirs.nodes)
        if ours != theirs:
            return f"{(ours & theirs).total():,} of its {theirs.total():,} nodes"
        return "all" if self.theirs.edges in (None, self.ours.edges) else "nodes only"


def race(workload: Workload, only: str) -> tuple[Trial, list[Match]]:
    peers = [peer for peer in workload.peers if re.search(only, peer)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, array in zip(("points.npy", "lens.npy"), workload.load(), strict=True):
            np.save(folder / file, array)
        ours = {
            cover: run_trial("MapperLab", folder, workload.settings | {"cover": cover})
            for cover in sorted({CONTENDERS[peer].cover for peer in peers} or {"uniform"})
        }
        return ours.get("uniform") or ours["padded"], [
            Match(peer, run_trial(peer, folder, workload.settings), ours[CONTENDERS[peer].cover])
            for peer in peers
        ]


def print_table(title: str, workloads: list[Workload], only: str) -> list[Match]:
    print(f"\n### {title}\n")
    print("| workload | library | ms | peak MB | times our time | same as ours |")
    print("|---|---|--:|--:|--:|---|")
    races = []
    for workload in workloads:
        ours, matches = race(workload, only)
        _print_row(workload.name, "**MapperLab**", ours, "", f"{len(ours.nodes):,} nodes")
        for match in matches:
            _print_row("", match.peer, match.theirs, f"{match.ratio:.1f}", match.agreement)
        races.append((ours, matches))
    print()
    libraries = set(CONTENDERS) - {_APART}
    for label, peers in (
        ("the fastest library", libraries),
        ("KeplerMapper", {"KeplerMapper"}),
        ("`dbscan` on each cell", {_APART}),
    ):
        rivals = [[m.ratio for m in matches if m.peer in peers] for _, matches in races]
        if ratios := [min(each) for each in rivals if each]:
            mean, least = geometric_mean(ratios), min(ratios)
            print(f"- Against {label}: geometric mean {mean:.1f}, least {least:.1f}.")
    if len(races) == 2 and not any(workload.peers for workload in workloads):
        print(f"- The second takes {races[1][0].seconds / races[0][0].seconds:.1f} times as long.")
    return [match for _, matches in races for match in matches]


def _print_row(workload: str, library: str, trial: Trial, ratio: str, remark: str) -> None:
    milliseconds = trial.seconds * 1000
    time = f"{milliseconds:,.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}"
    cells = [workload, library, time, f"{trial.megabytes:,.0f}", ratio, remark]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex over 'table: workload'")
    parser.add_argument("--only", default="", help="a regex over the peers' names")
    parser.add_argument("--tables", type=Path, help="a folder of real tables, as .npz files")
    arguments = parser.parse_args()
    real = {"Real tables": real_tables(arguments.tables)} if arguments.tables else {}
    matches = []
    for title, workloads in (real | TABLES).items():
        chosen = [w for w in workloads if re.search(arguments.pattern, f"{title}: {w.name}")]
        matches += print_table(title, chosen, arguments.only) if chosen else []
    if wrong := {m.peer for m in matches if m.peer in MUST_AGREE and m.agreement != "all"}:
        sys.exit(f"The graphs differ from those of {', '.join(sorted(wrong))}.")


if __name__ == "__main__":
    main()

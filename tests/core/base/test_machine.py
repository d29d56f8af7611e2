import os

import pytest

from mapperlab.core.base.parallel import machine

GIGABYTE = 2**30
CORES = 64


@pytest.fixture
def limits(tmp_path, monkeypatch):
    """The cores and gigabytes found on a machine with 64 of each, given its control groups."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(CORES), raising=False)
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)

    def limits(files, **slurm):
        monkeypatch.setattr(os, "environ", {f"SLURM_{name}": n for name, n in slurm.items()})
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")
        return machine.usable_cores(), machine.usable_memory(64 * GIGABYTE) / GIGABYTE

    return limits


SYSTEMS = {
    "no control groups": ({}, (64, 64)),
    "v2, unlimited": (
        {"memberships": "0::/", "memory.max": "max", "cpu.max": "max 100000"},
        (64, 64),
    ),
    "v2, docker --cpus 1.5": (
        {"memberships": "0::/", "memory.max": 2 * GIGABYTE, "cpu.max": "150000 100000"},
        (2, 2),
    ),
    "v2, a limit on the parent": (
        {"memberships": "0::/job/step", "job/step/memory.max": "max", "job/memory.max": GIGABYTE},
        (64, 1),
    ),
    "v1, a container that sees only its own group": (
        {
            "memberships": "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a",
            "memory/memory.limit_in_bytes": 4 * GIGABYTE,
            "cpu,cpuacct/cpu.cfs_quota_us": 300000,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
        },
        (3, 4),
    ),
    "v1, a batch job": (
        {
            "memberships": "4:memory:/slurm/job/step\n1:cpu:/",
            "memory/memory.limit_in_bytes": 2**63 - 4096,
            "memory/slurm/job/memory.limit_in_bytes": 8 * GIGABYTE,
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100000,
        },
        (64, 8),
    ),
}


@pytest.mark.parametrize(("files", "expected"), SYSTEMS.values(), ids=SYSTEMS)
def test_the_tightest_control_group_counts(limits, files, expected):
    assert limits(files) == expected


def test_an_allocation_counts_where_slurm_does_not_enforce_it(limits):
    assert limits({}, CPUS_ON_NODE="4", MEM_PER_NODE="2048") == (4, 2)
    assert limits({}, CPUS_ON_NODE="4", MEM_PER_CPU="2048") == (4, 8)
    assert limits({}, MEM_PER_NODE="0") == (64, 64)

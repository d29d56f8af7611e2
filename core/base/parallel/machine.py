"""The cores and memory that this process may use: a container or Slurm may allow only a part."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [*_cgroup_limits("cpu.max"), *_cgroup_limits("cpu.cfs_quota_us", "cpu.cfs_period_us")]
    shares = [math.ceil(quota / period) for quota, period in quotas if quota > 0]
    return min([cores or 1, *shares, _slurm("CPUS_ON_NODE") or cores or 1])


def usable_memory(installed: int) -> int:
    """In bytes."""
    limits = [*_cgroup_limits("memory.max"), *_cgroup_limits("memory.limit_in_bytes")]
    megabytes = _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE")
    return min([installed, *(limit for (limit,) in limits), megabytes * 2**20 or installed])


def _cgroup_limits(*names: str) -> Iterator[list[int]]:
    """The numbers in these files, for each control group of the process and each ancestor."""
    with suppress(OSError):  # Only Linux has control groups.
        for membership in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, path = membership.split(":", 2)
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                folder = _CGROUPS / controllers / group
                with suppress(OSError, ValueError):  # The word "max" stands for no limit.
                    yield [int(n) for name in names for n in (folder / name).read_text().split()]


def _slurm(name: str) -> int:
    """0 if there is no such limit."""
    text = os.environ.get(f"SLURM_{name}", "")
    return int(text) if text.isdecimal() else 0

"""An executor that runs tasks on a Dask cluster.

The function is pickled with its large arrays apart. Each array is a Dask task of its own,
named by its content: it crosses the network once, however many jobs use it, and the scheduler
can restore it when the worker that held it dies.
"""

import hashlib
import pickle
import time
import warnings
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

from mapperlab.core.base.errors import MapperLabError, StoppedError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.threads import Item, Result, Threads

_LARGE_ARRAY_BYTES = 2**16
_KEPT_ARRAYS = 16
_BATCHES_PER_THREAD = 8
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.01
_connecting = Lock()
_assembling = Lock()
_assembled: dict[str, Callable[[Any], object]] = {}


@dataclass(frozen=True)
class Cluster:
    """Work on less than `least_bytes` of data stays on this machine's threads."""

    address: str
    least_bytes: float = 0

    def map(
        self, task: Callable[[Item], Result], items: Sequence[Item], on_step: Callable[[int], None]
    ) -> list[Result]:
        if len(items) > 1:
            pickled, arrays = _take_apart(task)
            if len(pickled) + sum(array.nbytes for array in arrays) >= self.least_bytes:
                return connect(self.address).map(pickled, arrays, items, on_step)
        return Threads().map(task, items, on_step)


def _take_apart(task: object) -> tuple[bytes, list[memoryview]]:
    arrays: list[memoryview] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < _LARGE_ARRAY_BYTES:
            return True
        arrays.append(buffer.raw())
        return False

    return pickle.dumps(task, protocol=5, buffer_callback=stays_inside), arrays


def connect(address: str) -> "_Connection":
    with _connecting:
        if _connect(address).client.status != "running":
            _connect.cache_clear()
        return _connect(address)


@cache
def _connect(address: str) -> "_Connection":
    try:
        from distributed import Client
    except ImportError:
        raise MapperLabError(
            '--scheduler needs Dask. In a clone, run `pip install ".[dask]"`.'
        ) from None
    # Dask advises scattering large data, but scattered data is lost with its worker.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        return _Connection(Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError):
        raise MapperLabError(
            f"No Dask scheduler answers at {address}. Start it, or leave out --scheduler."
        ) from None


class _Connection:
    def __init__(self, client: Any) -> None:
        self.client = client
        self._sent: OrderedDict[str, Any] = OrderedDict()
        self._lock = Lock()

    def map(
        self,
        pickled: bytes,
        arrays: list[memoryview],
        items: Sequence[Any],
        on_step: Callable[[int], None],
    ) -> list[Any]:
        from distributed import KilledWorker

        on_step(0)
        parts = [self._send(part) for part in (memoryview(pickled), *arrays)]
        threads = max(1, sum(self.client.nthreads().values()))
        # The largest items come first, so every batch takes items from across the list.
        count = min(len(items), threads * _BATCHES_PER_THREAD)
        batches = [pickle.dumps([*items][first::count]) for first in range(count)]
        name = " ".join(part.key for part in parts)
        futures = self.client.map(_run_batch, batches, name=name, parts=parts, pure=False)
        try:
            while pending := [future for future in futures if future.status != "finished"]:
                for future in pending:
                    if future.status in ("error", "cancelled"):
                        future.result()
                on_step(len(items) * (count - len(pending)) // count)
                time.sleep(_POLL_SECONDS)
            results: list[Any] = [None] * len(items)
            for first, batch in enumerate(self.client.gather(futures)):
                results[first::count] = batch
            return results
        except (KilledWorker, CancelledError, ConnectionError) as error:
            raise StoppedError(
                f"The Dask cluster lost this work ({type(error).__name__}). Check that its "
                "scheduler runs and that its workers have enough memory."
            ) from None
        finally:
            for future in futures:
                future.release()

    def _send(self, array: memoryview) -> Any:
        key = f"array-{hashlib.sha256(array).hexdigest()}"
        with self._lock:
            future = self._sent.pop(key, None)
            if future is None or future.status in ("error", "cancelled"):
                future = self.client.submit(bytearray, bytes(array), key=key)
            self._sent[key] = future
            if len(self._sent) > _KEPT_ARRAYS:
                self._sent.popitem(last=False)
            return future


def _run_batch(batch: bytes, name: str, parts: list[bytearray]) -> list[object]:
    with _assembling:
        # A job's batches share one copy, so what one caches on it serves the others.
        if name not in _assembled:
            _assembled.clear()
            # To numba, a read-only array is another type, which it would compile for again.
            arrays = [bytearray(part) if memoryview(part).readonly else part for part in parts[1:]]
            _assembled[name] = pickle.loads(parts[0], buffers=arrays)
        task = _assembled[name]
    with running(Job(Threads(1))):  # Dask already runs a batch on each core.
        return [task(item) for item in pickle.loads(batch)]

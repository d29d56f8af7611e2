"""Results as bytes: arrays and JSON in a zip file, never pickles."""

import io
import json
from typing import Any, TypeAlias

import numpy as np

# Each value is a NumPy array or something that JSON can hold.
Record: TypeAlias = dict[str, Any]
_PLAIN = "__plain__"


def to_bytes(record: Record) -> bytes:
    arrays: Record = {name: v for name, v in record.items() if isinstance(v, np.ndarray)}
    plain = json.dumps({name: v for name, v in record.items() if name not in arrays})
    arrays[_PLAIN] = np.frombuffer(plain.encode(), np.uint8)
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> Record:
    """Lists stand where tuples stood. Damage fails the zip file's checksums, and raises."""
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        record: Record = dict(archive)
    record.update(json.loads(record.pop(_PLAIN).tobytes()))
    return record

"""Sets of rows that are mapped as tables of their own."""

import hashlib

import numpy as np

from mapperlab.core.arrays import Indices
from mapperlab.core.errors import NotFoundError
from mapperlab.core.storage.store import Store


class Subsets:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, data: str, rows: Indices) -> str:
        """The same rows of the same table always get the same id."""
        chosen = np.zeros(rows.max(initial=0) + 1, np.bool_)
        chosen[rows] = True
        bitmap = np.packbits(chosen)
        subset_id = hashlib.sha256(data.encode() + b"\0" + bitmap.tobytes()).hexdigest()[:32]
        return self._store.add_records("subset", data, {"rows": {"bitmap": bitmap}}, subset_id)

    def rows(self, subset_id: str, row_count: int) -> Indices:
        rows = np.flatnonzero(
            np.unpackbits(self._store.record("subset", subset_id, "rows")["bitmap"])
        )
        if not len(rows) or rows[-1] >= row_count:
            raise NotFoundError("These rows were chosen while the file was read in another way.")
        return rows.astype(np.int32)

"""Sets of rows that are mapped as tables of their own."""

import hashlib

import numpy as np

from mapperlab.core.base.arrays import Indices
from mapperlab.core.base.errors import NotFoundError
from mapperlab.core.service.storage.cache import digest
from mapperlab.core.service.storage.store import Store


class Subsets:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, data: str, rows: Indices, row_count: int) -> str:
        """The same rows of the same table always get the same id."""
        chosen = np.zeros(row_count, np.bool_)
        chosen[rows] = True
        bitmap = np.packbits(chosen)
        subset_id = digest(data, row_count, hashlib.sha256(bitmap.tobytes()).hexdigest())
        record = {"bitmap": bitmap, "among": row_count}
        return self._store.add_records("subset", {"data": data}, {"rows": record}, subset_id)

    def rows(self, subset_id: str, row_count: int) -> Indices:
        record = self._store.record("subset", subset_id, "rows")
        if record["among"] != row_count:
            raise NotFoundError(
                f"These rows were chosen among {record['among']:,}, but the file is now read as "
                f"{row_count:,} rows. Undo that change, or open the whole table and choose again."
            )
        return np.flatnonzero(np.unpackbits(record["bitmap"])).astype(np.int32)

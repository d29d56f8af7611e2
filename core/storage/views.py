"""Shared views. One is never changed once stored, so no recipient can alter the sender's."""

from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

from mapperlab.core.records import Record, from_bytes, to_bytes
from mapperlab.core.stages import Pin
from mapperlab.core.storage.files import durable_file
from mapperlab.core.storage.store import Store, damaged


@dataclass(frozen=True)
class SharedView:
    """`address` is the page's query. `state` is the rest: selection, groups, camera, nodes."""

    data: str
    address: str
    row_count: int
    state: dict[str, Any]
    pins: tuple[Pin, ...]


class Views:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, view: SharedView) -> str:
        keys = [[pin.stage, pin.key] for pin in view.pins]
        page = {"address": view.address, "rows": view.row_count, "state": view.state, "pins": keys}
        records = {"page": page}
        records |= {f"pin-{number}": pin.record for number, pin in enumerate(view.pins)}
        with self._store.draft() as draft:
            for name, record in records.items():
                with durable_file(draft / f"{name}.npz") as file:
                    file.write(to_bytes(record))
            return self._store.commit("view", draft, {"data": view.data})

    def data_of(self, view_id: str) -> str:
        return str(self._store.about("view", view_id)["data"])

    def get(self, view_id: str) -> SharedView:
        data, page = self.data_of(view_id), self._read(view_id, "page")
        pins = tuple(
            Pin(stage, key, self._read(view_id, f"pin-{number}"))
            for number, (stage, key) in enumerate(page["pins"])
        )
        return SharedView(data, page["address"], page["rows"], page["state"], pins)

    def _read(self, view_id: str, name: str) -> Record:
        try:
            return from_bytes((self._store.folder("view", view_id) / f"{name}.npz").read_bytes())
        except (OSError, ValueError, EOFError, BadZipFile):
            self.data_of(view_id)  # It may have been deleted this instant.
            raise damaged("view") from None

"""Shared views. One is never changed once stored, so no recipient can alter the sender's."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from mapperlab.core.analysis.stages import Pin
from mapperlab.core.service.storage.readings import Reading
from mapperlab.core.service.storage.store import Store, new_id


@dataclass(frozen=True)
class SharedView:
    """`address` is the page's query. `state` is the rest: selection, groups, camera, nodes.

    `reading` is that of the whole table, also in the view of a subset.
    """

    data: str
    address: str
    reading: Reading
    state: dict[str, Any]
    pins: tuple[Pin, ...]


class Views:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, view: SharedView, join: str | None = None) -> str:
        """A view that shows the annotations `join` is deleted with them."""
        keys = [[pin.stage, pin.key] for pin in view.pins]
        page = {"address": view.address, "reading": view.reading, "state": view.state, "pins": keys}
        records = {"page": page}
        records |= {f"pin-{number}": pin.record for number, pin in enumerate(view.pins)}
        about = {"data": view.data} | ({"join": join} if join else {})
        return self._store.add_records("view", about, records, new_id())

    def get(self, view_id: str) -> SharedView:
        data = self._store.data_of("view", view_id)
        read = partial(self._store.record, "view", view_id)
        page = read("page")
        pins = tuple(
            Pin(stage, key, read(f"pin-{number}"))
            for number, (stage, key) in enumerate(page["pins"])
        )
        return SharedView(data, page["address"], page["reading"], page["state"], pins)

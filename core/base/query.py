"""Settings as the query of an address, and back."""

import json
from collections.abc import Mapping
from typing import TypeAlias
from urllib.parse import parse_qs, urlencode

from mapperlab.core.base.read_options import JOIN_OPTIONS, ReadOptions
from mapperlab.core.base.settings import Settings
from mapperlab.core.base.wording import number_text

Query: TypeAlias = Mapping[str, list[str]]

# These keys say what to open; all others are settings.
SOURCE_KEYS = ("data", "view", "subset")


def parse_query(text: str) -> Query:
    return parse_qs(text.removeprefix("?"), keep_blank_values=True)


def query_text(query: Query) -> str:
    return urlencode(query, doseq=True)


def settings_from_query(query: Query, defaults: Mapping[str, object]) -> Settings:
    """An absent key takes the table's own default; a blank one is chosen from the data."""
    values = dict(defaults)
    for name, texts in query.items():
        if name in SOURCE_KEYS:
            continue
        if not any(texts):
            values[name] = None
        else:
            several = name in Settings.model_fields and Settings.repeats(name)
            values[name] = texts if several else texts[-1]
    return Settings.parse(values)


def settings_to_query(settings: Settings, defaults: Mapping[str, object]) -> dict[str, list[str]]:
    """The shortest query from which `settings_from_query` gives `settings` back."""
    return {
        name: setting_texts(name, value)
        for name, value in vars(settings).items()
        if name in defaults or value != Settings.model_fields[name].default
    }


def setting_texts(name: str, value: object) -> list[str]:
    """A setting's value as it stands in an address or after a flag."""
    is_one_value = name in Settings.model_fields and not Settings.repeats(name)
    if isinstance(value, tuple | list) and is_one_value:
        return [json.dumps(value, separators=(",", ":"))]
    return as_texts(value)


def as_texts(value: object) -> list[str]:
    if isinstance(value, tuple | list):
        return [text for item in value for text in as_texts(item)]
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, float):
        return [number_text(value)]
    return ["" if value is None else str(value)]


def reading_entries(reading: Mapping[str, object]) -> list[str]:
    """The options among `reading` as OPTION=VALUE, which is how a second file is given its own."""
    names = (name for name in ReadOptions.model_fields if name not in JOIN_OPTIONS)
    return [f"{n}={text}" for n in names for text in as_texts(reading.get(n)) if text]

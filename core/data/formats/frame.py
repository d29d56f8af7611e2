"""Data frames, dictionaries of columns, and arrays that hold more than numbers."""

from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from mapperlab.core.base.errors import TableError
from mapperlab.core.data.limits import check_shape
from mapperlab.core.data.sheet import Sheet

_VECTORS = (list, tuple, np.ndarray)


def frame_sheet(data: Any) -> Sheet:
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.Series) or (hasattr(data, "iloc") and data.ndim == 1):
        data = data.to_frame()
    if isinstance(data, pl.DataFrame):
        named = [(column.name, column) for column in data.get_columns()]
    elif hasattr(data, "iloc"):
        named = _pandas_columns(data)
    elif isinstance(data, dict):
        named = [(str(name), _series(_as_array(cells))) for name, cells in data.items()]
    elif data.dtype.names:
        named = [(name, _series(data[name][:, 0])) for name in data.dtype.names]
    else:
        named = [("", _series(cells)) for cells in data.T]
    named = [part for name, column in named for part in _flattened(name, column)]
    if len({len(column) for _, column in named}) > 1:
        raise TableError("The columns differ in length; give each the same number of values.")
    sheet = Sheet([name for name, _ in named], [c.alias(str(n)) for n, (_, c) in enumerate(named)])
    check_shape(sheet.row_count, len(sheet.names))
    return sheet


def _pandas_columns(frame: Any) -> list[tuple[str, pl.Series]]:
    """Column by column through NumPy: polars' own conversion needs pyarrow."""
    named = [
        (" ".join(map(str, name)) if isinstance(name, tuple) else str(name), _pandas_series(cells))
        for name, cells in frame.items()
    ]
    index = frame.index
    if index.nlevels > 1 or index.dtype.kind not in "iu":
        labels = index.to_series() if index.nlevels == 1 else index.to_series().map(str)
        named.insert(0, (str(index.name or ""), _pandas_series(labels)))
    elif index.name or not np.array_equal(index, np.arange(len(index))):
        # Left unnamed, it is read as row names whatever its values.
        named.insert(0, ("", pl.Series(index.to_numpy())))
    return named


def _pandas_series(cells: Any) -> pl.Series:
    if cells.dtype.kind == "M":
        return _series((cells.dt.tz_convert(None) if cells.dt.tz else cells).to_numpy())
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind != "O":
        return _series(cells.to_numpy())
    if cells.dtype.kind in "iuf":
        return pl.Series(cells.to_numpy(np.float64, na_value=np.nan))
    series = _series(cells.astype(object).to_numpy(na_value=None))
    if cells.dtype.name != "category":
        return series
    return as_category(series, cells.cat.codes.to_numpy() if cells.cat.ordered else None)


def as_category(words: pl.Series, places: Any = None) -> pl.Series:
    """With each row's place in the order of the levels, it is an ordered category."""
    if places is None or words.dtype != pl.String:
        return words.cast(pl.Categorical)
    pairs = pl.DataFrame({"word": words, "place": places}).drop_nulls().unique().sort("place")
    return words.cast(pl.Enum(pairs["word"].unique(maintain_order=True)))


def _as_array(cells: Any) -> np.ndarray:
    try:
        return np.asarray(cells)
    except ValueError:  # Some cells hold lists, and others are blank or of another length.
        return np.fromiter(cells, object)


def _series(cells: np.ndarray) -> pl.Series:
    if not cells.ndim:
        raise TableError("Each column needs a list of values, one for each row.")
    if cells.dtype.kind in "biuf" and cells.ndim <= 2:
        native = np.float64 if cells.dtype.kind == "f" else cells.dtype.newbyteorder("=")
        return pl.Series(cells.astype(native, copy=False))
    if cells.dtype.kind in "Mm":
        return pl.Series(cells.astype(f"{cells.dtype.kind}8[us]"))
    items = cells.tolist()
    if any(isinstance(item, _VECTORS) for item in items):
        # Lists of words are read as text, below.
        with suppress(TypeError, ValueError):
            return _vector_series(items)
    texts = [item.decode(errors="replace") if isinstance(item, bytes) else item for item in items]
    return pl.Series([None if text is None else str(text) for text in texts], dtype=pl.String)


def _vector_series(items: list[Any]) -> pl.Series:
    is_blank = np.array(
        [item is None or (isinstance(item, float) and item != item) for item in items]
    )
    vectors = np.array([item for item, blank in zip(items, is_blank, strict=True) if not blank])
    if vectors.dtype.kind not in "biufO":
        raise TypeError
    values = np.full((len(items), vectors[0].size), np.nan)
    values[~is_blank] = vectors.reshape(len(vectors), -1)
    return pl.Series(values)


def _flattened(name: str, column: pl.Series) -> list[tuple[str, pl.Series]]:
    """A column of equally long lists, such as an embedding, is that many columns."""
    if isinstance(column.dtype, pl.Struct):
        parts = [(f"{name}.{part.name}", part) for part in column.struct.unnest()]
        return [flat for part in parts for flat in _flattened(*part)]
    if isinstance(column.dtype, pl.Array):
        column = column.arr.to_list()
    if isinstance(column.dtype, pl.List) and column.dtype.inner.is_numeric():
        lengths = column.list.len().drop_nulls().unique()
        if len(lengths) == 1 and lengths[0]:
            check_shape(len(column), lengths[0])
            return [(f"{name}{n + 1}", column.list.get(n)) for n in range(lengths[0])]
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
        texts = [None if cell is None else str(cell) for cell in column.to_list()]
        return [(name, pl.Series(texts, dtype=pl.String))]
    return [(name, column)]

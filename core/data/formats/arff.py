"""Weka's ARFF, read by the copy of liac-arff in scikit-learn.

SciPy's reader refuses strings, sparse rows and letters outside ASCII.
"""

import re

import polars as pl

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data import limits
from mapperlab.core.data.formats.annotated import interpret_declared
from mapperlab.core.data.formats.guarded import parse_in_worker
from mapperlab.core.data.sheet import Sheet
from mapperlab.core.data.table import Table

_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute[ \t]+('.*?'|".*?"|[^\s{]+)[ \t]*(.*)""")


def arff_table(data: bytes, options: ReadOptions) -> Table:
    return interpret_declared(parse_in_worker("ARFF file", _parse, data), options)


def _parse(data: bytes) -> Sheet:
    from sklearn.externals import _arff

    text, width = _ATTRIBUTE.subn(_plain_attribute, data.decode())
    limits.check_lines(text.count("\n") - width, width)
    parsed = _arff.loads(re.sub(r"(?im)^\s*@relation\s.*", "@relation table", text, count=1))
    limits.check_shape(len(parsed["data"]), width)
    names, cells = [], []
    for position, (name, kind) in enumerate(parsed["attributes"]):
        column = [row[position] for row in parsed["data"]]
        dtype = pl.Categorical if isinstance(kind, list) else pl.String
        names.append(name)
        cells.append(pl.Series(str(position), column, pl.Float64 if kind == "REAL" else dtype))
    return Sheet(names, cells, reading={"format": "arff"})


def _plain_attribute(found: re.Match[str]) -> str:
    """The library knows no dates, and would cut the decimals off an "integer", as Weka does not."""
    kind = re.sub(r"(?i)^(numeric|integer|real)\b.*", "real", found[2].strip())
    kind = re.sub(r"(?i)^date\b.*", "string", kind)
    return f"@attribute {found[1]} {kind}"

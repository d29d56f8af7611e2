"""The graph and the pipeline that Python callers get."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from mapperlab.api.inputs import place_rows
from mapperlab.api.keywords import ReadKeywords
from mapperlab.core.analysis.placing.placement import Placement
from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.lazy import cached_property
from mapperlab.core.base.settings import Settings
from mapperlab.core.data.scan import scan
from mapperlab.core.output import pipeline as output
from mapperlab.core.topology import graph as topology
from mapperlab.core.topology.loops.lasting import has_chance_holes

if TYPE_CHECKING:
    import pandas

_PLAIN_FIELDS = [each.name for each in fields(topology.Graph)]


@dataclass(frozen=True, eq=False, repr=False)
class Graph(topology.Graph):
    """A graph whose nodes are sets of a table's rows. It remembers how it was made.

    Attributes
    ----------
    nodes : list of arrays
        Each node's row numbers, ascending from 0.
    edges, weights : arrays
        The (m, 2) node numbers, and the rows that each pair shares.
    membership : scipy.sparse.csr_array
        Rows by nodes, with 1 where the node holds the row.
    components, loops, lasting_loops : int
        The Betti numbers β0 and β1, and the loops that the page counts.
    component_of : array
        Each node's component. Component 0 holds the most rows.
    dropped : array
        The rows that are in no node.
    settings : Settings
        The settings, with every choice filled in.

    Examples
    --------
    >>> graph = ml.mapper(ml.example("circle"), "x", intervals=6, overlap=0.3, radius=0.5)
    >>> graph.membership.shape[1] == len(graph.nodes)
    True
    """

    settings: Settings
    _pipeline: output.Pipeline = field(kw_only=True)
    # Set where the table is the caller's own array, which the caller may change afterwards.
    _checksum: int | None = field(kw_only=True)

    @classmethod
    def of(cls, pipeline: output.Pipeline, borrowed: bool = False, **own: Any) -> Self:
        built = vars(pipeline.graph)
        plain = {name: built[name] for name in _PLAIN_FIELDS}
        as_given = pipeline.table.scanned.checksum if borrowed else None
        return cls(**plain, **own, _pipeline=pipeline, _checksum=as_given)

    @property
    def pipeline(self) -> output.Pipeline:
        """The stages that made this graph: its `table`, `points`, `lens`, `reasons` and `notes`."""
        if (
            self._checksum is not None
            and self._checksum != scan(self._pipeline.table.values[:]).checksum
        ):
            raise MapperLabError(
                "The array has changed since this graph was made from it. "
                "Make the graph again, or make it from a copy of the array."
            )
        return self._pipeline

    @cached_property
    def lasting_loops(self) -> int:
        """The loops that the page counts: `loops`, without the small holes that chance leaves."""
        return self.pipeline.loops

    def to_pandas(self) -> "pandas.DataFrame":
        """What became of each row, under the index of the frame that the graph was made from.

        Returns
        -------
        pandas.DataFrame
            `nodes` lists the row's nodes, and `component` is that of the first. `dropped` says
            why a row is in none. A lens that is no column of the table has a column too.

        Examples
        --------
        >>> list(ml.mapper(ml.example("circle"), "pca1").to_pandas())
        ['nodes', 'component', 'dropped', 'pca1']
        """
        import pandas

        pipeline, held = self._pipeline, self.membership
        nodes, ends = held.indices.tolist(), held.indptr.tolist()
        firsts = np.append(self.component_of[held.indices], 0)[held.indptr[:-1]]
        columns = {
            "nodes": [nodes[start:stop] for start, stop in pairwise(ends)],
            "component": pandas.arrays.IntegerArray(firsts.astype(np.int64), self.fates > 0),
            "dropped": pandas.Categorical.from_codes(
                self.fates.astype(np.int8) - 1, list(topology.DROPPED_BECAUSE.values())
            ),
            **{name: pipeline.lens_values(name) for name in pipeline.computed_lenses},
        }
        return pandas.DataFrame(columns, pipeline.index)

    def place(self, new_rows: Any, **reading: Unpack[ReadKeywords]) -> Placement:
        """Put new rows on this graph, prepared with what was fitted to its own table.

        Parameters
        ----------
        new_rows : array, data frame, Table or path
            Rows with the columns that the graph is built on: by name, or in an array by position.
        **reading
            Options of `read_table`, beside those about cells that the graph's table was read with.

        Returns
        -------
        Placement
            For each new row, the list of the nodes that it falls in; empty if it is far from all.

        Examples
        --------
        >>> graph = ml.ball_mapper([[0, 0], [0, 1], [9, 0], [9, 1]], radius=2)
        >>> list(graph.place([[9, 0.5], [50, 50]]))
        [[1], []]
        """
        return place_rows(self.pipeline, new_rows, reading)

    def show(self, browser: bool = True, wait: bool | None = None) -> str:
        """Open the dashboard on this graph.

        Parameters
        ----------
        browser : bool, default True
            Whether to open the page in a web browser.
        wait : bool, optional
            Whether to wait for Ctrl+C. By default a script waits and a notebook does not.

        Returns
        -------
        str
            The address of the graph, which is served until Python exits.
        """
        from mapperlab.core.service.show import show

        return show(self.pipeline, browser, wait)

    def __repr__(self) -> str:
        """The page's line, which leaves out the holes that chance leaves among balls or links."""
        line = super().__repr__()
        if not (has_chance_holes(self.settings) and vars(self).get("loops")):
            return line
        with suppress(MapperLabError):
            return f"<Graph: {self.describe(self.lasting_loops)}>"
        return f"<Graph: {self.describe(None)}>"

    def _repr_svg_(self) -> str | None:
        """A notebook shows this picture, or the one line of text if there can be none."""
        from mapperlab.core.output.export.formats import export

        with suppress(MapperLabError):
            return export(self.pipeline, "svg").decode()
        return None


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion(Graph):
    """A `Graph` with a `title`, and a line `about` what it shows."""

    title: str = field(kw_only=True)
    about: str = field(kw_only=True)

    def __repr__(self) -> str:
        return f"{self.title}: {super().__repr__()}"


class Pipeline(output.Pipeline):
    """Every stage from a table to its picture, each computed when it is first needed."""

    @cached_property
    def graph(self) -> Graph:
        _ = super().graph
        # The graph gets a copy, because a cycle of references would keep large arrays alive.
        return Graph.of(copy(self))

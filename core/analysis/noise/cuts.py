"""How well a group of linked points is cut off from the rest."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mapperlab.core.analysis.noise.links import FINE
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.disjoint_set import find, unite
from mapperlab.core.base.kernel import bare_kernel
from mapperlab.core.topology.covers.average_linkage import merges

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Added to every cut, so that of two groups with no link out the larger is the stronger.
_SPARE_LINKS = FINE / 2


def isolation(links: "csr_array", is_inside: Mask) -> float:
    """The links within the group, or within the rest if those are fewer, for each that leaves."""
    own = links[is_inside].indices
    return float(_isolation(len(own), np.count_nonzero(~is_inside[own]), links.nnz))


def greatest_isolation(links: "csr_array") -> float:
    """Among all the groups that average linkage makes."""
    linked, count = links.sign(), links.shape[0]
    # A link counts for more where its ends have neighbours in common.
    pairs = merges((linked + linked * (linked @ linked)).tocsr())
    volumes, cuts = np.empty((2, len(pairs)))
    degrees = np.diff(links.indptr).astype(np.float64)
    graph = links.indptr.astype(np.int32), links.indices.astype(np.int32)
    parents, following = np.full(count, -1, np.int32), np.arange(count, dtype=np.int32)
    _cut_merges(*graph, pairs, parents, following, degrees, degrees.copy(), volumes, cuts)
    return float(_isolation(volumes, cuts, links.nnz).max(initial=0))


def _isolation(volume: Any, cut: Any, total: int) -> NDArray[Any]:
    return np.asarray((np.minimum(volume, total - volume) - cut) / (cut + _SPARE_LINKS))


@bare_kernel
def _cut_merges(
    starts: Indices,
    ends: Indices,
    pairs: Indices,
    parents: Indices,
    following: Indices,
    volume_of: Floats,
    cut_of: Floats,
    volumes: Floats,
    cuts: Floats,
) -> None:
    """The volume and the cut of each merged group. `following` holds its members in a ring."""
    for merge in range(len(pairs)):
        small = find(parents, np.int64(pairs[merge, 0]))  # type: ignore[arg-type]
        large = find(parents, np.int64(pairs[merge, 1]))  # type: ignore[arg-type]
        if parents[small] < parents[large]:
            small, large = large, small
        between, member = 0, small
        for _ in range(-parents[small]):
            for at in range(starts[member], starts[member + 1]):
                between += find(parents, np.int64(ends[at])) == large  # type: ignore[arg-type]
            member = np.int64(following[member])  # type: ignore[assignment]
        following[small], following[large] = following[large], following[small]
        unite(parents, large, small)
        root = find(parents, large)
        volumes[merge] = volume_of[root] = volume_of[large] + volume_of[small]
        cuts[merge] = cut_of[root] = cut_of[large] + cut_of[small] - 2 * between

"""How much of a table's classes a graph shows. docs/defaults.md defines the scores."""

import networkx
import numpy as np
from sklearn.neighbors import NearestNeighbors


def scores(points, labels, graph):
    held = graph.membership.astype(float)
    sizes, classes = held.sum(axis=0), labels[:, None] == np.unique(labels)
    truth = classes.argmax(axis=1)
    near = NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)

    # Each node gives a row one vote, shared among its other rows.
    shares = held * np.divide(1, sizes - 1, out=np.zeros(len(sizes)), where=sizes > 1)
    votes = shares @ (held.T @ classes) - classes * shares.sum(axis=1)[:, None]
    right = np.mean((votes.argmax(axis=1) == truth) & (votes.max(axis=1) > 1e-9))
    best = np.mean(classes[near].sum(axis=1).argmax(axis=1) == truth)
    chance = classes.mean(axis=0).max()

    beside = networkx.to_scipy_sparse_array(graph.to_networkx())
    around = held + held @ beside
    return {
        "structure": min((right - chance) / (best - chance), 1),
        "together": np.mean([(around * held[each]).sum(axis=1) > 0 for each in near.T[:5]]),
        "degree": 2 * len(graph.edges) / len(sizes),
        "size": len(sizes) / len(labels) ** 0.5,
        "class kept": min(np.mean(graph.fates[own] == 0) for own in classes.T),
    }


def ring_count(labels, graph):
    """The classes with half of their rows on a cycle of four or more of their own nodes."""
    network, count = graph.to_networkx(), 0
    for own in labels == np.unique(labels)[:, None]:
        theirs = [node for node, rows in enumerate(graph.nodes) if own[rows].mean() > 0.5]
        cycles = networkx.minimum_cycle_basis(network.subgraph(theirs))
        on_cycles = (graph.membership[:, each].sum(axis=1) > 0 for each in cycles if len(each) > 3)
        count += any(rows[own].mean() >= 0.5 for rows in on_cycles)
    return count

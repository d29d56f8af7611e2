"""Slow twins for nerves and their loops."""

from itertools import combinations

import gudhi
import numpy as np


def partition(labels):
    """The positions that share each label, whatever the labels' numbers."""
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))


def slow_nerve(sets, min_weight=1):
    """The weight of each edge, and the filled triangles."""
    sets = [set(map(int, each)) for each in sets]
    weights = {
        (a, b): shared
        for a, b in combinations(range(len(sets)), 2)
        if (shared := len(sets[a] & sets[b])) >= min_weight
    }
    triangles = [
        (a, b, c)
        for a, b in weights
        for c in range(b + 1, len(sets))
        if (a, c) in weights and (b, c) in weights and sets[a] & sets[b] & sets[c]
    ]
    return weights, triangles


def simplex_tree(vertex_count, *simplex_lists):
    tree = gudhi.SimplexTree()
    for simplices in ([[vertex] for vertex in range(vertex_count)], *simplex_lists):
        for simplex in simplices:
            tree.insert(list(simplex))
    return tree


def betti(tree):
    """β0 and β1 modulo 2, by GUDHI."""
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
    return tuple([*tree.betti_numbers(), 0, 0][:2])


def random_sets(seed):
    """Random sets, or balls round random rows, from sparse to heavily overlapping."""
    random = np.random.default_rng(seed)
    rows, count = random.integers(5, 300), random.integers(1, 60)
    if seed % 2:
        inside = random.random((count, rows)) < random.uniform(0.3, 3) / count
        inside[np.arange(count), random.integers(rows, size=count)] = True
    else:
        cloud = random.random((rows, random.integers(2, 5)))
        centres = cloud[random.integers(rows, size=count), None]
        inside = np.linalg.norm(cloud - centres, axis=2) <= random.uniform(0.1, 0.45)
    return [np.flatnonzero(each) for each in inside], int(rows)

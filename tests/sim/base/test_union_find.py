import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pcmlab.sim.base.union_find import UnionFind


def test_sets_are_the_connected_components():
    edges = np.random.default_rng(0).integers(0, 200, (150, 2))
    _, labels = connected_components(coo_array((np.ones(150), edges.T), (200, 200)), directed=False)
    sets = UnionFind(map(tuple, edges.tolist()))
    roots = np.array([sets.find(item) for item in range(200)])
    assert ((roots[:, None] == roots) == (labels[:, None] == labels)).all()

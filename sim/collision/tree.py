"""A tree of bounding boxes, laid out so that neither building nor searching it needs a stack.

Nodes are in depth-first order. A node over n items heads 2n - 1 nodes, so a search that misses it skips that many.
"""

import math

from ..native import Struct, Table, inline, kernel
from ..spatial.vectors import ONES, Vec3, greater, lesser
from .axes import below, top_axis


class Node(Struct):
    low: Vec3
    high: Vec3
    item: int  # of a leaf
    size: int  # how many items it holds


@inline
def next_overlap(nodes: Table[Node], index: int, low: Vec3, high: Vec3) -> int:
    """The first leaf from `index` on that overlaps the box, or len(nodes)."""
    while index < len(nodes):
        node = nodes[index]
        if not (below(node.low, high) & below(low, node.high)):
            index += 2 * node.size - 1
        elif node.size == 1:
            break
        else:
            index += 1
    return index


@inline
def _split(order: Table[int], centres: Table[Vec3]) -> int:
    """Part the items at the middle of their widest spread, and return how many come first."""
    low, high = ONES * math.inf, ONES * -math.inf
    for item in order:
        low, high = lesser(low, centres[item]), greater(high, centres[item])
    axis = top_axis(high - low)
    middle, count = 0.5 * (low[axis] + high[axis]), 0
    for index in range(len(order)):
        item = order[index]
        order[index], order[count] = order[count], item
        count += centres[item][axis] < middle
    return count if 0 < count < len(order) else len(order) // 2


@kernel
def build_tree(
    nodes: Table[Node], lows: Table[Vec3], highs: Table[Vec3], centres: Table[Vec3], order: Table[int]
) -> None:
    """Fill the 2n - 1 nodes over n boxes. `order` is any permutation of them, and is rearranged."""
    nodes[0].item, nodes[0].size = 0, len(order)
    for index in range(len(nodes)):
        start, size = nodes[index].item, nodes[index].size
        if size == 1:
            nodes[index].item = order[start]
        else:
            count = _split(order[start : start + size], centres)
            left, right = nodes[index + 1], nodes[index + 2 * count]
            left.item, left.size, right.item, right.size = start, count, start + count, size - count
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.size == 1:
            node.low, node.high = lows[node.item], highs[node.item]
        else:
            left = nodes[index + 1]
            right = nodes[index + 2 * left.size]
            node.low, node.high = lesser(left.low, right.low), greater(left.high, right.high)

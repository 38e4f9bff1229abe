"""Connected sets, by union-find with path halving."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class UnionFind(Generic[Item]):
    """Disjoint sets of any hashable items. An item that was never joined is a set by itself."""

    def __init__(self, pairs: Iterable[tuple[Item, Item]] = ()) -> None:
        self._parents: dict[Item, Item] = {}  # a root has no entry
        for a, b in pairs:
            self.join(a, b)

    def find(self, item: Item) -> Item:
        """The root, which is the same item for every member of a set."""
        parents = self._parents
        while item in parents:
            grandparent = parents.get(parents[item], parents[item])
            parents[item], item = grandparent, grandparent
        return item

    def join(self, a: Item, b: Item) -> bool:
        """Merges two sets under the root of `b`. Returns whether they were separate."""
        a, b = self.find(a), self.find(b)
        if a != b:
            self._parents[a] = b
        return a != b

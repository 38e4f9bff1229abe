"""Sets of numbers that can be merged."""


class Partition:
    """Union-find."""

    def __init__(self, size: int) -> None:
        self._up = list(range(size))

    def find(self, item: int) -> int:
        while self._up[item] != item:
            self._up[item] = item = self._up[self._up[item]]
        return item

    def join(self, a: int, b: int) -> bool:
        """Returns whether they were separate."""
        a, b = self.find(a), self.find(b)
        self._up[a] = b
        return a != b

"""A cable as a script sees it. The handle stays valid across edits, resets and restores."""

from .copying import Extensible
from .live_scene import LiveScene
from .samples import Present


class Cable(Extensible):
    def __init__(self, live: LiveScene, name: str) -> None:
        self._live, self.name = live, name

    def __repr__(self) -> str:
        return f"<Cable {self.name}>"

    @property
    def length(self) -> float:
        """Of its path now, straight from point to point (m). That of a slack rope is less than the scene's `length`."""
        return float(Present(self._live).cable(self.name, "length")[0])

    @property
    def tension(self) -> float:
        """The mean over the last step (N). It is negative in a push."""
        return float(Present(self._live).cable(self.name, "tension")[0])

"""The desktop app. Importing it loads no GL."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..sim import Simulation

__all__ = ["show"]


def show(sim: "Simulation") -> None:
    """Opens the window on a simulation, and returns when it is closed."""
    from .lab.lab import Lab
    from .shell.window import Window

    Window(Lab(sim)).run()

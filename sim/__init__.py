"""The simulation core. It imports no window, GL or ImGui."""

from .api.simulation import Simulation, load
from .base.errors import InputError, SimulationError

__all__ = ["InputError", "Simulation", "SimulationError", "load"]

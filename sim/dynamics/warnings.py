"""Notes where a run may be wrong. An island reports each cause once."""

from ..native import kernel
from .state import CAUSES
from .world import World


@kernel
def warn(world: World, body: int, cause: int) -> None:
    memory, work = world.island.memory, world.work
    if not memory.warned & (1 << cause):
        memory.warned |= 1 << cause
        work.warnings[work.warning_count] = body * CAUSES + cause
        work.warning_count += 1

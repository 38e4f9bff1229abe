"""Takes a range of movers through the tick: each flies by itself, or is the first of an island."""

from ..base.tolerances import OVERRUN
from ..native import Table, inline, kernel
from ..native.unit import Unit
from .free_body import fly, is_pulled
from .islands import gather_island
from .riders import bring_idle_riders
from .state import OUTRAN
from .substep import advance_island
from .warnings import warn
from .workspace import Frame
from .world import DONE, NON_FINITE, World, is_finite


@inline
def outran(world: World, index: int) -> bool:
    body = world.work.bodies[index]
    return body.travelled > body.reach + OVERRUN * world.model.bodies[index].thickness


@kernel
def copy_frames(world: World, index: int, source: Table[Frame], target: Table[Frame]) -> None:
    """Of a mover's bodies."""
    mover = world.model.movers[index]
    target[mover.body] = source[mover.body]
    for link in world.model.links[mover.first_link : mover.end_rider]:
        target[link.body] = source[link.body]


@inline
def take_island(world: World, start: int) -> int:
    work, island, helping = world.work, world.island, world.call.lane > 0
    gather_island(world, start)
    for index in island.movers[: len(island.movers) * helping]:
        copy_frames(world, index, work.borrowed, work.now)
    island.root = start
    status = advance_island(world)
    if status != DONE:
        return status
    if island.jointed:
        bring_idle_riders(world)
    for index in island.bodies:
        if work.last_attempt and outran(world, index):
            warn(world, index, OUTRAN)
    for index in island.movers:
        work.mover_states[index] = island.memory
        if helping:
            copy_frames(world, index, work.now, work.borrowed)
    load = island.size * island.substeps
    work.load, work.largest_load = work.load + load, max(work.largest_load, load)
    return DONE


@kernel
def advance_movers(world: World) -> int:
    model, work = world.model, world.work
    for index in range(world.island.first_mover, world.island.end_mover):
        body, mover = model.movers[index].body, work.movers[index]
        if mover.root != index or mover.slot >= 0 or world.state.bodies[body].absent:
            continue
        if mover.first_edge < 0 and index >= model.articulation_count and not is_pulled(world, body):
            frame = (work.borrowed if world.call.lane > 0 else work.now)[body]
            fly(world, body, frame)
            work.mover_states[index].substep = 0.0  # or it would hand an old limit to the next island that it joins
            if not is_finite(frame):
                work.culprit = body
                return NON_FINITE
            continue
        status = take_island(world, index)
        if status != DONE:
            return status
    return DONE


ISLAND = Unit("substeps", advance_movers, (World,))

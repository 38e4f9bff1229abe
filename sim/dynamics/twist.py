"""Finds the flat contacts whose friction must be spread over their area.

A face bears its load on the points of its outline. That is right for tipping, sticking and plain sliding. But the
outline resists twisting about twice as well as an even pressure does, so where torque matters, `faces` takes over.
"""

import math

from ..base.tolerances import COLLINEAR, LEAST_TWIST, MOST_TWISTING, SOLVER_NOISE, TWIST_LEVER
from ..native import Table, inline, kernel
from ..solver.cones import TANGENTS
from ..solver.problem import Block
from ..spatial.vectors import ZERO, apply, cross, dot, norm
from .state import CROWDED, Point
from .warnings import warn
from .world import World, points_of


@inline
def face_end(points: Table[Point], cones: Table[Block], start: int) -> int:
    """Where the run of points ends that share their two shapes and their normal with this one."""
    end = start + 1
    while end < len(points) and points[end].candidate == points[start].candidate:
        if dot(cones[end].frame.z, cones[start].frame.z) < 1.0 - 1e-12:
            break
        end += 1
    return end


@kernel
def torque_matters(world: World, cones: Table[Block], holders: Table[Block], mu: float) -> bool:
    """Whether the friction in `holders` may be more than an even pressure bears, under the load in `cones`.

    Any pressure bears each force and torque inside the diamond between the most of each, since their set is convex.
    """
    load, center, force, moment, spread = 0.0, ZERO, ZERO, ZERO, 0.0
    origin = cones[0].place
    for cone in cones:
        arm = cone.place - origin
        load, center, spread = (
            load + cone.impulse.z,
            center + arm * cone.impulse.z,
            spread + dot(arm, arm) * cone.impulse.z,
        )
    if not mu * load > 0.0:
        return False
    center /= load
    for holder in holders:
        friction = apply(holder.frame, holder.impulse * TANGENTS)
        force, moment = force + friction, moment + cross(holder.place - origin - center, friction)
    gyration, width = spread / load - dot(center, center), cones[len(cones) - 1].place - origin
    if gyration <= COLLINEAR * dot(width, width):  # one point bears it all
        return False
    lever = TWIST_LEVER * math.sqrt(gyration)
    noise = SOLVER_NOISE * SOLVER_NOISE * world.island.problem.tolerance * cones[0].gain.x
    weakest = mu * min(norm(cones[0].frame.x), norm(cones[0].frame.y))  # an elliptic cone has its rows scaled
    spare = max(weakest * load - norm(force), LEAST_TWIST * mu * load, noise)
    return abs(dot(moment, cones[0].frame.z)) > spare * lever


@kernel
def find_twisting(world: World) -> bool:
    """Mark the faces that were solved on their outlines and should not have been. Returns whether there are any."""
    island, found = world.island, False
    if island.heap and island.memory.tumbling > 0:  # its faces meet for moments, and its events are coarser than this
        return False
    for index in island.pairs:
        points, start = points_of(world, index), 0
        cones = island.problem.blocks[world.work.pair_work[index].first_block :]
        while start + 1 < len(points) and world.work.pairs[index].law.max_shear == 0.0:
            end = face_end(points, cones, start)
            if end - start > 1 and torque_matters(world, cones[start:end], cones[start:end], cones[start].mu):
                if len(island.movers) > MOST_TWISTING:
                    contact = world.work.pairs[index].contact
                    warn(world, contact.a if world.model.bodies[contact.a].mover >= 0 else contact.b, CROWDED)
                    return False
                for point in points[start:end]:
                    point.twisting = True
                found = True
            start = end
    return found

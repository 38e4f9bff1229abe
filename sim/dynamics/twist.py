"""Finds the flat contacts whose friction must be spread over their area.

A face bears its load on the points of its outline. That is right for tipping, sticking and plain sliding. But the
outline resists twisting about twice as well as an even pressure does, so where torque matters, `faces` takes over.
"""

import math

from ..base.tolerances import COLLINEAR, LEAST_TWIST, SOLVER_NOISE, TWIST_LEVER
from ..native import Table, inline, kernel
from ..solver.cones import TANGENTS
from ..solver.problem import Block
from ..spatial.vectors import ZERO, apply, cross, dot, norm
from .state import Point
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
def torque_matters(world: World, cones: Table[Block], mu: float) -> bool:
    """Whether the cones' friction may be more than an even pressure bears under their load.

    Any pressure bears each force and torque inside the diamond between the most of each, since their set is convex.
    """
    load, center, force, moment, spread = 0.0, ZERO, ZERO, ZERO, 0.0
    origin, frame, gain = cones[0].place, cones[0].frame, 0.0
    for cone in cones:
        arm, friction = cone.place - origin, apply(frame, cone.impulse * TANGENTS)
        load, center, spread = (
            load + cone.impulse.z,
            center + arm * cone.impulse.z,
            spread + dot(arm, arm) * cone.impulse.z,
        )
        force, moment = force + friction, moment + cross(arm, friction)
        gain = max(gain, cone.gain.x) if cone.impulse.z > 0.0 else gain
    if not mu * load > 0.0:
        return False
    center /= load
    torque = dot(moment - cross(center, force), frame.z)
    gyration, width = spread / load - dot(center, center), cones[len(cones) - 1].place - origin
    if gyration <= COLLINEAR * dot(width, width):  # one point bears it all
        return False
    noise = max(SOLVER_NOISE * SOLVER_NOISE * world.model.tolerance, world.island.problem.residual) * gain
    least, levered = max(LEAST_TWIST * mu * load, noise), torque * torque / (TWIST_LEVER * TWIST_LEVER * gyration)
    if levered <= least * least or torque * torque <= mu * mu * noise * noise * dot(width, width):
        return False  # the second where the other points bear no more than the solver's error
    weakest = mu * min(norm(frame.x), norm(frame.y))  # an elliptic cone has its rows scaled
    return math.sqrt(levered) > weakest * load - norm(force)


@kernel
def find_twisting(world: World) -> bool:
    """Mark the faces that were solved on their outlines and should not have been. Returns whether there are any."""
    island, found = world.island, False
    for index in island.pairs:
        points, start = points_of(world, index), 0
        cones = island.problem.blocks[world.work.pair_work[index].first_block :]
        while start + 1 < len(points) and world.work.pairs[index].law.max_shear == 0.0:
            end = face_end(points, cones, start)
            if end - start > 1 and cones[start].mu > 0.0 and torque_matters(world, cones[start:end], cones[start].mu):
                for point in points[start:end]:
                    point.twisting = True
                found = True
            start = end
    return found

"""Projected Gauss-Seidel: cheap, and enough wherever the first guess is good and the masses are alike."""

import math

from ..base.tolerances import INDEPENDENT, MOST_VEER
from ..native import inline, kernel
from ..spatial.vectors import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Vec3, apply, cross, dot, greater, largest, lesser, unit
from .cones import TANGENTS, limit_friction, solve_in_ball
from .patches import relax_patch
from .problem import BALL, CONE, DISC, Block, Problem, gather, load_on, opening, scatter


@inline
def relax(block: Block, impulse: Vec3, velocity: Vec3, facets: int, load: float) -> Vec3:
    """The block's next impulse, row after row, with every other block's held still."""
    response, gain = block.response, block.gain
    if block.kind == CONE:
        normal = max(0.0, impulse.z - velocity.z * gain.z)
        velocity += response.z * (normal - impulse.z)
        return limit_friction((impulse - velocity * gain) * TANGENTS, block.mu * normal, facets) + Z_AXIS * normal
    if block.kind == DISC:
        wanted, most = impulse - velocity * gain, block.high * load
        return limit_friction(wanted * TANGENTS, most.x, 0) + Z_AXIS * min(max(wanted.z, -most.z), most.z)
    if block.kind == BALL:
        return solve_in_ball(response, impulse, velocity, block.high.x * load if gain.x > 0.0 else 0.0)
    velocity += block.compliance * impulse
    low, high = block.low - impulse, block.high - impulse
    change = lesser(greater(-velocity * gain, low), high)
    if change.x == 0.0 and change.y == 0.0:
        return impulse + change
    x = change * X_AXIS
    velocity += response.x * x.x
    y = lesser(greater(-velocity * gain, low), high) * Y_AXIS
    velocity += response.y * y.y
    return impulse + x + y + lesser(greater(-velocity * gain, low), high) * Z_AXIS


@inline
def stick(block: Block, velocity: Vec3) -> Vec3:
    """The impulse that stops a lone point dead, or zero if its cone does not hold that or its rows are not independent.

    A foot gives far more along some directions than others, so row after row would take many sweeps to get there.
    """
    x, y, z = block.response
    across = cross(y, z)
    determinant = dot(x, across)
    if not determinant > INDEPENDENT * largest(block.softness) ** 3:
        return ZERO
    impulse = block.impulse - (across * velocity.x + cross(z, x) * velocity.y + cross(x, y) * velocity.z) / determinant
    most = block.mu * impulse.z
    return impulse if impulse.x * impulse.x + impulse.y * impulse.y < most * abs(most) else ZERO


@inline
def slide(block: Block, velocity: Vec3) -> Vec3:
    """The impulse that keeps a point on the surface as it slides, or zero if it does not slide as it did.

    The load follows exactly from the friction's direction, and one step of Newton's method turns that against the slip.
    """
    along, free = unit(block.impulse * TANGENTS), velocity - apply(block.response, block.impulse)
    across = cross(Z_AXIS, along)
    pushed, turned = apply(block.response, along * block.mu + Z_AXIS), apply(block.response, across * block.mu)
    load = -free.z / pushed.z
    slip, easing = free + pushed * load, turned.z / pushed.z
    slope = load * dot(across, turned - pushed * easing) - dot(along, slip)
    turn = -dot(across, slip) / slope
    if not (min(pushed.z, load, slope, -dot(along, slip)) > 0.0 and abs(turn) < MOST_VEER):
        return ZERO
    along, across = along / math.sqrt(1.0 + turn * turn), across * (turn / math.sqrt(1.0 + turn * turn))
    ray = (along + across) * block.mu + Z_AXIS
    give = dot(block.response.z, ray)
    return ray * (-free.z / give) if give > 0.5 * pushed.z else ZERO


@inline
def is_stirred(problem: Problem, block: Block, since: int) -> bool:
    stirred = False
    for tile in block.tiles:
        stirred |= problem.stirred[tile.slot] >= since
    return stirred


@kernel
def sweep(problem: Problem, number: int, everywhere: bool, stirring: float) -> float:
    """Visit each block once, or only those whose bodies the sweep before has stirred.

    Returns the largest correction, as a velocity. One that is above `stirring` stirs its bodies.
    """
    velocity, facets, worst, index = problem.velocity, problem.facets, 0.0, 0
    blocks = problem.blocks[: problem.block_count]
    while index < len(blocks):
        block, correction = blocks[index], -1.0  # squared
        if not (everywhere or is_stirred(problem, block, number - 1)):
            index += max(block.patch_size, 1)  # the rest of a patch has the same bodies
            continue
        if block.patch >= 0:
            points = blocks[index : index + block.patch_size]
            correction = relax_patch(problem.patches[block.patch], points, velocity, facets)
        if correction >= 0.0:
            index += block.patch_size
        else:
            index, block.patch, before = index + 1, -1, block.impulse
            if block.idle or (before.z == 0.0 and block.one_sided and opening(block, velocity) >= 0.0):
                continue
            relative = gather(block, velocity) + block.bias
            after = ZERO
            if block.kind == CONE and block.patch_size == 1 and facets == 0:
                most = block.mu * before.z
                sliding = dot(before * TANGENTS, before) > 0.999 * most * most
                after = slide(block, relative) if sliding else stick(block, relative)
            if after.z == 0.0:
                after = relax(block, before, relative, facets, load_on(problem, block) if block.kind >= DISC else 0.0)
            block.impulse, change = after, (after - before) * block.softness
            correction = dot(change, change)
            scatter(block, after - before, velocity)
        worst = max(worst, correction)
        if correction > stirring * stirring:
            for tile in block.tiles:
                problem.stirred[tile.slot] = number
    return math.sqrt(worst)

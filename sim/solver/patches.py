"""A patch: the points of one flat contact, whose normal impulses are found together.

However many points there are, their normal rows span three: a force and two moments. Solving for those at once
converges far sooner than point by point. It also picks, of all the loads that would hold, the one that varies
linearly across the patch, as it would between elastic bodies; and friction follows the load.
"""

import math

from ..base.tolerances import COLLINEAR, RESPONSE_FLOOR, TOGETHER
from ..native import Table, inline, kernel
from ..spatial.vectors import (
    Z_AXIS,
    ZERO,
    Vec3,
    added,
    apply,
    cross,
    diagonal,
    dot,
    outer,
)
from .cholesky import inverse_above
from .cones import TANGENTS, limit_friction
from .problem import Block, Problem, gather, response_of, scatter


@inline
def find_modes(points: Table[Block]) -> bool:
    """Give each point its value in three orthonormal patterns of load: even, tilted, and tilted the other way."""
    middle = ZERO
    for point in points:
        middle += point.place
    middle /= len(points)
    normal, along = points[0].frame.z, points[0].place - middle
    across = cross(normal, along)
    along = cross(across, normal)
    xx, xy, yy = 0.0, 0.0, 0.0
    for point in points:
        x, y = dot(point.place - middle, along), dot(point.place - middle, across)
        point.mode = Vec3(1.0, x, y)
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
    if xx == 0.0:
        return False
    lean = xy / xx
    yy -= lean * xy
    scale = Vec3(1.0 / math.sqrt(len(points)), 1.0 / math.sqrt(xx), 1.0 / math.sqrt(yy) if yy > COLLINEAR * xx else 0.0)
    for point in points:
        point.mode = (point.mode - Z_AXIS * (lean * point.mode.y)) * scale
    return True


@kernel
def make_patch(problem: Problem, patch: Block, points: Table[Block]) -> bool:
    """Its rows are the modes' sums of the points' normal rows. Returns False if the points do not lie flat."""
    count = len(points[0].tiles)
    if not find_modes(points):
        return False
    bias = ZERO
    for point in points:
        bias += point.mode * point.bias.z
    for point in points:
        if len(point.tiles) != count or abs(dot(point.mode, bias) - point.bias.z) > 0.3 * problem.tolerance:
            return False
    patch.tiles, patch.bias = problem.tiles[problem.tile_count : problem.tile_count + count], bias
    problem.tile_count += count
    for index in range(count):
        rows, slot = diagonal(ZERO), points[0].tiles[index].slot
        for point in points:
            if point.tiles[index].slot != slot:
                return False
            rows = added(rows, outer(point.tiles[index].rows.z, point.mode))
        patch.tiles[index].rows, patch.tiles[index].slot = rows, slot
    response = response_of(patch)
    floor = RESPONSE_FLOOR * (response.x.x + response.y.y + response.z.z)
    if floor == 0.0:
        return False
    patch.response = inverse_above(response, floor)  # here, its inverse
    return True


@kernel
def make_patches(problem: Problem, only_seated: bool) -> None:
    """Only where two points or more already bear a load, or else all of them, and none is out of reach."""
    blocks, made = problem.blocks[: problem.block_count], 0
    for index in range(len(blocks)):
        block = blocks[index]
        points, loaded = blocks[index : index + block.patch_size], 0
        for point in points:
            loaded += -len(points) if point.idle else point.impulse.z > 0.0
        if loaded >= max(2, len(points) * only_seated) and make_patch(problem, problem.patches[made], points):
            block.patch = made
            made += 1


@inline
def relax_patch(patch: Block, points: Table[Block], velocity: Table[Vec3], facets: int) -> float:
    """Solve the normal loads, then step every point's friction from the same velocities, so that none is favoured.

    Returns the largest correction as a squared velocity; or -1, having changed nothing, if a point would have to pull.
    """
    load, worst = ZERO, 0.0
    for point in points:
        load += point.mode * point.impulse.z
    change = -apply(patch.response, gather(patch, velocity) + patch.bias)
    load += change
    for point in points:
        if dot(point.mode, load) <= 0.0:
            return -1.0
    scatter(patch, change, velocity)
    share = TOGETHER / len(points)
    for point in points:
        before, normal, relative = point.impulse, dot(point.mode, load), gather(point, velocity) + point.bias
        friction = limit_friction((before - relative * point.gain * share) * TANGENTS, point.mu * normal, facets)
        point.impulse, point.change = friction + Z_AXIS * normal, friction - before * TANGENTS
        pressed = abs(dot(point.mode, change)) * point.softness.z + abs(relative.z)
        correction = point.change * point.softness + Z_AXIS * (pressed * share)
        worst = max(worst, dot(correction, correction))
    for point in points:
        scatter(point, point.change, velocity)
    return worst / (share * share)

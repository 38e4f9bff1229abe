"""Writing blocks of rows into the solver's problem.

A row constrains a velocity at the end of the substep, but its Jacobian J is taken at the kick. The drift after the
kick changes the row's velocity as much as the drift before it did, to second order. So that change is the row's bias:

    u(end) = J·v(after the kick) + u(just before the kick) - u(start)
"""

import math
from typing import NamedTuple

from ...base.tolerances import DRIFT_SKIN
from ...native import inline, kernel
from ...solver.problem import BOX, Block, Problem
from ...spatial.vectors import (
    ONES,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply_transposed,
    cross,
    diagonal,
    norm,
    outer,
    product,
    scaled,
)
from ..driven import carried_velocity
from ..mass_matrix import pass_rows_inward
from ..stabilization import most_shift
from ..world import World

UNBOUNDED = Vec3(math.inf, math.inf, math.inf)
NONE = Mat3(ZERO, ZERO, ZERO)


class Loads(NamedTuple):
    """What a unit impulse in each of three rows does to an articulation, on its way to the root."""

    dof: int  # where it has got to, or -1 for nowhere
    own: Vec3  # along that degree of freedom
    torques: Mat3  # on all that it carries
    forces: Mat3


@inline
def slots_of(world: World, body: int) -> int:
    mover = world.model.bodies[body].mover
    return world.model.movers[mover].slot_count if mover >= 0 else 0


@kernel
def has_room(world: World, blocks: int, slots: int) -> bool:
    problem = world.island.problem
    tiles = problem.tile_count + blocks * (slots + 1)  # and as many again for the solver's patches
    return problem.block_count + blocks <= len(problem.blocks) and 2 * tiles <= len(problem.tiles)


@inline
def new_block(problem: Problem, kind: int, frame: Mat3, impulse: Vec3) -> Block:
    block = problem.blocks[problem.block_count]
    problem.block_count += 1
    block.kind, block.frame, block.impulse, block.patch_size = kind, frame, impulse, 0
    block.tiles = problem.tiles[problem.tile_count : problem.tile_count]
    block.bias = block.start = block.offset = block.gap = block.depth = ZERO
    return block


@kernel
def new_box(problem: Problem, frame: Mat3, impulse: Vec3, low: Vec3, high: Vec3) -> Block:
    block = new_block(problem, BOX, frame, impulse)
    block.low, block.high, block.compliance = low, high, ZERO
    return block


@inline
def add_tile(problem: Problem, block: Block, slot: int, rows: Mat3) -> None:
    """To the newest block."""
    end = problem.tile_count + 1
    problem.tiles[end - 1].slot, problem.tiles[end - 1].rows = slot, rows
    block.tiles = problem.tiles[end - 1 - len(block.tiles) : end]
    problem.tile_count = end


@inline
def set_drift(block: Block, start: Vec3, before_kick: Vec3) -> None:
    block.start, block.bias = start, block.bias + (before_kick - start)


@kernel
def hold_closed(world: World, block: Block, error: Vec3, size: float) -> None:
    """Take back the error of rigid rows on something of this size.

    The integrator's own drift is taken back by a slight velocity, at no cost. Anything more is removed like an overlap,
    since as a velocity it would throw the bodies.
    """
    if norm(error) <= DRIFT_SKIN * size:
        block.offset = error / world.model.step
        block.bias += block.offset
    else:
        block.depth = error * -min(1.0, most_shift(world, size) / norm(error))
        world.island.overlapped = True


@inline
def moments(arm: Vec3, linear: Mat3) -> Mat3:
    return Mat3(cross(arm, linear.x), cross(arm, linear.y), cross(arm, linear.z))


@inline
def add_body(world: World, block: Block, index: int, point: Vec3, linear: Mat3, angular: Mat3) -> None:
    """Add to row k: linear[k]·(the body's velocity at the point) + angular[k]·(its spin), but for its joints' part."""
    body = world.model.bodies[index]
    if body.carrier >= 0 and (world.model.driven_velocity or body.mover >= 0):
        block.bias += apply_transposed(linear, carried_velocity(world, body.carrier, point))
        block.bias += apply_transposed(angular, world.work.drives[body.carrier].spin)
    if body.mover >= 0 and body.link < 0:
        work, slot, problem = world.work.bodies[index], world.work.movers[body.mover].slot, world.island.problem
        scale, turning = work.linear, added(moments(point - world.work.middle[index].center, linear), angular)
        add_tile(problem, block, slot, Mat3(linear.x * scale, linear.y * scale, linear.z * scale))
        add_tile(problem, block, slot + 1, product(work.angular, turning))


@kernel
def add_articulation(world: World, block: Block, mover: int, one: Loads, other: Loads) -> None:
    """Take two loads to the root, and turn what each degree of freedom feels of them into tiles."""
    rows, first_slot = NONE, world.work.movers[mover].slot - world.model.movers[mover].first_slot
    while one.dof >= 0 or other.dof >= 0:
        if other.dof > one.dof:
            one, other = other, one
        elif other.dof == one.dof:
            one = Loads(
                one.dof, one.own + other.own, added(one.torques, other.torques), added(one.forces, other.forces)
            )
            other = Loads(-1, ZERO, NONE, NONE)
        index = one.dof
        value, torques, forces = pass_rows_inward(world.work.dofs[index], one.own, one.torques, one.forces)
        rows = added(rows, outer(diagonal(ONES)[index % 3], value))
        one = Loads(world.model.dof_parents[index], ZERO, torques, forces)
        if max(one.dof, other.dof) < index - index % 3:
            add_tile(world.island.problem, block, first_slot + index // 3, rows)
            rows = NONE


@kernel
def add_articulations(world: World, block: Block, a: int, one: Loads, b: int, other: Loads) -> None:
    """For a load on each of two movers, which may be the same."""
    nothing = Loads(-1, ZERO, NONE, NONE)
    if one.dof >= 0:
        add_articulation(world, block, a, one, other if a == b else nothing)
    if other.dof >= 0 and (a != b or one.dof < 0):
        add_articulation(world, block, b, other, nothing)


@inline
def loads_on(world: World, index: int, point: Vec3, linear: Mat3, angular: Mat3) -> Loads:
    body = world.model.bodies[index]
    if body.link < 0:
        return Loads(-1, ZERO, NONE, NONE)
    torques = added(moments(point - world.work.movers[body.mover].origin, linear), angular)
    return Loads(world.model.links[body.link].last_dof, ZERO, torques, linear)


@kernel
def add_relative(world: World, block: Block, a: int, b: int, point: Vec3, linear: Mat3, angular: Mat3) -> None:
    """The rows measure the motion of body `a` relative to body `b`."""
    against, opposed = scaled(linear, -1.0), scaled(angular, -1.0)
    add_body(world, block, a, point, linear, angular)
    add_body(world, block, b, point, against, opposed)
    one, other = world.model.bodies[a], world.model.bodies[b]
    if one.link >= 0 or other.link >= 0:
        on_a, on_b = loads_on(world, a, point, linear, angular), loads_on(world, b, point, against, opposed)
        add_articulations(world, block, one.mover, on_a, other.mover, on_b)

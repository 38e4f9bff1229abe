"""Writing blocks of rows into the solver's problem."""

import math

from ...native import inline, kernel
from ...solver.problem import BOX, Block, Problem
from ...spatial.vectors import (
    ONES,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply,
    apply_transposed,
    cross,
    diagonal,
    outer,
    product,
    scaled,
    transposed,
)
from ..driven import carried_velocity
from ..mass_matrix import whiten_row
from ..parts import Body, Mover
from ..world import World

UNBOUNDED = Vec3(math.inf, math.inf, math.inf)
NONE = Mat3(ZERO, ZERO, ZERO)


@inline
def new_block(problem: Problem, kind: int, frame: Mat3, impulse: Vec3) -> Block:
    block = problem.blocks[problem.block_count]
    problem.block_count += 1
    block.kind, block.frame, block.impulse = kind, frame, impulse
    block.tiles = problem.tiles[problem.tile_count : problem.tile_count]
    block.bias, block.recovery, block.closure, block.patch_size = ZERO, ZERO, 0.0, 0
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
def moments(arm: Vec3, linear: Mat3) -> Mat3:
    return Mat3(cross(arm, linear.x), cross(arm, linear.y), cross(arm, linear.z))


@inline
def add_body(world: World, block: Block, index: int, point: Vec3, linear: Mat3, angular: Mat3) -> None:
    """Add to row k: linear[k]·(the body's velocity at the point) + angular[k]·(its spin).

    A tree's part waits in its freedoms until `finish_tree`.
    """
    body = world.bodies[index]
    if body.carrier >= 0 and (world.driven_velocity or body.mover >= 0):
        block.bias += apply_transposed(linear, carried_velocity(world, body.carrier, point))
        block.bias += apply_transposed(angular, world.drives[body.carrier].next.spin)
    if body.mover < 0:
        return
    mover = world.movers[body.mover]
    if body.link < 0:
        scale, turning = body.linear, added(moments(point - body.center, linear), angular)
        add_tile(world.problem, block, mover.island_slot, Mat3(linear.x * scale, linear.y * scale, linear.z * scale))
        add_tile(world.problem, block, mover.island_slot + 1, product(transposed(body.angular), turning))
        return
    sliding, turning = transposed(linear), transposed(added(moments(point - mover.origin, linear), angular))
    at = mover.links[body.link].last
    while at >= 0:
        freedom = mover.freedoms[at]
        freedom.row += apply(sliding, freedom.linear) + apply(turning, freedom.angular)
        at = freedom.parent


@kernel
def finish_tree(world: World, block: Block, mover: Mover, one: int, other: int) -> None:
    """Whiten what waits in two freedoms (-1 for none) and their ancestors, and turn it into tiles."""
    rows = NONE
    while one >= 0 or other >= 0:
        index = max(one, other)
        freedom = mover.freedoms[index]
        rows = added(rows, outer(diagonal(ONES)[index % 3], whiten_row(mover, index)))
        freedom.row = ZERO
        one, other = freedom.parent if one == index else one, freedom.parent if other == index else other
        if max(one, other) < index - index % 3:
            add_tile(world.problem, block, mover.island_slot + index // 3, rows)
            rows = NONE


@kernel
def finish_trees(world: World, block: Block, a: int, a_freedom: int, b: int, b_freedom: int) -> None:
    """For a freedom in each of two movers, which may be the same."""
    if a_freedom >= 0:
        finish_tree(world, block, world.movers[a], a_freedom, b_freedom if a == b else -1)
    if b_freedom >= 0 and (a != b or a_freedom < 0):
        finish_tree(world, block, world.movers[b], b_freedom, -1)


@inline
def last_freedom(world: World, body: Body) -> int:
    return world.movers[body.mover].links[body.link].last if body.link >= 0 else -1


@kernel
def add_relative(world: World, block: Block, a: int, b: int, point: Vec3, linear: Mat3, angular: Mat3) -> None:
    """The rows measure the motion of body `a` relative to body `b`."""
    add_body(world, block, a, point, linear, angular)
    add_body(world, block, b, point, scaled(linear, -1.0), scaled(angular, -1.0))
    one, other = world.bodies[a], world.bodies[b]
    if one.link >= 0 or other.link >= 0:
        finish_trees(world, block, one.mover, last_freedom(world, one), other.mover, last_freedom(world, other))


@kernel
def curving(world: World, index: int, point: Vec3) -> Vec3:
    """What a point's curved path adds to its mean velocity over the step, as in SHAKE."""
    body = world.bodies[index]
    if body.mover < 0 or body.carrier >= 0:
        return ZERO
    arm, spin, acceleration = point - body.center, world.states[index].spin, ZERO
    if body.link >= 0:
        link = world.movers[body.mover].links[body.link]
        spin, acceleration = link.middle_spin, link.bias + cross(link.spin_bias, arm)
    return (acceleration + cross(spin, cross(spin, arm))) * (0.5 * world.step)

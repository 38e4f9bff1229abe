"""Frees the rows of closed loops that only repeat others.

A universal joint, a door on two ball joints and a third parallel crank each have more rows than they take away degrees
of freedom. The spare ones follow from the rest only while the loop is exactly closed. The least drift gives them a
lever, on which the solver would lock the mechanism with enormous forces.

They are found by Gram-Schmidt with pivoting. The rows are taken in joint coordinates, without the masses, since a light
link would make a row that is needed look like one that is not.

The work is done in Newton's tables. A block's `best` marks its rows that may be spare, and its `change` is what is left
of their squared levers.
"""

import math

from ..base.tolerances import LOOP_PLAY, MOST_LOOP_PLAY, OPENING_LEVER, SMALLEST_LOOP, STANDING_ROW
from ..native import Table, inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import (
    ONES,
    X_AXIS,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply_transposed,
    cross,
    diagonal,
    dot,
    greater,
    largest,
    lesser,
    norm,
    outer,
    scaled,
    sums,
)
from .model import SLIDER, Joint
from .rows.blocks import NONE
from .rows.joints import closure_of
from .world import DONE, NO_MATRIX, World


@inline
def tiles_of(world: World, block: int) -> Table[Mat3]:
    """A block's rows in joint coordinates, slot by slot."""
    slots = world.island.slot_count
    return world.island.problem.matrix[block * slots : (block + 1) * slots]


@kernel
def add_entries(world: World, block: int, mover: int, dof: int, entries: Vec3) -> None:
    """What a degree of freedom adds to each of a block's three rows."""
    tiles = tiles_of(world, block)
    slot = world.work.movers[mover].slot - world.model.movers[mover].first_slot + dof // 3
    tiles[slot] = added(tiles[slot], outer(diagonal(ONES)[dof % 3], entries))


@inline
def last_dof(world: World, body: int) -> int:
    link = world.model.bodies[body].link
    return world.model.links[link].last_dof if link >= 0 else -1


@inline
def mark_rigid(world: World, index: int) -> Vec3:
    """Note which of a block's rows are held closed. Those that bore a load in the last substep count for more."""
    block = world.island.problem.blocks[index]
    high, give, bore = block.high, block.compliance, block.impulse
    rigid = Vec3(high.x > give.x == 0.0, high.y > give.y == 0.0, high.z > give.z == 0.0)
    standing = Vec3(bore.x != 0.0, bore.y != 0.0, bore.z != 0.0)
    world.island.problem.trials[index].best = rigid * (ONES + standing * STANDING_ROW)
    return rigid


@kernel
def write_closure(world: World, joint: Joint, block: int, stroke: float) -> float:
    """Its two blocks, for a radian of each hinge and a `stroke` of each slider, in units of the loop's own size.

    Returns how far the loop is open, in the same units.
    """
    model, closure, size = world.model, closure_of(joint, world.work.middle), SMALLEST_LOOP * stroke
    one, other = last_dof(world, joint.child), last_dof(world, joint.parent)
    while one != other:  # what carries both ends moves neither against the other
        index, sign = (one, 1.0) if one > other else (other, -1.0)
        mover = model.bodies[joint.child if one > other else joint.parent].mover
        one, other = (model.dof_parents[one], other) if one > other else (one, model.dof_parents[other])
        dof = world.work.dofs[index]
        velocity = dof.linear + cross(dof.angular, closure.anchor - world.work.movers[mover].origin)
        if dot(dof.angular, dof.angular) > 0.0:
            size = max(size, norm(velocity))
        else:
            velocity *= stroke
        add_entries(world, block, mover, index, apply_transposed(closure.axes, velocity) * sign)
        add_entries(world, block + 1, mover, index, apply_transposed(closure.axes, dof.angular) * sign)
    tiles = tiles_of(world, block)
    for slot in range(len(tiles)):
        tiles[slot] = scaled(tiles[slot], 1.0 / size)
    return norm(closure.shift * mark_rigid(world, block)) / size + norm(closure.rotation * mark_rigid(world, block + 1))


@kernel
def write_mimic(world: World, joint: Joint, block: int, stroke: float) -> None:
    leader = world.model.joints[joint.leader]
    own = stroke if joint.kind == SLIDER else 1.0
    led = -joint.multiplier * (stroke if leader.kind == SLIDER else 1.0)
    add_entries(world, block, joint.mover, joint.dof, X_AXIS * (own / math.hypot(own, led)))
    add_entries(world, block, leader.mover, leader.dof, X_AXIS * (led / math.hypot(own, led)))
    mark_rigid(world, block)


@inline
def squared_levers(tiles: Table[Mat3]) -> Vec3:
    x, y, z = ZERO, ZERO, ZERO
    for tile in tiles:
        x, y, z = x + tile.x * tile.x, y + tile.y * tile.y, z + tile.z * tile.z
    return sums(x, y, z)


@kernel
def take_out(world: World, count: int, chosen: int, row: int) -> None:
    """Take from every row its part along one. Most loops share no joint with that, and are left as they are."""
    problem, own = world.island.problem, tiles_of(world, chosen)
    lever, first, end = math.sqrt(problem.trials[chosen].change[row]), len(own), 0
    for slot in range(len(own)):
        problem.direction[slot] = own[slot][row] / lever
        if largest(abs(problem.direction[slot])) > 0.0:
            first, end = min(first, slot), slot + 1
    for block in range(count):
        tiles, along = tiles_of(world, block), ZERO
        for slot in range(first, end if largest(problem.trials[block].best) > 0.0 else first):
            along += apply_transposed(tiles[slot], problem.direction[slot])
        if largest(abs(along)) > 0.0:
            for slot in range(first, end):
                tiles[slot] = added(tiles[slot], outer(problem.direction[slot], -along))
            problem.trials[block].change = squared_levers(tiles)


@kernel
def keep_independent(world: World, count: int, play: float) -> None:
    """Clear the mark of the row with the most lever left, again and again, until none has more than the play."""
    trials = world.island.problem.trials
    for block in range(count):
        trials[block].change = squared_levers(tiles_of(world, block))
    while True:
        chosen, row, most = -1, 0, 0.0
        for block in range(count):
            left, marks = trials[block].change, trials[block].best
            for k in range(3 if largest(left * marks) > most else 0):
                if left[k] > play * play and left[k] * marks[k] > most:
                    chosen, row, most = block, k, left[k] * marks[k]
        if chosen < 0:
            return
        trials[chosen].best *= ONES - diagonal(ONES)[row]
        take_out(world, count, chosen, row)


@kernel
def free_spare_rows(world: World) -> int:
    """The problem has only the joints' blocks so far."""
    island, problem, stroke, opening = world.island, world.island.problem, 0.0, 0.0
    count = problem.block_count
    if count * island.slot_count > len(problem.matrix):
        return NO_MATRIX
    for index in range(count * island.slot_count):
        problem.matrix[index] = NONE
    for trial in problem.trials[:count]:
        trial.best = ZERO
    for index in island.joints:
        stroke = max(stroke, world.model.joints[index].span)
    for index in island.joints:
        joint, work = world.model.joints[index], world.work.joints[index]
        if joint.closes_loop:
            opening = max(opening, write_closure(world, joint, work.first_block + work.has_rows, stroke))
        elif joint.leader >= 0:
            write_mimic(world, joint, work.first_block + work.has_rows, stroke)
    keep_independent(world, count, min(max(LOOP_PLAY, OPENING_LEVER * opening), MOST_LOOP_PLAY))
    for index in range(count):
        block, spare = problem.blocks[index], problem.trials[index].best
        if largest(spare) > 0.0:
            room = Vec3(0.0 if spare.x else math.inf, 0.0 if spare.y else math.inf, 0.0 if spare.z else math.inf)
            block.low, block.high = greater(block.low, -room), lesser(block.high, room)
            block.impulse = lesser(greater(block.impulse, -room), room)
    return DONE


LOOPS = Unit("closed loops", free_spare_rows, (World,))

"""The rows of a pair: a pin, or a cone at each point with whatever adhesion its law adds."""

import math

from ...native import Table, inline, kernel
from ...solver.problem import CONE, Block, gather
from ...spatial.vectors import (
    ONES,
    X_AXIS,
    Y_AXIS,
    ZERO,
    Mat3,
    Vec3,
    apply,
    apply_transposed,
    cross,
    diagonal,
    dot,
    norm,
    perpendicular,
    sums,
)
from ..pairs import Pair, Point
from ..patch import centroid
from ..stabilization import allowances, close_gap
from ..world import World
from .blocks import NONE, UNBOUNDED, add_relative, add_tile, curving, new_block, new_box

SUDDEN = 1.5  # steps after a pair touches or lets go, in which its last impulses are no guide
SLIP_MASS = 1e-3  # of the lighter mover's. It adds to a sliding pad's inertia; with less, a twisting pad is not solved


@kernel
def add_pin(world: World, pair: Pair) -> None:
    contact = pair.contact
    origin = contact.a_position
    block = new_box(world.problem, diagonal(ONES), pair.pin_impulse, -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, contact.a, contact.b, origin, block.frame, NONE)
    block.bias += (origin - pair.place) / world.step
    if pair.pin_age > 0:  # before that, the spin that it has is not the one it will have
        block.bias += curving(world, contact.a, origin) - curving(world, contact.b, origin)


@kernel
def pad_direction(world: World, pair: Pair, normal: Vec3) -> Vec3:
    """A's Y axis, laid into the surface; zero if it stands along the normal."""
    axis = world.bodies[pair.contact.a].axes.y
    along = axis - normal * dot(axis, normal)
    return along / norm(along) if norm(along) > 1e-6 else ZERO


@inline
def add_cone(world: World, pair: Pair, point: Point) -> Block:
    """An elliptic cone is a round one with its tangent rows scaled."""
    normal, mu = point.normal, max(point.mu, point.mu_across)
    x = perpendicular(normal)
    frame, impulse = Mat3(x, cross(normal, x), normal), point.impulse
    guess = apply_transposed(frame, impulse)
    if point.mu != point.mu_across:
        y = pad_direction(world, pair, normal)
        if dot(y, y) > 0.0:
            frame = Mat3(cross(y, normal) * (point.mu_across / mu), y * (point.mu / mu), normal)
            size = sums(frame.x * frame.x, frame.y * frame.y, frame.z * frame.z) + ONES * 1e-12
            guess = apply_transposed(frame, impulse) * Vec3(1.0 / size.x, 1.0 / size.y, 1.0)
        else:
            mu = point.mu_across
    block = new_block(world.problem, CONE, frame, guess if guess.z > 0.0 else ZERO)
    block.mu, block.place = mu, point.position
    add_relative(world, block, pair.contact.a, pair.contact.b, point.position, frame, NONE)
    return block


@kernel
def add_slip(world: World, pair: Pair) -> tuple[int, float]:
    """Limit the whole pair's shear: put a nearly massless slider between the pad and the surface, with a stop that
    gives way at `max_shear`. Returns its slot, and its speed for a unit value there."""
    problem, mass = world.problem, world.problem.mass
    for mover in (world.bodies[pair.contact.a].mover, world.bodies[pair.contact.b].mover):
        if mover >= 0:
            mass = min(mass, world.movers[mover].mass)
    slot, scale = problem.slot_count, 1.0 / math.sqrt(SLIP_MASS * mass)
    problem.slot_count += 1
    problem.free[slot] = X_AXIS * (pair.slip / scale)
    return slot, scale


@kernel
def add_fibres(world: World, pair: Pair, points: Table[Point], slot: int, scale: float) -> None:
    problem, contact = world.problem, pair.contact
    cosine, sine = math.cos(pair.law.pull_angle), math.sin(pair.law.pull_angle)
    first = problem.block_count - len(points)  # the pair's cones
    for point in points:
        along = pad_direction(world, pair, point.normal)
        present = point.gap <= contact.clearance and dot(along, along) > 0.0
        frame = Mat3(-along * cosine - point.normal * sine, ZERO, ZERO)
        high = Vec3(math.inf, 0.0, 0.0) if present else ZERO
        block = new_box(problem, frame, X_AXIS * point.fibre if present else ZERO, ZERO, high)
        add_relative(world, block, contact.a, contact.b, point.position, frame, NONE)
        add_tile(problem, block, slot, Mat3(X_AXIS * (cosine * scale), ZERO, ZERO))
    # The stop's first guess balances the others'. Any difference would fling so light a slider far from the answer.
    guess, low = 0.0, Vec3(-pair.law.max_shear * world.step, 0.0, 0.0)
    for block in problem.blocks[first : problem.block_count]:
        guess -= apply(block.tiles[len(block.tiles) - 1].rows, block.impulse).x / scale
    if guess < low.x:
        for block in problem.blocks[first : problem.block_count]:
            block.impulse *= low.x / guess
    stop = new_box(problem, NONE, X_AXIS * max(guess, low.x), low, Vec3(math.inf, 0.0, 0.0))
    add_tile(problem, stop, slot, Mat3(X_AXIS * scale, ZERO, ZERO))


@kernel
def add_pull(world: World, pair: Pair, points: Table[Point]) -> None:
    contact = pair.contact
    frame, impulse = Mat3(ZERO, -contact.world_normal, ZERO), Y_AXIS * (pair.law.pull * world.step)
    block = new_box(world.problem, frame, impulse, impulse, impulse)
    place = centroid(points, contact.world_normal, max(contact.gap, 0.0) + contact.clearance)
    add_relative(world, block, contact.a, contact.b, place, frame, NONE)


@kernel
def add_pair(world: World, pair: Pair) -> None:
    if world.time - pair.since < SUDDEN * world.step:
        world.problem.sudden = True
    if pair.pinned:
        add_pin(world, pair)
        return
    points, fibres = world.next_points[pair.first_point : pair.end_point], pair.law.max_shear > 0.0
    slot, scale = add_slip(world, pair) if fibres else (0, 0.0)
    skin, noise = allowances(world, pair, points)
    leader = world.problem.blocks[world.problem.block_count]
    for point in points:
        block = add_cone(world, pair, point)
        if norm(point.normal - leader.frame.z) > 1e-14:
            leader = block
        leader.patch_size += 1
        close_gap(world, pair, point, block, skin, noise)
        if fibres:
            slip = apply_transposed(block.frame, pad_direction(world, pair, point.normal)) * -scale
            add_tile(world.problem, block, slot, Mat3(X_AXIS * slip.x, X_AXIS * slip.y, ZERO))
    if fibres:
        add_fibres(world, pair, points, slot, scale)
    if pair.law.pull != 0.0 and not pair.contact.apart:
        add_pull(world, pair, points)


@kernel
def read_pair(world: World, pair: Pair, blocks: Table[Block]) -> None:
    """Keep the impulses, in the order in which `add_pair` made their blocks."""
    total = ZERO
    for block in blocks:
        total += apply(block.frame, block.impulse)
    pair.contact.world_force, pair.slip = total / world.step, 0.0
    if pair.pinned:
        # Redundant pins that disagree would pile up opposed impulses, step after step.
        pair.pin_impulse = total if world.problem.residual <= 1e3 * world.tolerance else ZERO
        return
    points = world.next_points[pair.first_point : pair.end_point]
    for index in range(len(points)):
        points[index].impulse = apply(blocks[index].frame, blocks[index].impulse)
    if pair.law.max_shear > 0.0:
        for index in range(len(points)):
            points[index].fibre = blocks[len(points) + index].impulse.x
        pair.slip = max(gather(blocks[2 * len(points)], world.problem.velocity).x, 0.0)

"""The rows of a pair: a pin, or a cone at each point with whatever adhesion its law adds."""

import math

from ...base.tolerances import (
    CLEARANCE,
    SKIN,
    SLIP_MASS,
    SLIP_REVERSAL,
    SOLVER_NOISE,
    STEADY_SLIP,
    STOPPING_SLIP,
    SUDDEN,
)
from ...collision.geometry import Touch
from ...native import Table, inline, kernel
from ...solver.cones import TANGENTS
from ...solver.problem import CONE, Block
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
    scaled,
    sums,
)
from ..attraction import attracts, place_across_gap, pull_of
from ..contact_area import centroid
from ..contact_motion import move_points
from ..stabilization import allowances, close_gap
from ..state import SLIDING, STICKING, Pair, Point
from ..workspace import Frame
from ..world import World, points_of, relative_velocity
from .blocks import NONE, UNBOUNDED, add_body, add_relative, add_tile, hold_closed, new_block, new_box, set_drift


@kernel
def pin_velocity(world: World, pair: Pair, frames: Table[Frame]) -> Vec3:
    return relative_velocity(world, frames, pair.contact.a, pair.contact.b, frames[pair.contact.a].position)


@kernel
def add_pin(world: World, pair: Pair, new: bool) -> None:
    island, contact, middle = world.island, pair.contact, world.work.middle
    block = new_box(island.problem, diagonal(ONES), pair.pin_force * island.step, -UNBOUNDED, UNBOUNDED)
    add_relative(world, block, contact.a, contact.b, middle[contact.a].position, block.frame, NONE)
    set_drift(block, pin_velocity(world, pair, world.work.now), pin_velocity(world, pair, middle))
    error = contact.a_position - pair.place + block.start * island.lead
    if new and island.impact and not island.instant:  # it was made ahead of the touch, which this substep reaches
        block.offset = error / island.step
        block.bias += block.offset
    else:
        body = contact.a if world.model.bodies[contact.a].mover >= 0 else contact.b
        hold_closed(world, block, error, contact.clearance / CLEARANCE + norm(pair.place - middle[body].center))


@kernel
def pad_direction(world: World, pair: Pair, normal: Vec3) -> Vec3:
    """A's grip axis, laid into the surface; zero if it stands along the normal."""
    axis = apply(world.work.middle[pair.contact.a].axes, world.model.bodies[pair.contact.a].grip_axis)
    along = axis - normal * dot(axis, normal)
    return along / norm(along) if norm(along) > 1e-6 else ZERO


@inline
def add_point_rows(world: World, pair: Pair, point: Point, moved: Touch, block: Block) -> None:
    """Rows along the block's frame, at a point of contact."""
    a, b, normal = pair.contact.a, pair.contact.b, moved.normal
    if world.model.bodies[a].link < 0 and world.model.bodies[b].link < 0:  # the commonest rows, compiled in place
        add_body(world, block, a, moved.position, block.frame, NONE)
        add_body(world, block, b, moved.position, scaled(block.frame, -1.0), NONE)
    else:
        add_relative(world, block, a, b, moved.position, block.frame, NONE)
    start = point.velocity + normal * dot(point.velocity, point.normal - normal)  # it turns with the normal
    block.start = apply_transposed(block.frame, start)
    if not world.island.impact:
        before_kick = relative_velocity(world, world.work.middle, a, b, moved.position)
        set_drift(block, block.start, apply_transposed(block.frame, before_kick))


@kernel
def may_stick(world: World, point: Point) -> bool:
    """Whether static friction holds in this substep: the point sticks, or its slip is coming to an end."""
    slip = point.velocity - point.normal * dot(point.velocity, point.normal)
    if point.regime == SLIDING:
        return dot(slip, slip) < -STOPPING_SLIP * world.island.step * dot(slip, point.slip_rate)
    return point.regime == STICKING or norm(slip) <= SOLVER_NOISE * SOLVER_NOISE * world.model.tolerance


@inline
def add_cone(world: World, pair: Pair, point: Point, moved: Touch, frame: Mat3) -> Block:
    """An elliptic cone is a round one with its tangent rows scaled."""
    normal, mu = moved.normal, max(point.mu, point.mu_across)
    impulse = point.force * world.island.step
    guess = apply_transposed(frame, impulse)
    if point.mu != point.mu_across:
        y = pad_direction(world, pair, normal)
        if dot(y, y) > 0.0:
            frame = Mat3(cross(y, normal) * (point.mu_across / mu), y * (point.mu / mu), normal)
            size = sums(frame.x * frame.x, frame.y * frame.y, frame.z * frame.z) + ONES * 1e-12
            guess = apply_transposed(frame, impulse) * Vec3(1.0 / size.x, 1.0 / size.y, 1.0)
        else:
            mu = point.mu_across
    if point.static > point.mu and may_stick(world, point):
        mu = mu * point.static / point.mu if point.mu > 0.0 else max(mu, point.static)
    block = new_block(world.island.problem, CONE, frame, guess if guess.z > 0.0 else ZERO)
    block.mu, block.place = mu, moved.position
    add_point_rows(world, pair, point, moved, block)
    return block


@inline
def center_friction(world: World, point: Point, block: Block) -> None:
    """Friction opposes the slip at the end of the substep, so that it can stop it. While the slip cannot stop, it
    opposes the mean of the slips at the start and at the end, which is right to second order."""
    slip, reach = block.start * TANGENTS, STEADY_SLIP * world.island.step
    if point.regime == SLIDING and dot(slip, slip) > reach * reach * dot(point.slip_rate, point.slip_rate):
        block.bias, block.offset = block.bias + slip, slip
    elif point.regime == STICKING:  # any slip is the last substep's error, and reversing some of it undoes the creep
        block.offset = slip * SLIP_REVERSAL
        block.bias += block.offset


@kernel
def add_slip(world: World, pair: Pair) -> tuple[int, float]:
    """Limit the whole pair's shear: put a nearly massless slider between the pad and the surface, with a stop that
    gives way at `max_shear`. Returns its slot, and its speed for a unit value there."""
    model, problem = world.model, world.island.problem
    mass = problem.mass
    for mover in (model.bodies[pair.contact.a].mover, model.bodies[pair.contact.b].mover):
        if mover >= 0:
            mass = min(mass, model.movers[mover].mass)
    slot, scale = problem.slot_count, 1.0 / math.sqrt(SLIP_MASS * mass)
    problem.slot_count += 1
    problem.free[slot] = X_AXIS * (pair.slip / scale)
    return slot, scale


@kernel
def add_fibres(world: World, pair: Pair, points: Table[Point], moved: Table[Touch], slot: int, scale: float) -> None:
    problem, step = world.island.problem, world.island.step
    cosine, sine = math.cos(pair.law.pull_angle), math.sin(pair.law.pull_angle)
    first = problem.block_count - len(points)  # the pair's cones
    for k in range(len(points)):
        point, along = points[k], pad_direction(world, pair, moved[k].normal)
        present = point.gap <= pair.contact.clearance and dot(along, along) > 0.0
        frame = Mat3(-along * cosine - moved[k].normal * sine, ZERO, ZERO)
        high = Vec3(math.inf, 0.0, 0.0) if present else ZERO
        block = new_box(problem, frame, X_AXIS * (point.fibre * step) if present else ZERO, ZERO, high)
        add_point_rows(world, pair, point, moved[k], block)
        add_tile(problem, block, slot, Mat3(X_AXIS * (cosine * scale), ZERO, ZERO))
    # The stop's first guess balances the others'. Any difference would fling so light a slider far from the answer.
    guess, low = 0.0, Vec3(-pair.law.max_shear * step, 0.0, 0.0)
    for block in problem.blocks[first : problem.block_count]:
        guess -= apply(block.tiles[len(block.tiles) - 1].rows, block.impulse).x / scale
    if guess < low.x:
        for block in problem.blocks[first : problem.block_count]:
            block.impulse *= low.x / guess
    stop = new_box(problem, NONE, X_AXIS * max(guess, low.x), low, Vec3(math.inf, 0.0, 0.0))
    add_tile(problem, stop, slot, Mat3(X_AXIS * scale, ZERO, ZERO))


@kernel
def add_pull(world: World, index: int, points: Table[Point], moved: Table[Touch]) -> None:
    pair = world.work.pairs[index]
    contact, nearest = pair.contact, 0
    for k in range(len(points)):
        nearest = k if points[k].gap < points[nearest].gap else nearest
    frame, impulse = Mat3(ZERO, -moved[nearest].normal, ZERO), Y_AXIS * (pull_of(world, pair) * world.island.step)
    block = new_box(world.island.problem, frame, impulse, impulse, impulse)
    most_gap, carried, count = max(contact.gap, 0.0) + contact.clearance, ZERO, 0
    for k in range(len(points)):
        if points[k].gap <= most_gap:
            carried, count = carried + moved[k].position - points[k].position, count + 1
    place = centroid(points, contact.world_normal, most_gap) + carried / count
    if contact.apart:
        place = place_across_gap(world, index, points[nearest], place)
    add_relative(world, block, contact.a, contact.b, place, frame, NONE)


@kernel
def add_points(world: World, index: int) -> None:
    island, pair, points = world.island, world.work.pairs[index], points_of(world, index)
    moved, fibres = island.moved[: len(points)], pair.law.max_shear > 0.0
    if island.impact:
        for k in range(len(points)):
            moved[k].position, moved[k].normal = points[k].position, points[k].normal
    else:
        move_points(world, index)
    slot, scale = add_slip(world, pair) if fibres else (0, 0.0)
    skin, noise = allowances(world, pair, world.work.pair_work[index], points)
    leader, frame, twisting = island.problem.blocks[0], NONE, False
    for point in points:
        twisting = twisting or point.twisting
        island.turning = island.turning or point.rolling + point.spinning > 0.0
    island.faced = island.faced or twisting
    for k in range(len(points)):
        normal = moved[k].normal
        apart = twisting and k > 0 and points[k].candidate != points[k - 1].candidate  # so shapes bear by their areas
        if apart or dot(normal - frame.z, normal - frame.z) > 1e-28:
            leader, tangent = island.problem.blocks[island.problem.block_count], perpendicular(normal)
            frame = Mat3(tangent, cross(normal, tangent), normal)
        block = add_cone(world, pair, points[k], moved[k], frame)
        leader.patch_size += 1
        if not (fibres or island.impact):
            center_friction(world, points[k], block)
        close_gap(world, pair, world.work.pair_work[index], points[k], block, skin, noise)
        if fibres:
            slip = apply_transposed(block.frame, pad_direction(world, pair, moved[k].normal)) * -scale
            add_tile(island.problem, block, slot, Mat3(X_AXIS * slip.x, X_AXIS * slip.y, ZERO))
    if fibres:
        add_fibres(world, pair, points, moved, slot, scale)
    if attracts(world, pair):
        add_pull(world, index, points, moved)


@kernel
def add_pair(world: World, index: int) -> None:
    island, pair, work = world.island, world.work.pairs[index], world.work.pair_work[index]
    work.first_block = island.problem.block_count
    if island.time - pair.since < SUDDEN * island.step:
        for point in points_of(world, index):
            touches = point.approach > 0.0 or point.gap <= SKIN * point.thickness
            island.arrivals += touches and dot(point.force, point.normal) <= 0.0
    if pair.pinned:
        add_pin(world, pair, work.new_pin)
    elif pair.end_point > pair.first_point:
        add_points(world, index)
    work.end_block = island.problem.block_count

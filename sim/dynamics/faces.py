"""The friction of a twisting face.

It still bears its load on its outline, so it tips as before. But those points become frictionless, and one block gives
the force and the torque of the whole area, within an ellipsoid that touches its `limit_surface`.
"""

import math

from ..base.tolerances import (
    COLLINEAR,
    FACE_SOLVES,
    FACE_TOLERANCE,
    LEAST_AREA,
    LIMIT_ITERATIONS,
    SLIP_REVERSAL,
    SOLVER_NOISE,
    STEADY_SLIP,
)
from ..native import Table, inline, kernel
from ..native.unit import Unit
from ..solver.cones import TANGENTS, solve_in_ball
from ..solver.problem import BALL, Block, gather, load_on, scatter
from ..spatial.vectors import (
    X_AXIS,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    added,
    apply,
    apply_transposed,
    dot,
    inverted,
    largest,
    norm,
    product,
    product_transposed,
    scaled,
)
from .budget import solve_again
from .face_area import add_area, lever_of, touching
from .limit_surface import fit_pressure, moments_of, tangent_ellipsoid
from .load_sharing import share_if_open
from .phases import ADD_FACES, ADD_TURNING, HAND_OUT, SETTLE_FACES
from .rolling import add_turning_friction, read_turning_friction
from .rows.blocks import NONE, add_tile, has_room, new_block, slots_of
from .rows.results import is_brief
from .stabilization import is_closed
from .state import SLIDING, STICKING, Point
from .twist import face_end, torque_matters
from .workspace import FrictionPatch, Side
from .world import DONE, NO_ROWS, World, points_of


@inline
def cones_of(world: World, patch: FrictionPatch) -> Table[Block]:
    return world.island.problem.blocks[patch.first_cone : patch.first_cone + patch.count]


@inline
def place_of(patch: FrictionPatch, cone: Block) -> Vec3:
    return lever_of(patch, cone.frame, cone.place - patch.middle)


@inline
def slip_from(patch: FrictionPatch, cones: Table[Block], k: int) -> Mat3:
    """Velocity is linear over a face, so its slip is a sum over the cones of this times their own."""
    lever = place_of(patch, cones[k]) * patch.inverse_spread
    return scaled(Mat3(Vec3(patch.share, 0.0, lever.x), Vec3(0.0, patch.share, lever.y), ZERO), touching(patch, k))


@kernel
def press(world: World, patch: FrictionPatch) -> Table[Side]:
    """Fit the pressure to the cones' normal impulses. Returns the part of the face that bears it."""
    load = ZERO
    for cone in cones_of(world, patch):
        load += place_of(patch, cone) * cone.impulse.z
    return fit_pressure(patch, load, world.island.sides[world.island.side_count :])


@kernel
def write_rows(world: World, patch: FrictionPatch, rows: Mat3, wrench: Vec3) -> None:
    """Give the face's block an ellipsoid, and a first guess."""
    block, patch.rows = world.island.problem.blocks[patch.block], rows
    block.start, block.offset = apply(rows, patch.start), apply(rows, patch.offset)
    block.bias, block.impulse = block.offset, apply_transposed(inverted(rows), wrench)
    for tile in block.tiles:
        tile.rows = NONE
    cones = cones_of(world, patch)
    for k in range(len(cones)):
        if not touching(patch, k):
            continue
        cone, share = cones[k], product(rows, slip_from(patch, cones, k))
        block.bias += apply(share, cone.bias - cone.offset)
        for index in range(len(cone.tiles)):
            tile = block.tiles[index]
            tile.rows = added(tile.rows, product_transposed(cone.tiles[index].rows, share))


@kernel
def measure(world: World, patch: FrictionPatch, cones: Table[Block], points: Table[Point]) -> bool:
    """Find the points that touch, and their middle and size. Returns whether friction there has any lever."""
    middle, square, spread, count, patch.closed = ZERO, 0.0, 0.0, 0, 0
    for k in range(len(cones)):
        if is_closed(world.work.pair_work[patch.pair], points[k]):
            middle, count, patch.closed = middle + cones[k].place, count + 1, patch.closed | 1 << k
    if count < 2:
        return False
    middle, patch.share = middle / count, 1.0 / count
    for k in range(len(cones)):
        square += dot(cones[k].place - middle, cones[k].place - middle) * touching(patch, k)
    patch.middle, patch.size = middle, math.sqrt(square / count)
    for k in range(len(cones)):
        spread += dot(place_of(patch, cones[k]), place_of(patch, cones[k]) * TANGENTS) * touching(patch, k)
    patch.inverse_spread = 1.0 / spread
    return spread > COLLINEAR


@kernel
def spread_friction(world: World, patch: FrictionPatch) -> int:
    """Move the friction of the patch's cones to a block of its own, unless it has no area."""
    island, cones, points = world.island, cones_of(world, patch), points_of(world, patch.pair)[patch.first_point :]
    first = island.side_count
    if measure(world, patch, cones, points):
        add_area(world, patch, cones)
    if 3 * island.side_count - 2 * first > len(island.sides):  # `cut_off` needs twice their room
        return NO_ROWS
    patch.sides = island.sides[first : island.side_count]
    patch.moments = moments_of(patch.sides)
    if not patch.moments.z.z > LEAST_AREA:
        island.patch_count, island.side_count = island.patch_count - 1, first
        return DONE
    block = new_block(island.problem, BALL, NONE, ZERO)
    for tile in cones[0].tiles:
        add_tile(island.problem, block, tile.slot, NONE)
    mu, start, rate, wrench, sliding, sticking = math.inf, ZERO, ZERO, ZERO, not island.impact, not island.impact
    for k in range(len(cones)):
        cone, point = cones[k], points[k]
        start += apply(slip_from(patch, cones, k), cone.start)
        rate += apply(slip_from(patch, cones, k), apply_transposed(cone.frame, point.slip_rate)) * island.step
        wrench += cone.impulse * TANGENTS + Z_AXIS * dot(cone.impulse * TANGENTS, place_of(patch, cone))
        sliding = sliding and (point.regime == SLIDING or point.load == 0.0)
        sticking = sticking and (point.regime == STICKING or point.load == 0.0)
        mu, cone.mu, cone.impulse = min(mu, cone.mu), 0.0, cone.impulse * Z_AXIS
    block.first_cone, block.cone_count, block.high = patch.first_cone, patch.count, X_AXIS * mu
    steady = sliding and norm(start) > STEADY_SLIP * norm(rate)  # as `center_friction`
    patch.start, patch.offset = start, start * (1.0 if steady else SLIP_REVERSAL if sticking else 0.0)
    loaded, slip = press(world, patch), start + rate * 0.5 if steady else start
    if sticking or norm(start) <= SOLVER_NOISE * SOLVER_NOISE * world.model.tolerance:  # as the wrench would start it
        spin = (wrench.z - dot(wrench, patch.centre * TANGENTS)) / (patch.gyration * patch.gyration)
        slip = (wrench - patch.centre * spin) * TANGENTS + Z_AXIS * spin
    write_rows(world, patch, tangent_ellipsoid(patch, loaded, slip), wrench)
    return DONE


@kernel
def new_patch(world: World, pair: int, first_point: int, end_point: int) -> FrictionPatch:
    island = world.island
    patch = island.patches[island.patch_count]
    island.patch_count += 1
    patch.pair, patch.first_point, patch.count = pair, first_point, end_point - first_point
    patch.first_cone, patch.block = world.work.pair_work[pair].first_block + first_point, island.problem.block_count
    return patch


@kernel
def add_faces(world: World, rolling: bool) -> int:
    """Give a block to each face that is marked as twisting and has none yet, or else to each that resists `rolling`."""
    island = world.island
    for index in island.pairs:
        pair, points, start = world.work.pairs[index], points_of(world, index), 0
        cones = island.problem.blocks[world.work.pair_work[index].first_block :]
        while start < len(points):
            end, twisting = face_end(points, cones, start), False
            for point in points[start:end]:
                twisting = twisting or point.twisting
            twisting = twisting and end - start > 1 and cones[start].mu > 0.0 and pair.law.max_shear == 0.0
            turning = rolling and points[start].rolling + points[start].spinning > 0.0
            slots = slots_of(world, pair.contact.a) + slots_of(world, pair.contact.b)
            if (twisting or turning) and not has_room(world, 2, slots):
                return NO_ROWS
            if turning:
                add_turning_friction(world, new_patch(world, index, start, end))
            elif twisting and not rolling and spread_friction(world, new_patch(world, index, start, end)) != DONE:
                return NO_ROWS
            start = end
    return DONE


@kernel
def refit(world: World, patch: FrictionPatch) -> bool:
    """Follow the solved pressure and slip, with all other impulses held. Returns whether the friction has changed."""
    problem = world.island.problem
    block, rows, back = problem.blocks[patch.block], patch.rows, inverted(patch.rows)
    bound, impulse = block.high.x * load_on(problem, block), block.impulse
    if not bound > 0.0:
        return False
    loaded, solved = press(world, patch), apply_transposed(rows, impulse)
    response, wrench = product_transposed(product(back, block.response), back), solved
    slip = apply(back, gather(block, problem.velocity) + block.bias)
    for _ in range(LIMIT_ITERATIONS):
        rows, before, size = tangent_ellipsoid(patch, loaded, apply(back, impulse)), wrench, norm(impulse)
        back, velocity = inverted(rows), apply(rows, slip + apply(response, wrench - solved))
        own = product_transposed(product(rows, response), rows)
        impulse = solve_in_ball(own, apply_transposed(back, wrench), velocity, bound)
        wrench = apply_transposed(rows, impulse)
        holds = norm(impulse) + LIMIT_ITERATIONS * abs(norm(impulse) - size) < (1.0 - FACE_TOLERANCE) * bound
        if holds or max(norm(wrench - before), abs(norm(impulse) - size)) < 0.3 * FACE_TOLERANCE * bound:
            break
    change = norm(wrench - solved)
    if not (change > FACE_TOLERANCE * bound and change * largest(block.softness) > problem.tolerance):
        return False
    write_rows(world, patch, rows, wrench)
    return True


@kernel
def settle_faces(world: World) -> int:
    """Solve again with the faces that have just been marked, and until each ellipsoid touches where its face slips."""
    island, known = world.island, world.island.patch_count
    if island.newly_twisting:
        if add_faces(world, False) != DONE:
            return NO_ROWS
        if island.patch_count > known:
            solve_again(world)
    shared = False
    for solves in range(1, FACE_SOLVES + 1):
        shared, changed = share_if_open(world) or shared, False  # each time, since a solve may wander among open loads
        for patch in island.patches[: island.patch_count]:
            if island.problem.blocks[patch.block].kind == BALL:
                changed = refit(world, patch) or changed
        if changed or shared:
            solve_again(world, shared and (solves == FACE_SOLVES or not changed))
        if not changed or (island.heap and island.problem.residual > island.tolerance):  # which has spent its effort
            break
    return DONE


@kernel
def hand_out(world: World, patch: FrictionPatch) -> None:
    """Give the face's force and torque to the loaded points of its outline, as evenly as keeps each within its cone.

    That is weighted least squares, with each point's weight divided by the share of its cone that it took (Lawson).
    """
    problem, cones = world.island.problem, cones_of(world, patch)
    block = problem.blocks[patch.block]
    wrench, mu = apply_transposed(patch.rows, block.impulse), block.high.x
    force, most = norm(wrench * TANGENTS), mu * load_on(problem, block)
    if force > most:  # an ellipsoid that is not quite settled reaches a little past Coulomb's limit
        scatter(block, block.impulse * (most / force - 1.0), problem.velocity)
        wrench *= most / force
    for cone in cones:
        cone.mode, cone.change = place_of(patch, cone), Z_AXIS * cone.impulse.z
    for _ in range(LIMIT_ITERATIONS):
        centre, spread, most = Z_AXIS * 1e-150, 0.0, 0.0
        for cone in cones:
            centre += cone.mode * cone.change.z
        total, centre = centre.z, centre / centre.z
        for cone in cones:
            spread += dot(cone.mode - centre, cone.mode - centre) * cone.change.z
        torque = (wrench.z - dot(wrench, centre * TANGENTS)) / spread if spread > 1e-3 * total else 0.0
        for cone in cones:
            friction = (wrench / total + (cone.mode - centre) * torque) * TANGENTS * cone.change.z
            share = norm(friction) / (mu * cone.impulse.z) if cone.impulse.z > 0.0 else 0.0
            cone.impulse, most = friction + Z_AXIS * cone.impulse.z, max(most, share)
            cone.change /= share + FACE_TOLERANCE
        if most <= 1.0 + FACE_TOLERANCE:
            break
    twisting = is_brief(world) or torque_matters(world, cones, mu)
    for point in points_of(world, patch.pair)[patch.first_point : patch.first_point + patch.count]:
        point.twisting = twisting


@kernel
def run_faces(world: World) -> int:
    island = world.island
    if island.phase in (ADD_TURNING, ADD_FACES):
        return add_faces(world, island.phase == ADD_TURNING)
    if island.phase == SETTLE_FACES:
        return settle_faces(world)
    for patch in island.patches[: island.patch_count]:
        if island.phase == HAND_OUT and island.problem.blocks[patch.block].kind == BALL:
            hand_out(world, patch)
        elif island.phase != HAND_OUT and island.problem.blocks[patch.block].kind != BALL:
            read_turning_friction(world, patch)
    return DONE


FACES = Unit("friction of faces", run_faces, (World,))

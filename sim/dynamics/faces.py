"""Friction whose bounds follow the normal forces: that of a twisting face, and that against rolling and spinning.

A twisting face still bears its load on its outline, so it tips as before. But those points become frictionless, and
friction acts at samples of the whole area, each under the pressure that a load with the same resultant puts there.
"""

import math

from ..base.tolerances import BOUND_TOLERANCE, COLLINEAR, STEADY_SLIP
from ..collision.geometry import CYLINDER
from ..native import Table, inline, kernel
from ..native.unit import Unit
from ..solver.cones import TANGENTS, limit_friction
from ..solver.problem import DISC, Block
from ..spatial.vectors import (
    X_AXIS,
    Z_AXIS,
    ZERO,
    Mat3,
    Vec3,
    apply,
    apply_transposed,
    cross,
    dot,
    largest,
    norm,
    perpendicular,
    scaled,
)
from .load_sharing import share_loads
from .narrow_phase import colliders_of
from .phases import ADD_DISCS, SHARE_LOADS, UPDATE_BOUNDS
from .pressure import MOST_SAMPLES, RIM, fit_pressure, place_on_line, place_samples
from .rows.blocks import NONE, add_relative, add_tile, has_room, new_block, set_drift, slots_of
from .rows.results import is_brief
from .stabilization import is_closed
from .state import SLIDING
from .twist import face_end, torque_matters
from .workspace import FrictionPatch
from .world import DONE, NO_ROWS, World, points_of


@inline
def cones_of(world: World, patch: FrictionPatch) -> Table[Block]:
    return world.island.problem.blocks[patch.first_cone : patch.first_cone + patch.count]


@inline
def discs_of(world: World, patch: FrictionPatch) -> Table[Block]:
    return world.island.problem.blocks[patch.first_disc : patch.end_disc]


@kernel
def new_patch(world: World, first_point: int, end_point: int, spread: bool) -> FrictionPatch:
    island = world.island
    patch = island.patches[island.patch_count]
    island.patch_count += 1
    patch.pair, patch.first_point, patch.count, patch.spread = island.pair, first_point, end_point - first_point, spread
    patch.first_cone = world.work.pair_work[island.pair].first_block + first_point
    patch.first_disc = patch.end_disc = island.problem.block_count
    return patch


@kernel
def set_bounds(world: World, patch: FrictionPatch) -> bool:
    """From the present normal impulses. Returns whether that has changed them enough to matter."""
    cones, discs, load, center = cones_of(world, patch), discs_of(world, patch), 0.0, ZERO
    for cone in cones:
        load, center = load + cone.impulse.z, center + cone.place * cone.impulse.z
    if patch.spread and load > 0.0:
        offset = (center / load - patch.middle) / patch.size
        pressure, total = fit_pressure(discs, Vec3(1.0, dot(offset, patch.along), dot(offset, patch.across))), 0.0
        for disc in discs:
            disc.change = X_AXIS * (disc.room * max(dot(pressure, disc.mode), 0.0))
            total += disc.change.x
        load = patch.mu * load / total if total > 0.0 else 0.0
    elif not patch.spread:
        point = points_of(world, patch.pair)[patch.first_point]
        discs[0].change = Vec3(point.rolling, 0.0, point.spinning) / patch.size
    change, total = 0.0, 0.0
    for disc in discs:
        bounds = disc.change * load if load > 0.0 else ZERO
        change, total, disc.high = change + largest(abs(bounds - disc.high)), total + largest(bounds), bounds
        third = min(max(disc.impulse.z, -bounds.z), bounds.z)
        disc.impulse = limit_friction(disc.impulse * TANGENTS, bounds.x, 0) + Z_AXIS * third
    return change > BOUND_TOLERANCE * total and change * cones[0].softness.x > world.island.problem.tolerance


@kernel
def new_disc(world: World, frame: Mat3, impulse: Vec3) -> Block:
    disc = new_block(world.island.problem, DISC, frame, impulse)
    disc.low = disc.high = disc.compliance = ZERO
    return disc


@kernel
def add_turning_friction(world: World, first_point: int, end_point: int, whole: bool) -> None:
    """Rows that measure how fast the two bodies turn against each other, along the surface and about its normal."""
    island, pair, patch = (
        world.island,
        world.work.pairs[world.island.pair],
        new_patch(world, first_point, end_point, False),
    )
    a, b, cone, now, middle = (
        pair.contact.a,
        pair.contact.b,
        cones_of(world, patch)[0],
        world.work.now,
        world.work.middle,
    )
    patch.size, tangent = points_of(world, island.pair)[first_point].thickness, perpendicular(cone.frame.z)
    rows = scaled(Mat3(tangent, cross(cone.frame.z, tangent), cone.frame.z), patch.size)
    guess = apply_transposed(rows, pair.torque) * (island.step / (patch.size * patch.size))
    disc = new_disc(world, NONE, guess if whole else ZERO)
    add_relative(world, disc, a, b, cone.place, NONE, rows)
    set_drift(
        disc, apply_transposed(rows, now[a].spin - now[b].spin), apply_transposed(rows, middle[a].spin - middle[b].spin)
    )
    patch.end_disc, patch.along, patch.across = patch.first_disc + 1, rows.x, rows.y
    set_bounds(world, patch)


@kernel
def flatten(patch: FrictionPatch, cones: Table[Block]) -> Vec3:
    """Give each cone its place in the face's principal axes. Returns 1/Σ1, 1/Σx² and 1/Σy², or 0 across a line."""
    middle, spread, normal = ZERO, ZERO, cones[0].frame.z
    for cone in cones:
        middle += cone.place / len(cones)
    along = perpendicular(normal)
    across, xy = cross(normal, along), 0.0
    for cone in cones:
        x, y = dot(cone.place - middle, along), dot(cone.place - middle, across)
        spread, xy = spread + Vec3(0.0, x * x, y * y), xy + x * y
    angle = 0.5 * math.atan2(2.0 * xy, spread.y - spread.z)
    patch.middle, patch.size = middle, math.sqrt((spread.y + spread.z) / len(cones))
    patch.along = along * math.cos(angle) + across * math.sin(angle)
    patch.across, spread = cross(normal, patch.along), ZERO
    for cone in cones:
        offset = (cone.place - middle) / patch.size
        cone.mode = Vec3(1.0, dot(offset, patch.along), dot(offset, patch.across))
        spread += cone.mode * cone.mode
    return Vec3(1.0 / spread.x, 1.0 / spread.y, 1.0 / spread.z if spread.z > COLLINEAR * spread.y else 0.0)


@kernel
def is_cap(world: World, patch: FrictionPatch, cones: Table[Block]) -> bool:
    """Whether the outline is that of a cylinder's whole cap."""
    pair, point = world.work.pairs[patch.pair], points_of(world, patch.pair)[patch.first_point]
    for collider in colliders_of(world, pair, world.work.pair_work[patch.pair].first_candidate + point.candidate):
        shape, on_rim = world.work.shapes[collider], len(cones) > 4
        for cone in cones:
            on_rim = on_rim and abs(norm(cone.place - patch.middle) - shape.radius) < 1e-3 * shape.radius
        if shape.kind == CYLINDER and on_rim:
            return True
    return False


@kernel
def add_sample(world: World, patch: FrictionPatch, weights: Vec3, cones: Table[Block]) -> None:
    """Give the next block its rows. Velocity is linear over a face, so they are a blend of the outline's."""
    island, points = world.island, points_of(world, patch.pair)[patch.first_point :]
    disc, slip_rate, sliding = new_disc(world, cones[0].frame, ZERO), ZERO, True
    disc.place = patch.middle + (patch.along * disc.mode.y + patch.across * disc.mode.z) * patch.size
    for tile in cones[0].tiles:
        add_tile(island.problem, disc, tile.slot, NONE)
    for k in range(len(cones)):
        cone = cones[k]
        share = dot(disc.mode * weights, cone.mode)
        disc.bias += (cone.bias - cone.offset) * TANGENTS * share
        disc.start += cone.start * TANGENTS * share
        disc.impulse += cone.impulse * TANGENTS * (share * len(cones))
        slip_rate += points[k].slip_rate * share
        sliding = sliding and (points[k].regime == SLIDING or points[k].load == 0.0)
        for index in range(len(cone.tiles)):
            rows, own = cone.tiles[index].rows, disc.tiles[index].rows
            disc.tiles[index].rows = Mat3(own.x + rows.x * share, own.y + rows.y * share, ZERO)
    disc.impulse *= disc.room
    if sliding and norm(disc.start) > STEADY_SLIP * island.step * norm(slip_rate):  # as `center_friction`
        disc.bias, disc.offset, disc.impulse = disc.bias + disc.start, disc.start, disc.start * -1e30


@kernel
def spread_friction(world: World, first_point: int, end_point: int) -> None:
    island, points, work = world.island, points_of(world, world.island.pair), world.work.pair_work[world.island.pair]
    problem, patch = island.problem, new_patch(world, first_point, end_point, True)
    cones, closed = cones_of(world, patch), 0
    for point in points[first_point:end_point]:
        closed += is_closed(work, point)
    weights, samples = flatten(patch, cones), problem.blocks[problem.block_count :]
    if closed == len(cones):
        count = place_samples(cones, weights.z == 0.0, is_cap(world, patch, cones), samples)
    else:  # it stands on an edge, or on a corner
        count = place_on_edge(world, patch, samples)
    area = 0.0
    for sample in samples[:count]:
        area += sample.room
    if not (area > 0.0 and patch.size > 0.0):
        island.patch_count -= 1
        return
    for k in range(count):
        samples[k].room /= area
    for k in range(len(cones)):
        if is_closed(work, points[first_point + k]):
            samples[count].mode, samples[count].room = cones[k].mode, RIM / len(cones)
            count += 1
    for _ in range(count):
        add_sample(world, patch, weights, cones)
    patch.end_disc, patch.mu = problem.block_count, math.inf
    for k in range(len(cones)):
        cone = cones[k]
        patch.mu, cone.mu, cone.impulse = min(patch.mu, cone.mu), 0.0, cone.impulse * Z_AXIS
        if points[first_point + k].regime != SLIDING:
            cone.bias, cone.offset = cone.bias - cone.offset * TANGENTS, cone.offset * Z_AXIS
    set_bounds(world, patch)


@kernel
def place_on_edge(world: World, patch: FrictionPatch, samples: Table[Block]) -> int:
    """Samples between the two closed points that are farthest apart."""
    work, points, cones = world.work.pair_work[patch.pair], points_of(world, patch.pair), cones_of(world, patch)
    first, last = ZERO, ZERO
    for i in range(len(cones)):
        for j in range(i):
            both = is_closed(work, points[patch.first_point + i]) and is_closed(work, points[patch.first_point + j])
            if both and norm(cones[i].mode - cones[j].mode) > norm(last - first):
                first, last = cones[i].mode, cones[j].mode
    return place_on_line(first, last, samples) if norm(last - first) > 0.0 else 0


@kernel
def add_discs(world: World) -> int:
    island, pair, points = world.island, world.work.pairs[world.island.pair], points_of(world, world.island.pair)
    cones, start = island.problem.blocks[world.work.pair_work[island.pair].first_block :], 0
    slots = slots_of(world, pair.contact.a) + slots_of(world, pair.contact.b)
    while start < len(points):
        end, twisting = face_end(points, cones, start), False
        if not has_room(world, 1 + MOST_SAMPLES + end - start, slots):
            return NO_ROWS
        if points[start].rolling + points[start].spinning > 0.0:
            add_turning_friction(world, start, end, end - start == len(points))
        for point in points[start:end]:
            twisting = twisting or point.twisting
        if twisting and end - start > 1 and not island.impact and pair.law.max_shear == 0.0:
            spread_friction(world, start, end)
        start = end
    return DONE


@kernel
def read_patch(world: World, patch: FrictionPatch) -> None:
    """A face's friction is handed to the points of its outline, in proportion to their loads."""
    cones, discs, rate = cones_of(world, patch), discs_of(world, patch), 1.0 / world.island.step
    if not patch.spread:
        if not is_brief(world):
            rows = Mat3(patch.along, patch.across, cones[0].frame.z * patch.size)
            world.work.pairs[patch.pair].torque = apply(rows, discs[0].impulse) * rate
        return
    friction, load, twisting = ZERO, 0.0, torque_matters(world, cones, discs, patch.mu)
    for disc in discs:
        friction += apply(disc.frame, disc.impulse)
    for cone in cones:
        load += cone.impulse.z
    for k in range(len(cones)):
        point = points_of(world, patch.pair)[patch.first_point + k]
        share = friction * (cones[k].impulse.z / load) if load > 0.0 else ZERO
        point.impulse, point.twisting = point.impulse + share, twisting
        if not is_brief(world):
            point.force += share * rate


@kernel
def run_faces(world: World) -> int:
    island, changed = world.island, False
    if island.phase == ADD_DISCS:
        return add_discs(world)
    if island.phase == SHARE_LOADS:
        return int(share_loads(world))
    for patch in island.patches[: island.patch_count]:
        if island.phase == UPDATE_BOUNDS:
            changed = set_bounds(world, patch) or changed
        else:
            read_patch(world, patch)
    return int(changed)


FACES = Unit("friction of faces", run_faces, (World,))

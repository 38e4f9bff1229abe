"""From shapes to pairs: finds each pair's points, at the start of the tick and again before each later substep.

It reads the state's pairs and writes new ones, so a tick that is not committed changes nothing.
"""

import math

from ..base.tolerances import BURIED, EVENT_SHARE, FORCE_JUMP, MAGNET_REACH, MARGIN, MOST_BURIED, SKIN, SURE_SWEEP
from ..collision.broad import Candidate
from ..collision.geometry import Touch, bounds, half_space_bounds
from ..native import Table, call, inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import ONES, ZERO, dot, norm
from .decisions import decide, observe, read_grip, read_poses, try_to_attach
from .narrow_phase import collide, colliders_of, place_shape, push_point, reach_of
from .phases import FIND, REFRESH
from .state import UNKNOWN, Pair, Point
from .world import DONE, FAULT, NO_CANDIDATES, NO_PAIRS, NO_POINTS, World, points_of, relative_velocity

LAST = 1 << 62


@kernel
def place_colliders(world: World) -> None:
    for index in range(len(world.model.colliders)):
        collider, shape, proxy = world.model.colliders[index], world.work.shapes[index], world.work.broad.proxies[index]
        if proxy.absent != world.state.bodies[collider.body].absent:
            proxy.absent, world.work.broad.age = not proxy.absent, 0
        if proxy.absent:
            continue
        place_shape(shape, collider, world.work.now[collider.body])
        low, high = bounds(shape)
        attraction = world.model.reaches[world.model.families[index]]
        if shape.extent < math.inf:
            room = ONES * (reach_of(world, collider.body, shape) + MARGIN * shape.thickness + attraction)
            low, high = low - room, high + room
        elif world.model.bodies[collider.body].carrier < 0 and world.model.bodies[collider.body].mover < 0:
            low, high = half_space_bounds(shape, attraction)
        proxy.low, proxy.high = low, high


@inline
def bodies_of(world: World, candidate: Candidate) -> int:
    return (world.model.colliders[candidate.first].body << 32) + world.model.colliders[candidate.second].body


@inline
def rule_of(world: World, candidate: Candidate) -> int:
    model = world.model
    return model.rules[model.families[candidate.first] * model.family_count + model.families[candidate.second]]


@inline
def is_struck(world: World, pair: Pair, touches: Table[Touch], thickness: float) -> bool:
    for touch in touches:
        if touch.gap <= SKIN * thickness:
            velocity = relative_velocity(world, world.work.now, pair.contact.a, pair.contact.b, touch.position)
            if -dot(velocity, touch.normal) > EVENT_SHARE * norm(velocity):
                return True
    return False


@inline
def touches_of(world: World, pair: Pair, first: int, second: int, thickness: float) -> Table[Touch]:
    """Two shapes are kept apart by the plane at which their sweep would bring them together.

    A shape that turns can reach that plane where the other is not. So a blow whose time is being found is checked with
    a short sweep, and the next substep goes no farther than that has looked.
    """
    island = world.island
    time, checked = island.left, island.phase == FIND or not island.locating
    while True:
        touches = collide(world, world.work.now, first, second, time, island.phase == FIND)
        sweep, sure = island.manifold.sweep, SURE_SWEEP * thickness
        if checked or dot(sweep, sweep) <= sure * sure or not is_struck(world, pair, touches, thickness):
            return touches
        time, checked = time * sure / norm(sweep), True
        island.horizon = min(island.horizon, time)


@kernel
def add_near_points(world: World, index: int) -> bool:
    work, model, pair, left = world.work, world.model, world.work.pairs[index], world.island.left
    a, b, count, base = pair.contact.a, pair.contact.b, work.point_count, work.pair_work[index].first_candidate
    work.pair_work[index].foreseen = math.inf
    for candidate in range(base, work.pair_work[index].end_candidate):
        if rule_of(world, work.broad.candidates[candidate]) != pair.rule:
            continue
        first, second = colliders_of(world, pair, candidate)
        thickness = min(work.shapes[first].thickness, work.shapes[second].thickness)
        touches = touches_of(world, pair, first, second, thickness)
        work.pair_work[index].foreseen = min(work.pair_work[index].foreseen, world.island.foreseen)
        if count + len(touches) > len(work.points):
            return False
        surfaces = (model.colliders[first].surface << 32) + model.colliders[second].surface
        for touch in touches:
            point, position = work.points[count], push_point(world, pair, touch)
            count += 1
            point.position, point.normal, point.gap = position, touch.normal, touch.gap
            point.arm, point.velocity = (
                position - work.now[a].center,
                relative_velocity(world, work.now, a, b, position),
            )
            point.impulse, point.force, point.slip_rate, point.fibre, point.load = ZERO, ZERO, ZERO, 0.0, 0.0
            point.thickness, point.surfaces, point.twisting = thickness, surfaces, False
            point.regime, point.candidate, point.seat = UNKNOWN, candidate - base, 0.0
            closing = -dot(point.velocity, touch.normal)
            point.approach = closing if closing > 0.0 and closing * left >= touch.gap else 0.0
    pair.first_point, pair.end_point, work.point_count = work.point_count, count, count
    return True


@kernel
def add_points(world: World, index: int) -> bool:
    """Give a pair new points, after all the others. Returns whether they fitted.

    A magnet that finds none looks farther and farther, so that it meets only the nearest part of a large mesh.
    """
    island, pair = world.island, world.work.pairs[index]
    falloff = world.model.types[pair.rule >> 1].falloff
    while True:
        fitted = add_near_points(world, index)
        if not fitted or pair.end_point > pair.first_point or island.farther >= MAGNET_REACH * falloff:
            island.farther = 0.0
            return fitted
        island.farther = min(3.0 * island.farther + falloff, MAGNET_REACH * falloff)


@kernel
def warm_start(old_points: Table[Point], points: Table[Point], same_tick: bool) -> None:
    """Hand what each old point bore to the nearest new one."""
    for old in old_points:
        load, pushed = dot(old.force, old.normal), same_tick and dot(old.impulse, old.impulse) > 0.0
        bore = load > 0.0 or old.fibre > 0.0 or pushed
        if len(points) > 0 and (bore or old.seat > 0.0):
            nearest, least = points[0], math.inf
            for point in points:
                offset = point.arm - old.arm
                if dot(offset, offset) < least:
                    nearest, least = point, dot(offset, offset)
            nearest.seat = old.seat
            if not bore:
                continue
            nearest.force += old.force * (old.load / load if load > FORCE_JUMP * old.load else 1.0)
            nearest.fibre += old.fibre
            nearest.load += max(load, 0.0)
            nearest.regime, nearest.slip_rate, nearest.twisting = old.regime, old.slip_rate, old.twisting
            if pushed:
                nearest.impulse += old.impulse


@kernel
def begin_pair(world: World, pair: Pair, bodies: int) -> None:
    contact = pair.contact
    pair.bodies, pair.numbers = bodies, world.model.types[pair.rule >> 1].numbers
    contact.held = contact.touching = pair.pinned = pair.let_go = False
    contact.fresh, contact.attaches, contact.world_force = True, 0, ZERO
    pair.slip, pair.since, pair.anchor, pair.pin_force = 0.0, world.work.time, ZERO, ZERO
    pair.torque = ZERO
    read_poses(contact, world.work.now)
    contact.reference = contact.orientation


@kernel
def add_pair(world: World, bodies: int, rule: int, first: int, end: int, olds: Table[Pair]) -> int:
    """For two bodies under one rule, given the range of their candidates and their pairs of the last tick."""
    work, index, earlier, later = world.work, world.work.pair_count, bodies >> 32, bodies & 0xFFFFFFFF
    if index == len(work.pairs):
        return NO_PAIRS
    pair, own, known, has_pin = work.pairs[index], work.pair_work[index], -1, False
    for k in range(len(olds)):
        if olds[k].rule == rule:
            known = k
        else:
            has_pin = has_pin or olds[k].pinned
    held = known >= 0 and olds[known].contact.held
    loose = world.model.bodies[earlier].mover >= 0 and world.model.bodies[later].mover >= 0
    if loose and not held and max(work.bodies[earlier].buried, work.bodies[later].buried) >= MOST_BURIED:
        return DONE
    pair.rule, own.first_candidate, own.end_candidate = rule, first, end
    pair.contact.a, pair.contact.b = (later, earlier) if rule & 1 else (earlier, later)
    if not add_points(world, index):
        return NO_POINTS
    first_point, points = pair.first_point, points_of(world, index)
    if len(points) == 0 and not held:
        return DONE
    if known >= 0:
        work.pairs[index] = olds[known]
        warm_start(world.state.points[pair.first_point : pair.end_point], points, False)
        pair.first_point, pair.end_point = first_point, work.point_count
    else:
        begin_pair(world, pair, bodies)
        shapes = work.broad.candidates[first + points[0].candidate]
        pair.first, pair.second = shapes.first, shapes.second
    own.impulse, own.asked_to_attach, own.asked_to_release, own.new_pin = ZERO, False, False, False
    work.pair_count += 1
    observe(world, index)
    if not (read_grip(world, pair) and decide(world, index, has_pin)):
        return FAULT
    if loose and pair.end_point > first_point and pair.contact.gap < -BURIED * points[0].thickness:
        work.bodies[earlier].buried += 1
        work.bodies[later].buried += 1
    return DONE


@kernel
def find_pairs(world: World) -> int:
    """Walk the candidates and the old pairs together, since both are in order of their bodies."""
    work = world.work
    place_colliders(world)
    if call(world.stages.broad, work.broad) != 0:
        return NO_CANDIDATES
    work.pair_count = work.point_count = first = 0
    candidates, olds = work.broad.candidates[: work.broad.count], world.state.pairs[: world.state.pair_count]
    while first < len(candidates) or len(olds) > 0:
        bodies = bodies_of(world, candidates[first]) if first < len(candidates) else LAST
        bodies, end, known, rule = min(bodies, olds[0].bodies if len(olds) > 0 else LAST), first, 0, -1
        while end < len(candidates) and bodies_of(world, candidates[end]) == bodies:
            end += 1
        while known < len(olds) and olds[known].bodies == bodies:
            known += 1
        while True:
            following = LAST
            for candidate in candidates[first:end]:
                if rule < rule_of(world, candidate) < following:
                    following = rule_of(world, candidate)
            for old in olds[:known]:
                if rule < old.rule < following:
                    following = old.rule
            if following == LAST:
                break
            rule = following
            if not world.model.types[rule >> 1].ignored:
                status = add_pair(world, bodies, rule, first, end, olds[:known])
                if status != DONE:
                    return status
        first, olds = end, olds[known:]
    return DONE


@kernel
def refresh_pairs(world: World) -> int:
    """Find the island's points anew. They then take the place of those of its last substep."""
    work, island = world.work, world.island
    stale = work.point_count - island.first_point
    for index in island.pairs:
        old_points = points_of(world, index)
        if not add_points(world, index):
            return NO_POINTS
        warm_start(old_points, points_of(world, index), True)
        observe(world, index)
        if not decide(world, index, False):
            return FAULT
    if stale > 0:
        work.point_count -= stale
        for k in range(island.first_point, work.point_count):
            work.points[k] = work.points[k + stale]
        for index in island.pairs:
            work.pairs[index].first_point -= stale
            work.pairs[index].end_point -= stale
    return DONE


@kernel
def run_contacts(world: World) -> int:
    if world.island.phase == FIND:
        return find_pairs(world)
    if world.island.phase == REFRESH:
        return refresh_pairs(world)
    for index in world.island.pairs:
        if world.work.pair_work[index].wait <= world.island.step and not try_to_attach(world, index):
            return FAULT
    return DONE


CONTACTS = Unit("contact rules", run_contacts, (World,))

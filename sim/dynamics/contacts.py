"""From shapes to pairs: finds each pair's points, and asks its model what holds there.

It reads the last step's pairs and writes new ones, so a step that is not committed changes nothing.
"""

import math

from ..collision.broad import Candidate
from ..collision.geometry import BOX, bounds
from ..models.contact import CLEARANCE
from ..models.law import CONE, PIN
from ..native import Table, call, inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import ONES, ZERO, Vec3, apply, compose, cross, dot, inverse, norm, product, rotate, turn
from .decisions import ask, read_poses
from .driven import carried_velocity
from .pairs import ANGLE, ATTACH, LAW, Pair, Point
from .parts import Collider
from .patch import centroid
from .world import DONE, FAULT, NO_CANDIDATES, NO_PAIRS, NO_POINTS, World, point_velocity

TOUCH = 1e-4  # of the thinner shape's half thickness: a gap this small counts as closed
MARGIN = 2 * CLEARANCE  # of its half thickness: how far past its reach a shape looks, so that "apart" can be measured
IMPACT = 2.0  # an impulse that grew by more than this in one step is an impact, and no guide to the next step
LAST = 1 << 62


@kernel
def reach_toward(world: World, collider: Collider, other: Collider) -> float:
    """How far this shape may move in the step, in the place where the other is."""
    body = world.bodies[collider.body]
    if body.mover >= 0 or body.carrier < 0:
        return body.reach
    near = collider.geometry if collider.geometry.extent < other.geometry.extent else other.geometry
    speed = norm(carried_velocity(world, body.carrier, near.position))
    return (speed + norm(world.drives[body.carrier].next.spin) * near.extent) * world.step


@kernel
def place_colliders(world: World) -> None:
    for index in range(len(world.colliders)):
        collider, proxy = world.colliders[index], world.broad.proxies[index]
        axes, shape = world.bodies[collider.body].axes, collider.geometry
        shape.position = world.states[collider.body].position + apply(axes, collider.position)
        shape.axes = product(axes, collider.axes)
        low, high = bounds(shape)
        if shape.extent < math.inf:
            room = ONES * (reach_toward(world, collider, collider) + (MARGIN * shape.thickness))
            low, high = low - room, high + room
        proxy.low, proxy.high = low, high


@inline
def bodies_of(world: World, candidate: Candidate) -> int:
    return (world.colliders[candidate.first].body << 32) + world.colliders[candidate.second].body


@inline
def rule_of(world: World, candidate: Candidate) -> int:
    first, second = world.colliders[candidate.first], world.colliders[candidate.second]
    return world.rules[first.family * world.family_count + second.family]


@inline
def heading_at(world: World, body: int, point: Vec3) -> Vec3:
    return world.bodies[body].heading + cross(world.states[body].spin, point - world.bodies[body].center)


@kernel
def add_points(world: World, a: Collider, b: Collider) -> bool:
    """Append the points of two shapes. Returns whether they fitted."""
    manifold, thickness = world.manifold, min(a.geometry.thickness, b.geometry.thickness)
    near = a.geometry.position if a.geometry.extent < b.geometry.extent else b.geometry.position
    manifold.margin = reach_toward(world, a, b) + reach_toward(world, b, a) + MARGIN * thickness
    manifold.sweep = (heading_at(world, a.body, near) - heading_at(world, b.body, near)) * world.step
    narrow = world.stages.convex if max(a.geometry.kind, b.geometry.kind) > BOX else world.stages.primitives
    call(narrow, a.geometry, b.geometry, manifold)
    count = world.next_point_count
    if count + manifold.count > len(world.next_points):
        return False
    # Both bodies are pushed at one point, which keeps angular momentum. It lies on the one that can move.
    share = 0.0 if world.bodies[b.body].mover < 0 else 1.0 if world.bodies[a.body].mover < 0 else 0.5
    mu, restitution, center = (
        math.sqrt(a.friction * b.friction),
        max(a.restitution, b.restitution),
        world.bodies[a.body].center,
    )
    for touch in manifold.points[: manifold.count]:
        point = world.next_points[count]
        count += 1
        position = touch.position - touch.normal * (share * touch.gap)
        point.position, point.normal, point.gap, point.arm = position, touch.normal, touch.gap, position - center
        point.impulse, point.fibre, point.earlier = ZERO, 0.0, 0.0
        point.thickness, point.mu, point.restitution = thickness, mu, restitution
        closing = dot(point_velocity(world, b.body, position) - point_velocity(world, a.body, position), touch.normal)
        point.approach = closing if closing * world.step >= touch.gap else 0.0
    world.next_point_count = count
    return True


@kernel
def warm_start(old_points: Table[Point], points: Table[Point]) -> None:
    """Hand each old point's impulse to the nearest new one."""
    for old in old_points:
        load = dot(old.impulse, old.normal)
        if load > 0.0 or old.fibre > 0.0:
            nearest, least = points[0], math.inf
            for point in points:
                offset = point.arm - old.arm
                if dot(offset, offset) < least:
                    nearest, least = point, dot(offset, offset)
            nearest.impulse += old.impulse * (old.earlier / load if load > IMPACT * old.earlier else 1.0)
            nearest.fibre += old.fibre
            nearest.earlier += load


@kernel
def begin_pair(world: World, pair: Pair, bodies: int, rule: int) -> None:
    contact, earlier, later = pair.contact, bodies >> 32, bodies & 0xFFFFFFFF
    pair.bodies, pair.rule, pair.numbers = bodies, rule, world.types[rule >> 1].numbers
    contact.a, contact.b = (later, earlier) if rule & 1 else (earlier, later)
    contact.held = contact.touching = pair.pinned = pair.let_go = False
    contact.fresh, contact.attaches, contact.world_force = True, 0, ZERO
    pair.first_point = pair.end_point = 0
    pair.slip, pair.since = 0.0, world.time
    read_poses(world, contact)
    contact.reference = contact.orientation


@kernel
def observe(world: World, pair: Pair, points: Table[Point]) -> float:
    """Bring the pair's contact up to date. Returns how far into this step its gap closes."""
    contact, wait = pair.contact, math.inf
    read_poses(world, contact)
    contact.time, contact.step, contact.gap = world.time, world.step, math.inf
    if len(points) > 0:
        nearest = points[0]
        for point in points:
            if point.gap < nearest.gap:
                nearest = point
            if point.approach > 0.0:
                wait = min(wait, max(point.gap, 0.0) / point.approach)
            elif point.gap <= (CLEARANCE if point.earlier > 0.0 else TOUCH) * point.thickness:
                wait = 0.0
        place = nearest.position
        contact.gap, contact.clearance, contact.world_normal = (
            nearest.gap,
            CLEARANCE * nearest.thickness,
            nearest.normal,
        )
        contact.friction, contact.restitution, pair.place = nearest.mu, nearest.restitution, place
        contact.world_velocity = point_velocity(world, contact.a, place) - point_velocity(world, contact.b, place)
    touching = wait < math.inf
    if not contact.held:
        if touching and not contact.touching:
            pair.since, contact.reference = world.time + wait, contact.orientation
        if contact.gap > contact.clearance:
            contact.fresh, pair.let_go = True, False
    contact.touching, contact.age = touching, max(world.time - pair.since, 0.0)
    return wait if touching else 0.0


@kernel
def attach(world: World, pair: Pair, wait: float) -> None:
    contact = pair.contact
    a, b = world.states[contact.a], world.states[contact.b]
    contact.held, contact.fresh, contact.age = True, False, 0.0
    contact.attaches += 1
    pair.since = pair.attached_at = world.time + wait
    b_then, a_then = compose(turn(b.spin * wait), b.quaternion), compose(turn(a.spin * wait), a.quaternion)
    contact.reference = compose(inverse(b_then), a_then)


@kernel
def set_pin(world: World, pair: Pair, wait: float) -> None:
    """Anchor A's origin where it will be when the gap closes."""
    contact = pair.contact
    origin = contact.a_position
    drift: Vec3 = point_velocity(world, contact.a, origin) - point_velocity(world, contact.b, origin)
    pair.anchor = rotate(inverse(contact.b_quaternion), origin + drift * wait - contact.b_position)
    pair.pin_impulse, pair.pin_age = ZERO, 0


@kernel
def decide(world: World, pair: Pair, wait: float, has_pin: bool) -> bool:
    """Ask the model whether to attach, and for its law. Returns False if the model failed."""
    contact, question = pair.contact, world.question
    pair.attached_at = math.nan
    blocked = pair.let_go or (has_pin and world.types[pair.rule >> 1].pins)
    if contact.touching and not contact.held and not blocked:
        if not ask(world, pair, ATTACH):
            return False
        if question.yes:
            contact.reference = contact.orientation
            if not ask(world, pair, ANGLE):
                return False
            pair.attach_angle = question.angle
            attach(world, pair, wait)
    if not ask(world, pair, LAW):
        return False
    pair.law = question.law
    pinned = pair.law.kind == PIN and contact.held and (pair.pinned or not has_pin)
    if pinned and not pair.pinned:
        set_pin(world, pair, wait)
    pair.pinned = pinned
    if pinned:
        pair.place = contact.b_position + rotate(contact.b_quaternion, pair.anchor)
    if pinned or pair.law.kind not in (CONE, PIN):
        pair.end_point = world.next_point_count = pair.first_point
    points = world.next_points[pair.first_point : pair.end_point]
    if contact.held and len(points) > 0:
        pair.place = centroid(points, contact.world_normal, max(contact.gap, 0.0) + contact.clearance)
    for point in points:
        if pair.law.kind == PIN:  # but it may not have one, so the surfaces' own contact holds
            point.mu_across = point.mu
            continue
        if point.mu != contact.friction or point.restitution != contact.restitution:
            contact.friction, contact.restitution = point.mu, point.restitution
            if not ask(world, pair, LAW):
                return False
        point.mu, point.mu_across, point.restitution = question.law.mu, question.law.mu_across, question.law.restitution
    return True


@kernel
def update_pair(world: World, bodies: int, rule: int, candidates: Table[Candidate], olds: Table[Pair]) -> int:
    index, first_point = world.next_pair_count, world.next_point_count
    if index == len(world.next_pairs):
        return NO_PAIRS
    pair, first, second = world.next_pairs[index], -1, -1
    for candidate in candidates:
        if rule_of(world, candidate) == rule:
            first, second = candidate.first, candidate.second
            a, b = (second, first) if rule & 1 else (first, second)
            if not add_points(world, world.colliders[a], world.colliders[b]):
                return NO_POINTS
    points, known, has_pin = world.next_points[first_point : world.next_point_count], False, False
    for old in olds:
        if old.rule != rule:
            has_pin = has_pin or old.pinned
        elif len(points) > 0 or old.contact.held:
            world.next_pairs[index], known = old, True
    if not known:
        if len(points) == 0:
            return DONE
        begin_pair(world, pair, bodies, rule)
        pair.first, pair.second = first, second
    if len(points) > 0:
        warm_start(world.points[pair.first_point : pair.end_point], points)
    pair.first_point, pair.end_point = first_point, world.next_point_count
    while index > 0 and world.next_pairs[index - 1].bodies == bodies:
        index -= 1
        has_pin = has_pin or world.next_pairs[index].pinned
    if not decide(world, pair, observe(world, pair, points), has_pin):
        world.culprit = world.next_pair_count
        return FAULT
    world.next_pair_count += 1
    return DONE


@kernel
def find_contacts(world: World) -> int:
    """Walk the candidates and the old pairs together, since both are in order of their bodies."""
    place_colliders(world)
    if call(world.stages.broad, world.broad) != 0:
        return NO_CANDIDATES
    world.next_pair_count = world.next_point_count = 0
    candidates, olds = world.broad.candidates[: world.broad.count], world.pairs[: world.pair_count]
    while len(candidates) > 0 or len(olds) > 0:
        bodies = min(
            bodies_of(world, candidates[0]) if len(candidates) > 0 else LAST, olds[0].bodies if len(olds) > 0 else LAST
        )
        near, known, rule = 0, 0, -1
        while near < len(candidates) and bodies_of(world, candidates[near]) == bodies:
            near += 1
        while known < len(olds) and olds[known].bodies == bodies:
            known += 1
        while True:
            following = LAST
            for candidate in candidates[:near]:
                if rule < rule_of(world, candidate) < following:
                    following = rule_of(world, candidate)
            for old in olds[:known]:
                if rule < old.rule < following:
                    following = old.rule
            if following == LAST:
                break
            rule = following
            status = update_pair(world, bodies, rule, candidates[:near], olds[:known])
            if status != DONE:
                return status
        candidates, olds = candidates[near:], olds[known:]
    return DONE


CONTACTS = Unit("contact rules", find_contacts, (World,))

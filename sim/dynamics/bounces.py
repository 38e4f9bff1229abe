"""Keeps a bounce from adding energy.

A point opens at its restitution times the speed at which it closed. Where friction turns an off-centre impact round,
that can be more than the bodies' energy pays for (Kane's paradox), and the bounce is then weakened until it is not.
"""

import math

from ..native import Table, inline, kernel
from ..solver.problem import Block, gather
from ..spatial.vectors import Z_AXIS, ZERO, Vec3, apply_transposed, dot, norm
from .budget import solve_within_effort
from .islands import PAIR
from .pairs import Pair
from .stabilization import NOISE
from .world import MOST_IMPACTS, Impact, World, point_velocity

PRESSED = 0.1  # of the lighter body's weight
SURPLUS = 1e-4  # of the energy that a bounce gives back: no more than this is rounding
TRIES = 5


@kernel
def is_loose(world: World, pair: Pair) -> bool:
    """Whether it has restitution and bears no load."""
    load, restitution, mass = 0.0, 0.0, world.problem.mass
    for point in world.next_points[pair.first_point : pair.end_point]:
        load, restitution = load + point.earlier, max(restitution, point.restitution)
    for body in (pair.contact.a, pair.contact.b):
        if world.bodies[body].mover >= 0:
            mass = min(mass, world.bodies[body].mass)
    return restitution > 0.0 and load <= mass * (PRESSED * norm(world.gravity) * world.step + NOISE * world.tolerance)


@kernel
def list_impacts(world: World, bonds: Table[int]) -> tuple[int, int]:
    """Fill `world.impacts` with the island's points. Returns their count, and that of the pairs that may bounce."""
    problem, count, lively = world.problem, 0, 0
    if problem.block_count > MOST_IMPACTS:
        return 0, 0
    for index in bonds:
        bond = world.bonds[index]
        if bond.kind != PAIR:
            continue
        pair = world.next_pairs[bond.index]
        loose, struck, at = is_loose(world, pair), False, bond.first_block
        for point in world.next_points[pair.first_point : pair.end_point]:
            block, impact, place = problem.blocks[at], world.impacts[count], point.position
            before = point_velocity(world, pair.contact.a, place) - point_velocity(world, pair.contact.b, place)
            impact.block, impact.restitution, impact.impulse = at, point.restitution if loose else 0.0, ZERO
            impact.bias, impact.before = block.bias - Z_AXIS * block.room, apply_transposed(block.frame, before)
            impact.drift = gather(block, problem.free) + impact.bias - impact.before
            impact.speed, impact.room = block.closure - block.room, max(point.gap, 0.0) / world.step
            struck, count, at = struck or impact.speed > 0.0, count + 1, at + 1
        lively += loose or struck
    return count, lively


@inline
def aim(block: Block, impact: Impact, speed: float) -> None:
    """The point is to open at this speed or more."""
    block.bias, impact.speed = impact.bias - Z_AXIS * speed, speed


@kernel
def velocity_at(world: World, impact: Impact) -> Vec3:
    """As last solved."""
    return gather(world.problem.blocks[impact.block], world.problem.velocity) + impact.bias


@kernel
def cap_bounces(world: World, impacts: Table[Impact]) -> None:
    """Given the solved problem, solve it again with weaker bounces for as long as its contacts add energy."""
    for attempt in range(TRIES):
        work, returned = 0.0, 0.0
        for impact in impacts:
            impulse = world.problem.blocks[impact.block].impulse
            work += dot(impulse, impact.before + velocity_at(world, impact))
            if impact.speed > 0.0:
                returned += impulse.z * impact.speed * impact.speed / (impact.speed + abs(impact.before.z))
        if returned == 0.0 or work <= SURPLUS * returned:
            return
        share = math.sqrt(max(1.0 - (1 << attempt) * work / returned, 0.0))
        for impact in impacts:
            if impact.speed > 0.0:
                aim(world.problem.blocks[impact.block], impact, share * impact.speed)
        solve_within_effort(world)

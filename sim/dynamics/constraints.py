"""Poses each island's problem, has it solved, and reads the answer back."""

import math

from ..native import Table, call, inline, kernel
from ..native.unit import Unit
from ..solver.problem import BOX, CONE, Problem, gather
from ..spatial.vectors import Z_AXIS, ZERO, Vec3, dot, greater, largest
from .blows import pass_blow
from .bounces import cap_bounces, list_impacts
from .budget import allot_effort, solve_within_effort
from .islands import JOINT, LOCK, MIMIC, PAIR, gather_island, link_bonds
from .rows.contacts import add_pair, read_pair
from .rows.joints import add_joint, add_locks, add_mimic, add_tug, read_joint
from .world import DONE, NO_ROWS, NON_FINITE, Bond, World

RECOVERY_EFFORT = 600
RECOVERY_SWEEPS = 4
RECOVERY_TOLERANCE = 0.01  # of the fastest recovery
RECOVERY_GIVE = 1e-3  # an overlap that cannot be removed yields, and joints and pins do not


@inline
def add_bond_rows(world: World, bond: Bond) -> bool:
    """Returns whether they fitted."""
    problem, blocks, slots = world.problem, 3, 1 + world.movers[bond.one].slot_count
    if bond.kind == PAIR:
        blocks += 2 * (world.next_pairs[bond.index].end_point - world.next_pairs[bond.index].first_point)
    if bond.other >= 0:
        slots += world.movers[bond.other].slot_count
    tiles = problem.tile_count + blocks * slots  # and as many again for the solver's patches
    if problem.block_count + blocks > len(problem.blocks) or 2 * tiles > len(problem.tiles):
        return False
    bond.first_block = problem.block_count
    if bond.kind == PAIR:
        add_pair(world, world.next_pairs[bond.index])
    elif bond.kind == JOINT:
        add_joint(world, bond.index)
    elif bond.kind == MIMIC:
        add_mimic(world, bond.index)
    elif bond.kind == LOCK:
        add_locks(world, bond.index)
    else:
        add_tug(world, world.tugs[bond.index])
    bond.end_block = problem.block_count
    return True


@inline
def read_bond(world: World, bond: Bond) -> None:
    blocks = world.problem.blocks[bond.first_block : bond.end_block]
    if bond.kind == PAIR:
        read_pair(world, world.next_pairs[bond.index], blocks)
    elif bond.kind == JOINT:
        read_joint(world, bond.index, blocks)
    elif bond.kind == MIMIC:
        world.joints[bond.index].impulses[3] = blocks[0].impulse


@kernel
def store(world: World, movers: Table[int], target: Table[Vec3], add: bool) -> None:
    for index in movers:
        mover = world.movers[index]
        for slot in range(mover.slot_count):
            value = world.problem.velocity[mover.island_slot + slot]
            target[mover.first_slot + slot] = value + target[mover.first_slot + slot] if add else value


@kernel
def pose_recovery(problem: Problem) -> None:
    """Turn the solved problem into that of a frictionless shift which removes overlap, and leaves no velocity."""
    for block in problem.blocks[: problem.block_count]:
        slack = greater(gather(block, problem.velocity) + block.bias, ZERO)
        if block.kind == CONE:
            block.kind, block.low, block.high, block.compliance = BOX, ZERO, Vec3(0.0, 0.0, math.inf), ZERO
        block.patch_size = 0
        low, high, give = block.low, block.high, block.compliance
        held = Vec3(
            high.x == math.inf and give.x == 0.0,
            high.y == math.inf and give.y == 0.0,
            high.z == math.inf and give.z == 0.0,
        )
        one_sided = held * Vec3(low.x == 0.0, low.y == 0.0, low.z == 0.0)
        block.low, block.high = (one_sided - held) * 1e300, held * 1e300
        block.bias, block.impulse = (slack - block.recovery) * one_sided, ZERO
        block.compliance = block.softness * one_sided * RECOVERY_GIVE
    for slot in range(problem.slot_count):
        problem.free[slot] = ZERO


@kernel
def solve_bounce(world: World, movers: Table[int], bonds: Table[int], closes: bool) -> None:
    """Store how the island travels, and leave its problem with the velocities that it keeps and the whole impulses."""
    problem = world.problem
    count, lively = list_impacts(world, bonds)
    impacts = world.impacts[:count]
    if lively > 1 and len(movers) > 1:
        pass_blow(world, impacts)
        closes = False
    solve_within_effort(world)
    if closes:
        store(world, movers, world.travel, False)
        for block in problem.blocks[: problem.block_count]:
            block.bias -= Z_AXIS * block.closure
        solve_within_effort(world)
    cap_bounces(world, impacts)
    if not closes:
        store(world, movers, world.travel, False)
    for impact in impacts:
        problem.blocks[impact.block].impulse += impact.impulse


@kernel
def solve_island(world: World, start: int) -> int:
    problem = world.problem
    mover_count, bond_count = gather_island(world, start)
    movers, bonds = world.island_movers[:mover_count], world.island_bonds[:bond_count]
    for index in bonds:
        if not add_bond_rows(world, world.bonds[index]):
            return NO_ROWS
    blocks, closure, recovery, total = problem.blocks[: problem.block_count], 0.0, ZERO, ZERO
    for block in blocks:
        closure, recovery, total = max(closure, block.closure), greater(recovery, block.recovery), total + block.bias
    if not math.isfinite(dot(total, total)):
        world.culprit = world.movers[start].body
        return NON_FINITE
    problem.tolerance = world.tolerance
    if world.bounce > 0.0:
        solve_bounce(world, movers, bonds, closure > 0.0)
    else:
        solve_within_effort(world)
        store(world, movers, world.travel, False)
    store(world, movers, world.kept, False)
    world.converged = world.converged and problem.residual <= world.tolerance
    for index in bonds:
        read_bond(world, world.bonds[index])
    world.detour = world.detour or closure > 0.0 or largest(recovery) > 0.0
    if largest(recovery) > 0.0:
        pose_recovery(problem)
        problem.sudden = False
        problem.tolerance = RECOVERY_TOLERANCE * largest(recovery)
        problem.effort = RECOVERY_EFFORT + RECOVERY_SWEEPS * len(blocks)
        call(world.stages.solver, problem)
        if world.sunk or problem.residual <= problem.tolerance:
            store(world, movers, world.travel, True)
    return DONE


@kernel
def solve_constraints(world: World) -> int:
    link_bonds(world)
    world.converged, world.detour = True, False
    allot_effort(world)
    for index in range(len(world.movers)):
        mover = world.movers[index]
        if mover.first_bond < 0:
            for slot in range(mover.first_slot, mover.first_slot + mover.slot_count):
                world.kept[slot] = world.travel[slot] = world.free[slot]
        elif mover.island_slot < 0:
            status = solve_island(world, index)
            if status != DONE:
                return status
    return DONE


CONSTRAINTS = Unit("constraints", solve_constraints, (World,))

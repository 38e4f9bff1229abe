"""Splits the scene into islands: sets of movers that constraints tie together, each solved by itself."""

import math

from ..native import kernel
from ..spatial.vectors import ZERO
from .world import World

PAIR, JOINT, MIMIC, LOCK, TUG = range(5)
HEAP = 4  # movers


@kernel
def add_bond(world: World, count: int, kind: int, index: int, one: int, other: int) -> int:
    if one < 0 or one == other:
        one, other = other, -1
    if one < 0:
        return count
    bond = world.bonds[count]
    bond.kind, bond.index, bond.one, bond.other, bond.gathered = kind, index, one, other, False
    bond.next_of_one, world.movers[one].first_bond = world.movers[one].first_bond, count
    if other >= 0:
        bond.next_of_other, world.movers[other].first_bond = world.movers[other].first_bond, count
    return count + 1


@kernel
def link_bonds(world: World) -> None:
    """Give each mover a list of its bonds."""
    for mover in world.movers:
        mover.first_bond = mover.island_slot = -1
    count, bodies = 0, world.bodies
    for index in range(world.next_pair_count - 1, -1, -1):
        pair = world.next_pairs[index]
        if pair.pinned or pair.end_point > pair.first_point:
            count = add_bond(world, count, PAIR, index, bodies[pair.contact.a].mover, bodies[pair.contact.b].mover)
        else:
            pair.contact.world_force = ZERO
    for index in range(len(world.joints)):
        joint = world.joints[index]
        if joint.closes_loop or joint.has_rows:
            count = add_bond(world, count, JOINT, index, bodies[joint.child].mover, bodies[joint.parent].mover)
        if joint.leader >= 0:
            count = add_bond(world, count, MIMIC, index, joint.mover, world.joints[joint.leader].mover)
    for mover in world.movers[: world.tree_count]:
        for link in mover.links:
            if link.locked:
                count = add_bond(world, count, LOCK, link.body, bodies[link.body].mover, -1)
    if world.tugs[0].stiffness > 0.0:
        add_bond(world, count, TUG, 0, bodies[world.tugs[0].body].mover, -1)


@kernel
def gather_island(world: World, start: int) -> tuple[int, int]:
    """List the island of one mover, breadth first, and start its problem. Returns the counts of movers and bonds.

    Slots are handed out in the reverse order (Cuthill and McKee), which keeps Newton's matrix narrow.
    """
    movers, problem = world.island_movers, world.problem
    movers[0], world.movers[start].island_slot = start, 0
    visited, mover_count, bond_count = 0, 1, 0
    while visited < mover_count:
        here = movers[visited]
        visited += 1
        at = world.movers[here].first_bond
        while at >= 0:
            bond = world.bonds[at]
            if not bond.gathered:
                bond.gathered, world.island_bonds[bond_count] = True, at
                bond_count += 1
            there, at = (bond.other, bond.next_of_one) if bond.one == here else (bond.one, bond.next_of_other)
            if there >= 0 and world.movers[there].island_slot < 0:
                movers[mover_count], world.movers[there].island_slot = there, 0
                mover_count += 1
    slot, mass = 0, 0.0
    for index in range(mover_count - 1, -1, -1):
        mover = world.movers[movers[index]]
        mover.island_slot = slot
        mass += mover.mass
        for value in world.free[mover.first_slot : mover.first_slot + mover.slot_count]:
            problem.free[slot] = value
            slot += 1
    problem.slot_count, problem.mass, problem.block_count, problem.tile_count = slot, mass, 0, 0
    problem.sudden, world.struck, world.sunk, world.pace = False, False, False, 0.0
    world.heap, world.bounce, problem.rough = mover_count >= HEAP, 0.0, math.inf
    return mover_count, bond_count

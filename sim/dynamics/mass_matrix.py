"""A tree's mass matrix M = LᵀL. A freedom only couples to its ancestors, and L keeps that pattern (Featherstone)."""

import math

from ..native import inline, kernel
from ..spatial.vectors import ONES, Vec3, added, apply, cross, diagonal, dot, outer, scaled
from .parts import FLOATING, Link, Mover
from .servos import resistance_of
from .world import World

TAUT = 0.5  # twice what stability needs
SPRING_BLEND = 0.25  # Newmark's β: a spring of any stiffness is stable, and none loses energy


@inline
def steady(world: World, parent: Link, child: Link) -> None:
    """A link of length l under a tension T flutters at √(T·l/I). Where that is too quick for the step, as in a light
    chain with a heavy load, give it just the inertia that keeps it stable. Slower motion is barely touched."""
    arm = child.pivot - parent.pivot
    square, inertia = dot(arm, arm), parent.inertia
    needed = TAUT * world.step * world.step * math.sqrt(dot(child.subtree_force, child.subtree_force) * square)
    if needed > 0.0:
        across = 0.5 * (inertia.x.x + inertia.y.y + inertia.z.z - dot(arm, apply(inertia, arm)) / square)
        if needed > across:
            extra = added(diagonal(ONES), outer(arm, arm / -square))
            parent.subtree_inertia = added(parent.subtree_inertia, scaled(extra, needed - across))


@kernel
def fill_mass_matrix(world: World, mover: Mover) -> None:
    """By composite bodies. Dampers, springs and folded servos are implicit, which adds to the diagonal."""
    links, freedoms, size = mover.links, mover.freedoms, len(mover.freedoms)
    for link in links:
        body = world.bodies[link.body]
        arm = body.center - mover.origin
        link.subtree_mass, link.subtree_moment = body.mass, arm * body.mass
        offset = added(diagonal(ONES * dot(arm, arm)), outer(arm, -arm))
        link.subtree_inertia = added(link.inertia, scaled(offset, body.mass))
    for index in range(len(links) - 1, -1, -1):
        link = links[index]
        for row in range(link.first, link.end):
            own = freedoms[row]
            force = own.linear * link.subtree_mass + cross(own.angular, link.subtree_moment)
            torque = apply(link.subtree_inertia, own.angular) + cross(link.subtree_moment, own.linear)
            column = row
            while column >= 0:
                other = freedoms[column]
                mover.factor[row * size + column] = dot(other.linear, force) + dot(other.angular, torque)
                column = other.parent
            if link.kind != FLOATING:
                joint = world.joints[link.joint]
                implicit = world.step * (joint.damping + SPRING_BLEND * world.step * joint.stiffness)
                mover.factor[row * size + row] += implicit + world.step * resistance_of(world, joint) * joint.folded
            elif dot(own.linear, own.linear) + dot(own.angular, own.angular) == 0.0:  # locked
                mover.factor[row * size + row] = 1.0
        if index > 0:
            parent = links[world.bodies[link.parent].link]
            steady(world, parent, link)
            parent.subtree_mass += link.subtree_mass
            parent.subtree_moment += link.subtree_moment
            parent.subtree_inertia = added(parent.subtree_inertia, link.subtree_inertia)


@kernel
def factor_mass_matrix(mover: Mover) -> None:
    factor, freedoms, size = mover.factor, mover.freedoms, len(mover.freedoms)
    for k in range(size - 1, -1, -1):
        row = factor[k * size :]
        pivot = 1.0 / math.sqrt(row[k])
        row[k] = pivot
        i = freedoms[k].parent
        while i >= 0:
            row[i] *= pivot
            i = freedoms[i].parent
        i = freedoms[k].parent
        while i >= 0:
            j = i
            while j >= 0:
                factor[i * size + j] -= row[i] * row[j]
                j = freedoms[j].parent
            i = freedoms[i].parent


@inline
def from_ancestors(mover: Mover, index: int) -> float:
    """One row of L·work, without the diagonal."""
    row, total, j = mover.factor[index * len(mover.freedoms) :], 0.0, mover.freedoms[index].parent
    while j >= 0:
        total += row[j] * mover.freedoms[j].work
        j = mover.freedoms[j].parent
    return total


@inline
def pivot_of(mover: Mover, index: int) -> float:
    return mover.factor[index * (len(mover.freedoms) + 1)]


@kernel
def unwhiten(mover: Mover) -> None:
    """work = L⁻¹·work"""
    for index in range(len(mover.freedoms)):
        freedom = mover.freedoms[index]
        freedom.work = (freedom.work - from_ancestors(mover, index)) * pivot_of(mover, index)


@inline
def whiten_row(mover: Mover, index: int) -> Vec3:
    """One step of L⁻ᵀ·row, for three rows at once. Take the freedoms from the last to the first."""
    freedoms, factor = mover.freedoms, mover.factor[index * len(mover.freedoms) :]
    value, j = freedoms[index].row * factor[index], freedoms[index].parent
    while j >= 0:
        freedoms[j].row -= value * factor[j]
        j = freedoms[j].parent
    return value

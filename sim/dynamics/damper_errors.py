"""The error with which a substep has followed the dampers of an articulation.

A jump in a force, such as a servo's new target, starts a transient that a strong damper ends within a substep. Each
joint's lag is fitted to the inertia beyond it (see `springs`), which leaves two errors. The joint moves as if its
speed had changed evenly, so it arrives late. And where a light link gives way, the transient is quicker than was
fitted, so the speeds overshoot and ring.
"""

import math

from ..base.tolerances import LEAST_LATENESS, OVERSHOOT
from ..native import inline, kernel
from ..spatial.vectors import ZERO
from .articulation_errors import note_stretch
from .mass_matrix import pass_impulse_inward, pass_outward
from .model import SLIDER, Link, Mover
from .springs import damper_stretch, travel_of
from .world import World


@inline
def unit_of(world: World, link: Link) -> float:
    """A slider's span counts as a radian."""
    return world.model.joints[link.joint].span if link.kind == SLIDER else 1.0


@kernel
def damp(world: World, mover: Mover) -> None:
    """Replace each `result` by the change of speed that the dampers would make of it in the substep."""
    links = world.work.links
    for link in links[mover.first_link : mover.end_link]:
        link.total_force = link.total_torque = ZERO
    for dof in world.work.dofs[mover.first_dof : mover.end_dof]:
        dof.force = dof.folded_damping * dof.result
    pass_impulse_inward(world, mover)
    pass_outward(world, mover, False)


@kernel
def overshoot(world: World, mover: Mover, twice: bool) -> float:
    """The most by which a joint's speed has overshot (rad/s), or a bound on that if `damp` has only run once.

    In one degree of freedom the dampers take the share F of a transient where the fit expected F₀. The error is then
    (F² - F₀²) / 8 of the jump under the trapezoidal rule, and half of that difference under backward Euler.
    """
    most = 0.0
    for link in world.model.links[mover.first_link : mover.end_link]:
        for dof in world.work.dofs[link.first_dof : link.end_dof]:
            if dof.folded_damping > 0.0:
                fitted = dof.folded_damping * world.island.step * dof.scale * dof.scale
                excess = dof.result - fitted * fitted * dof.jump if twice else 2.0 * (dof.result - fitted * dof.jump)
                most = max(most, abs(excess) / ((8.0 - 6.0 * dof.lag) * unit_of(world, link)))
    return most


@kernel
def check_dampers(world: World, mover: Mover) -> None:
    """A speed that changes as it did in the last substep is no transient, and has neither error."""
    step, fastest, largest, body = world.island.step, 0.0, 0.0, mover.body
    for link in world.model.links[mover.first_link : mover.end_link]:
        for k in range(link.first_dof, link.end_dof):
            dof = world.work.dofs[k]
            dof.jump = 0.0
            if dof.damping == 0.0:
                continue
            joint, unit, change = world.model.joints[link.joint], unit_of(world, link), dof.result - dof.speed
            surprise = change - world.work.dof_states[k].acceleration * step
            dof.jump = surprise if abs(surprise) < abs(change) else change
            fastest = max(fastest, max(abs(dof.speed), abs(dof.result)) / unit)
            if abs(dof.jump) > largest * unit:
                largest, body = abs(dof.jump) / unit, link.body
            travel = travel_of(joint, dof.displacement, world.work.joints[link.joint].error, unit)
            late = min(dof.lag * abs(change), abs(dof.jump))
            note_stretch(world, damper_stretch(world, late, travel, unit), link.body)
    allowed = OVERSHOOT * fastest + 0.1 * LEAST_LATENESS / world.model.step
    if largest < 2.0 * allowed:
        return
    dofs = world.work.dofs[mover.first_dof : mover.end_dof]
    for dof in dofs:
        dof.end_speed, dof.result = dof.result, dof.jump
    damp(world, mover)
    if overshoot(world, mover, False) > allowed:
        damp(world, mover)
        note_stretch(world, math.sqrt(overshoot(world, mover, True) / allowed), body)
    for dof in dofs:
        dof.result = dof.end_speed

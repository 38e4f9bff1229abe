"""The dry friction of a joint that is in motion, which is a known force and needs no row.

A joint that turns round after a share θ of the substep has a mean friction of (2θ - 1) times that at the start. θ is
foreseen from the last acceleration, and is known after the solve. The next substep is given the impulse by which the
two differ, so no substep need end at the turn. A joint that may stop gets a row (`fittings`).

So does one that turns round against a strong damper. Its speed does not change evenly, and it remembers no impulse.
"""

import math

from ..base.tolerances import EVEN_LAG, SURE_SLIP
from ..native import inline
from ..solver.problem import at_bound
from .model import Link
from .springs import inertia_at
from .world import World


@inline
def mean_friction(friction: float, start: float, end: float) -> float:
    """For speeds that would go from `start` to `end` if the friction never changed its direction."""
    return -math.copysign(friction, start) * ((start + end) / (start - end) if start * end < 0.0 else 1.0)


@inline
def is_even(world: World, index: int) -> bool:
    """Whether the joint's speed changes about evenly in the substep."""
    return world.work.dofs[world.model.joints[index].dof].lag < EVEN_LAG


@inline
def plan_friction(world: World, index: int, inertia: float) -> float:
    """The force to apply, besides that of any row."""
    island, friction = world.island, world.model.joints[index].friction
    state, work = world.work.joint_states[index], world.work.joints[index]
    end, work.inertia = state.speed + state.acceleration * island.step, inertia
    sure = state.speed != 0.0 and abs(end) * inertia > SURE_SLIP * friction * island.step
    sure = sure and (state.speed * end > 0.0 or is_even(world, index))
    work.slipping = sure and not island.cautious and (island.instant or not island.impact)
    work.friction = mean_friction(friction, state.speed, end) if work.slipping else 0.0
    return work.friction + (0.0 if island.impact else state.owed / island.step)


@inline
def missed_impulse(world: World, index: int, applied: float) -> tuple[float, bool]:
    """What the applied impulse of friction left out, and whether the joint came to a halt or turned round."""
    friction, start = world.model.joints[index].friction, world.work.joint_states[index].speed
    work, step = world.work.joints[index], world.island.step
    end = work.end_speed - (math.copysign(friction, start) * step + applied) / work.inertia
    return mean_friction(friction, start, end) * step - applied, start * end <= 0.0


@inline
def slips_on(world: World, link: Link) -> bool:
    """Whether a joint that was given no row needed none: any turn was too brisk for friction to have held it."""
    index, friction = link.joint, world.model.joints[link.joint].friction
    work, start = world.work.joints[index], world.work.joint_states[index].speed
    if not work.slipping or world.island.instant:
        return True
    if start * work.end_speed > 0.0 and work.friction == -math.copysign(friction, start):
        return True
    work.inertia = inertia_at(world, link, link.first_dof)
    missed, turned = missed_impulse(world, index, work.friction * world.island.step)
    brisk = -math.copysign(work.inertia, start) * work.end_speed > 2.0 * abs(missed)
    return not turned or (brisk and is_even(world, index))


@inline
def remember_friction(world: World, index: int, applied: float) -> None:
    island, state, work = world.island, world.work.joint_states[index], world.work.joints[index]
    if not island.impact:
        moving = work.slipping or at_bound(applied, world.model.joints[index].friction * island.step)
        owes = moving and abs(state.speed) > island.negligible and is_even(world, index)
        state.owed = missed_impulse(world, index, applied)[0] if owes else 0.0
        state.acceleration = (work.end_speed - state.speed) / island.step if moving else 0.0

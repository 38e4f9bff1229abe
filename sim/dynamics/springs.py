"""Springs, dampers and servos, which are implicit, so that no gain is too high.

With the speeds v before the kick and v + Δv after it, and the displacement x at the kick, the force is

    -k·(x + s·h·v) - c·v - (k·h·(1 - lag + 4·s)/4 + c·(1 + lag)/2)·Δv

A lag of 0 is the trapezoidal rule, under which a spring keeps its energy. But a strong damper would then reverse the
speed in each substep. So the lag rises with the damping toward 1, which is backward Euler, and in such a way that a
damper alone decays at its true rate (exponential fitting).

With s = lag/2 the spring is taken at the same moment as the damper, so a creep toward its rest is of second order.
Where that creep too is over within a substep, s rises toward the lag, or the speed would ring.
"""

import math
from typing import NamedTuple

from ..base.tolerances import FREE_TRAVEL, LATENESS, LEAST_LATENESS, SPRING_ERROR, YIELDING_LINKS
from ..native import inline, kernel
from ..spatial.vectors import ZERO, dot
from .model import SERVO, Joint, Link
from .world import World


class Lag(NamedTuple):
    damper: float
    spring: float  # s


@inline
def lag_for(world: World, stiffness: float, damping: float, inertia: float) -> Lag:
    """The damper's is close to coth(z/2) - 2/z, where z is the substep in its time constants."""
    if world.island.impact:
        return Lag(1.0, 1.0)
    if damping == 0.0:
        return Lag(0.0, 0.0)
    decay, creep = world.island.step * damping, world.island.step * stiffness
    lag = decay / math.sqrt(36.0 * inertia * inertia + decay * decay)
    return Lag(lag, lag * (3.0 * damping + creep) / (6.0 * damping + creep))


@inline
def resistance_of(world: World, stiffness: float, damping: float, lag: Lag) -> float:
    """The force against each unit of Δv."""
    return stiffness * world.island.step * (0.25 * (1.0 - lag.damper) + lag.spring) + damping * (0.5 + 0.5 * lag.damper)


@inline
def spring_force(world: World, stiffness: float, damping: float, lag: Lag, stretch: float, speed: float) -> float:
    """If the speed did not change."""
    return -stiffness * (stretch + lag.spring * world.island.step * speed) - damping * speed


@kernel
def inertia_at(world: World, link: Link, dof_index: int) -> float:
    """That a force in one degree of freedom feels, with the implicit parts. The links before it give way too, so it is
    less than that of the links beyond."""
    force, torque, own, response = ZERO, ZERO, 1.0, 0.0
    for _ in range(YIELDING_LINKS):
        for k in range(min(link.end_dof - 1, dof_index), link.first_dof - 1, -1):
            dof = world.work.dofs[k]
            value = (own + dot(dof.linear, force) + dot(dof.angular, torque)) * dof.scale
            force, torque = force - dof.linear_weight * value, torque - dof.angular_weight * value
            own, response = 0.0, response + value * value
        if link.above < 0:
            break
        link = world.model.links[link.above]
    return 1.0 / response


@inline
def gains_of(world: World, index: int) -> tuple[float, float]:
    """A joint's whole stiffness and damping. A servo at its force limit adds to neither."""
    joint = world.model.joints[index]
    if world.work.joint_states[index].saturated:
        return joint.stiffness, joint.damping
    return joint.stiffness + joint.kp, joint.damping + joint.kd


@inline
def least_energy(world: World) -> float:
    """That of a fall for one tick. Errors are not measured against less."""
    gravity, tick = world.model.gravity, world.model.step
    return 0.5 * world.island.problem.mass * (dot(gravity, gravity) * tick * tick + 1e-12)


@inline
def spring_stretch(world: World, stiffness: float, damping: float, inertia: float, change: float, rest: float) -> float:
    """The substep's length, against the longest that follows an oscillation whose speed changed so much in it.

    The error of its frequency is weighted by its amplitude, against that of the `rest` of the energy. So one that
    barely moves costs nothing.
    """
    step, critical = world.island.step, 4.0 * stiffness * inertia
    faint = inertia * change * change < 0.24 * SPRING_ERROR * least_energy(world)  # the result would be under 0.1
    if faint or damping * damping >= critical:
        return 0.0
    phase = min(step * step * stiffness / inertia, 4.0)  # squared
    energy = 0.5 * inertia * change * change / phase
    share = energy / math.sqrt((energy + rest + least_energy(world)) * (energy + least_energy(world)))
    return math.sqrt(phase / 12.0 * share * (1.0 - damping * damping / critical) / SPRING_ERROR)


@inline
def travel_of(joint: Joint, value: float, error: float, span: float) -> float:
    """How far a joint has to go: to its servo's target, or else to its spring's rest."""
    if joint.drive == SERVO and joint.kp > 0.0:
        return abs(error)
    return abs(value - joint.slack) if joint.stiffness > 0.0 else FREE_TRAVEL * span


@inline
def damper_stretch(world: World, late: float, travel: float, span: float) -> float:
    """The substep's length, against the longest in which a damper's transient leaves it on time in its `travel`.

    The drifts take the speed to change evenly, which misses by half the substep times `late`: the lag times Δv.
    """
    error, allowed = 0.5 * world.island.step * late, LATENESS * travel + LEAST_LATENESS * span
    return math.sqrt(error / allowed) if error > 0.1 * allowed else 0.0

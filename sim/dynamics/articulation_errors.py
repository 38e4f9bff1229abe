"""The error that a substep has made in an articulation: estimated, and taken out of its momentum and energy."""

import math

from ..base.tolerances import (
    CORIOLIS_ERROR,
    DAMPED_ERROR,
    ENERGY_ERROR,
    FORGOTTEN_ERROR,
    LIVELY,
    MOST_CORRECTION,
    SLOW_SPIN,
)
from ..native import inline, kernel
from ..spatial.vectors import ZERO, Vec3, apply, apply_transposed, cross, dot
from .model import FLOATING, SLIDER, Link, Mover
from .servos import scale_of
from .springs import damper_stretch, gains_of, inertia_at, lag_for, least_energy, spring_stretch, travel_of
from .workspace import Frame
from .world import World


@inline
def note_stretch(world: World, stretch: float, body: int) -> None:
    if stretch > world.island.stretch:
        world.island.stretch, world.island.hardest = stretch, body


@inline
def common_motion(link: Link, frame: Frame) -> tuple[Vec3, Vec3]:
    """The centre of mass of a link and its riders, and its velocity."""
    offset = apply(frame.axes, link.offset)
    return frame.center + offset, frame.velocity + cross(frame.spin, offset)


@inline
def kinetic_energy(link: Link, frame: Frame, velocity: Vec3) -> float:
    spin = apply_transposed(frame.axes, frame.spin)
    return 0.5 * (link.mass * dot(velocity, velocity) + dot(spin, apply(link.inertia, spin)))


@kernel
def keep_momentum(world: World, mover: Mover) -> None:
    """Shift a floating articulation so that only forces have moved its centre of mass.

    Joint coordinates keep its momentum only to second order. In fast flight that small error would be much energy.
    """
    island, momentum, moment = world.island, ZERO, ZERO
    for index in range(mover.first_link, mover.end_link):
        link, work = world.model.links[index], world.work.links[index]
        start, before = common_motion(link, world.work.now[link.body])
        finish, after = common_motion(link, world.work.end[link.body])
        drifted = common_motion(link, world.work.middle[link.body])[1]
        change = work.velocity - drifted + work.bias * island.step  # from forces alone
        momentum += (before + change - after) * link.mass
        moment += (start - finish + before * island.step + change * (island.step - island.lead)) * link.mass
    share = world.model.bodies[mover.body].slides / mover.mass
    for link in world.model.links[mover.first_link : mover.end_link]:
        end = world.work.end[link.body]
        end.velocity += momentum * share
        end.position, end.center = end.position + moment * share, end.center + moment * share


@kernel
def energy_defect(world: World, mover: Mover) -> tuple[float, float, Vec3]:
    """The energy that the substep made from nothing, that of the motion at the end, and the velocity of its flight.

    While the joints drift, the links' kinetic energy changes. The Coriolis forces in the kick should take just that
    much back.
    """
    defect, energy, momentum = 0.0, 0.0, ZERO
    for index in range(mover.first_link, mover.end_link):
        link, work = world.model.links[index], world.work.links[index]
        now, middle, end = world.work.now[link.body], world.work.middle[link.body], world.work.end[link.body]
        before, drifted, after = (
            common_motion(link, now)[1],
            common_motion(link, middle)[1],
            common_motion(link, end)[1],
        )
        kicked = link.mass * dot(work.velocity, work.velocity) + dot(work.spin, apply(work.inertia, work.spin))
        last = kinetic_energy(link, end, after)
        defect += last - 0.5 * kicked + kinetic_energy(link, middle, drifted) - kinetic_energy(link, now, before)
        power = link.mass * dot(work.bias, drifted + work.velocity)
        defect -= 0.5 * world.island.step * (power + dot(work.gyroscopic, middle.spin + work.spin))
        energy, momentum = energy + last, momentum + after * link.mass
    flight = ZERO
    if world.model.links[mover.first_link].kind == FLOATING:  # its flight as a whole is no excuse for an error
        flight = momentum * world.model.bodies[mover.body].slides / mover.mass
    return defect, max(energy - 0.5 * mover.mass * dot(flight, flight), 0.0), flight


@kernel
def keep_energy(world: World, mover: Mover, share: float, flight: Vec3) -> None:
    """Take this share out of the energy of the articulation's own motion, so that no error adds up over a long run.

    It is a projection method (Hairer, Lubich and Wanner, Geometric Numerical Integration, IV.4).
    """
    factor = math.sqrt(1.0 - share)
    for link in world.model.links[mover.first_link : mover.end_link]:
        end = world.work.end[link.body]
        end.velocity, end.spin = flight + (end.velocity - flight) * factor, end.spin * factor
        if link.kind <= SLIDER:
            world.work.joints[link.joint].end_speed *= factor


@inline
def coriolis_stretch(world: World, missed: float, fastest: float, forgetting: float) -> float:
    """The Coriolis forces were taken at spins that were foreseen before the solve, and `missed` by so much."""
    error = world.island.step * missed * (2.0 * fastest + missed)
    return math.sqrt(error / ((CORIOLIS_ERROR + FORGOTTEN_ERROR * forgetting) * (fastest + SLOW_SPIN)))


@kernel
def check_articulation(world: World, mover: Mover, forgetting: float) -> None:
    island, fastest, missed, stiffest, damped = world.island, 0.0, 0.0, 0.0, 0.0
    if island.instant:
        return
    for index in range(mover.first_link, mover.end_link):
        link, work = world.model.links[index], world.work.links[index]
        surprise = work.mean_spin - (world.work.middle[link.body].spin + work.spin) * 0.5
        fastest, missed = max(fastest, dot(work.spin, work.spin)), max(missed, dot(surprise, surprise))
        for k in range(link.first_dof, link.end_dof):
            dof = world.work.dofs[k]
            if link.kind != FLOATING and dof.damping * dof.damping < LIVELY * dof.stiffness * dof.inertia:
                implicit = 1.0 / (dof.scale * dof.scale) - dof.inertia
                dof.inertia = max(inertia_at(world, link, k) - implicit, 1e-9 * dof.inertia)
            change = dof.result - dof.speed
            stiffest = max(stiffest, spring_stretch(world, dof.stiffness, dof.damping, dof.inertia, change, 0.0))
            damped += dof.damping * dof.mean_speed * dof.mean_speed * island.step
    island.dissipation += damped
    if not island.impact:
        note_stretch(world, coriolis_stretch(world, math.sqrt(missed), math.sqrt(fastest), forgetting), mover.body)
    calm = fastest * island.step * island.step < 0.01 * ENERGY_ERROR  # the errors go with the square of the turn
    if calm and stiffest < 1.0 and island.memory.substep == 0.0:
        return
    if world.model.links[mover.first_link].kind == FLOATING:
        keep_momentum(world, mover)
    defect, energy, flight = energy_defect(world, mover)
    island.surplus += defect
    if world.model.bodies[mover.body].carrier < 0 and energy > 0.0:
        share = min(max(defect / energy, -MOST_CORRECTION), MOST_CORRECTION)
        keep_energy(world, mover, share, flight)
        island.surplus -= share * energy
    if island.impact:
        return
    allowed = ENERGY_ERROR * (energy + least_energy(world))
    stretch = math.sqrt(abs(defect) / (DAMPED_ERROR * damped + 1e-300))  # the defect goes with the substep's cube
    if stretch * stretch * stretch * allowed > abs(defect):
        stretch = math.pow(abs(defect) / allowed, 1 / 3)
    note_stretch(world, stretch, mover.body)
    for link in world.model.links[mover.first_link : mover.end_link if stiffest > 0.1 else mover.first_link]:
        for dof in world.work.dofs[link.first_dof : link.end_dof]:
            change = dof.result - dof.speed
            note_stretch(
                world, spring_stretch(world, dof.stiffness, dof.damping, dof.inertia, change, energy), link.body
            )


@kernel
def check_loop_spring(world: World, index: int) -> None:
    joint, work = world.model.joints[index], world.work.joints[index]
    stiffness, damping = gains_of(world, index)
    if stiffness + damping > 0.0 and not world.island.impact:
        change, span = work.end_speed - world.work.joint_states[index].speed, joint.span / scale_of(joint)
        stretch = spring_stretch(world, stiffness, damping, work.inertia, change, world.island.energy)
        late = lag_for(world, 0.0, damping, work.inertia).damper * abs(change)
        travel = travel_of(joint, work.end_value, work.error, span)
        note_stretch(world, max(stretch, damper_stretch(world, late, travel, span)), joint.child)

"""Augmented-Lagrangian Newton, for what sweeps cannot finish: mass ratios, long chains and redundant contacts.

Coulomb's law says that the impulse λ is the projection onto the cone of λ - ρ·(u + lift·n), for any ρ > 0, where
lift = μ·|u_t| (De Saxcé). With λ and the lift held still on the right, that projection P makes

    y - free - Jᵀ·P(y) = 0

the gradient of a convex function of y. Newton's method with a line search minimises it; then λ and the lift are
brought up to date, and so on. The Hessian I + ρ·JᵀDJ is positive definite however redundant the rows are.

The load that bounds a DISC or a BALL is held still in the same way. It is that block's lift, scaled to a velocity.
"""

import math

from ..base.tolerances import (
    BLOWN_UP,
    CLOSE_GUESS,
    EXTRA_ITERATIONS,
    FIRST_PENALTY,
    FRUITLESS_UPDATES,
    LAST_PENALTY,
    LEAST_RELAXATION,
    LINE_TRIES,
    MOST_BOOST,
    MOST_RELAXATION,
    PENALTY_GROWTH,
    PRODUCTS_PER_VISIT,
    RECOVERY,
    SAME_ERRORS,
    SETTLED_SLACK,
    SLOW_UPDATE,
)
from ..native import inline, kernel
from ..spatial.vectors import Z_AXIS, Mat3, Vec3, apply, diagonal, dot, greater, lesser, scaled
from .cholesky import assemble, descend, factor, lay_out
from .cones import dissipation, project, project_on_ball, project_on_disc
from .gauss_seidel import relax
from .problem import BALL, CONE, DISC, Block, Problem, Trial, gather, return_to_best, scatter


@inline
def inside(value: float, low: float, high: float) -> float:
    return 1.0 if low < value < high else 0.0


@inline
def respond(block: Block, lift: float, velocity: Vec3, penalty: float, facets: int) -> tuple[Vec3, Mat3]:
    """P, and -dP/du."""
    if block.kind == CONE:
        penalty *= block.gain.z
        impulse, slope = project(block.impulse - (velocity + Z_AXIS * lift) * penalty, block.mu, facets)
        return impulse, scaled(slope, penalty)
    penalties, low, high = block.gain * penalty, block.low, block.high
    if block.kind == DISC:
        return project_on_disc(block.impulse - velocity * penalties, high * (lift / block.mu), penalties)
    if block.kind == BALL:
        return project_on_ball(block.impulse - velocity * penalties, high.x * lift / block.mu, penalties.x)
    give = block.compliance * penalties
    share = Vec3(1.0 / (1.0 + give.x), 1.0 / (1.0 + give.y), 1.0 / (1.0 + give.z))
    want = (block.impulse - velocity * penalties) * share
    free = Vec3(inside(want.x, low.x, high.x), inside(want.y, low.y, high.y), inside(want.z, low.z, high.z))
    return lesser(greater(want, low), high), diagonal(free * share * penalties)


@inline
def trial_load(problem: Problem, block: Block) -> float:
    load = 0.0
    if block.kind >= DISC:
        for cone in problem.trials[block.first_cone : block.first_cone + block.cone_count]:
            load += cone.impulse.z
    return load


@inline
def lift_of(problem: Problem, block: Block, trial: Trial) -> float:
    if block.kind == CONE:
        return block.mu * dissipation(trial.velocity, problem.facets)
    return block.mu * trial_load(problem, block) if block.kind >= DISC else 0.0


@kernel
def evaluate(problem: Problem, penalty: float) -> tuple[float, float]:
    """Fill in the trial impulses and the gradient. Returns how far λ and the lifts lag behind, as velocities."""
    for slot in range(problem.slot_count):
        problem.gradient[slot] = problem.velocity[slot] - problem.free[slot]
    impulse_lag, lift_lag = 0.0, 0.0
    for index in range(problem.block_count):
        block, trial = problem.blocks[index], problem.trials[index]
        if block.idle:
            continue
        impulse, slope = respond(block, trial.lift, trial.velocity, penalty, problem.facets)
        trial.impulse, trial.slope = impulse, slope
        trial.engaged = slope.x.x + slope.y.y + slope.z.z > 0.0
        scatter(block, -impulse, problem.gradient)
        lag = (impulse - block.impulse) * block.softness
        impulse_lag = max(impulse_lag, dot(lag, lag))
        if trial.engaged or trial.velocity.z < 0.0 or block.kind >= DISC:
            lift_lag = max(lift_lag, abs(lift_of(problem, block, trial) - trial.lift))
    return math.sqrt(impulse_lag) / penalty, lift_lag


@kernel
def judge(problem: Problem) -> tuple[float, float]:
    """The residual that the trial impulses would leave, and the gradient's size, as velocities."""
    residual, imbalance, total = 0.0, 0.0, 0.0
    for index in range(problem.block_count):
        block, trial = problem.blocks[index], problem.trials[index]
        if block.idle:
            continue
        error, load = gather(block, problem.gradient), trial_load(problem, block)
        correction = relax(block, trial.impulse, trial.velocity - error, problem.facets, load) - trial.impulse
        correction *= block.softness
        residual, imbalance = max(residual, dot(correction, correction)), max(imbalance, dot(error, error))
        total += dot(correction, correction) + dot(error, error)
    return math.sqrt(residual) if total < BLOWN_UP else math.inf, math.sqrt(imbalance)  # `max` passes over a NaN


@kernel
def search_line(problem: Problem, penalty: float) -> tuple[bool, int]:
    """Move to the minimum along `direction`. Returns whether the whole step was right, and the tries taken."""
    first_slope, inertia, momentum = 0.0, 0.0, 0.0
    for slot in range(problem.slot_count):
        direction = problem.direction[slot]
        first_slope += dot(direction, problem.gradient[slot])
        inertia += dot(direction, direction)
        momentum += dot(direction, problem.velocity[slot] - problem.free[slot])
    for index in range(problem.block_count):
        problem.trials[index].change = gather(problem.blocks[index], problem.direction)
    low, high, length, slope, tries = 0.0, 1e9, 1.0, 0.0, 0
    while True:
        slope, curvature = momentum + length * inertia, inertia
        for index in range(problem.block_count):
            trial = problem.trials[index]
            if problem.blocks[index].idle:
                continue
            velocity = trial.velocity + trial.change * length
            impulse, stiffness = respond(problem.blocks[index], trial.lift, velocity, penalty, problem.facets)
            slope -= dot(trial.change, impulse)
            curvature += dot(trial.change, apply(stiffness, trial.change))
        tries += 1
        if not abs(slope) > -0.1 * first_slope or tries == LINE_TRIES:
            break
        low, high = (length, high) if slope < 0.0 else (low, length)
        guess = length - slope / curvature
        length = guess if low < guess < high else 0.5 * (low + high)
    for slot in range(problem.slot_count):
        problem.velocity[slot] += problem.direction[slot] * length
    for trial in problem.trials[: problem.block_count]:
        trial.velocity += trial.change * length
    return tries == 1 and abs(slope) <= -0.01 * first_slope, tries


@kernel
def update_multipliers(problem: Problem, relaxation: float) -> float:
    """Bring λ and the lifts up to date. Returns the share of their error that the lifts took.

    In a wedge, a small change of the lifts makes a large one of the sliding, and a whole update would overshoot
    further each time. Elsewhere each update falls short alike. In both cases Aitken's method finds the share that would
    have met them.
    """
    overlap, before, now = 0.0, 0.0, 0.0
    for index in range(problem.block_count):
        trial = problem.trials[index]
        error = lift_of(problem, problem.blocks[index], trial) - trial.lift if trial.engaged else 0.0
        overlap, before, now = overlap + error * trial.lift_error, before + trial.lift_error**2, now + error * error
        trial.lift_error = error
    if overlap < -0.25 * before:
        relaxation = max(relaxation * (before - overlap) / (before + now - 2.0 * overlap), LEAST_RELAXATION)
    elif relaxation >= 1.0 and now < before and overlap * overlap > SAME_ERRORS * before * now:
        apart = max(before + now - 2.0 * overlap, 1e-300)  # rounding may leave less
        relaxation = min(max(relaxation * (before - overlap) / apart, 1.0), MOST_RELAXATION)
    elif overlap > 0.5 * before:
        relaxation = min(RECOVERY * relaxation, 1.0)
    else:
        relaxation = min(relaxation, 1.0)
    for index in range(problem.block_count):
        block, trial = problem.blocks[index], problem.trials[index]
        block.impulse = trial.impulse
        trial.lift = max(trial.lift + (lift_of(problem, block, trial) - trial.lift) * relaxation, 0.0)
    return relaxation


@kernel
def newton(problem: Problem, effort: int) -> int:
    """Improve on the present impulses, never ending with worse ones. Returns the effort that is left."""
    count, penalty = problem.block_count, FIRST_PENALTY * min(max(1.0, CLOSE_GUESS / problem.residual), MOST_BOOST)
    for index in range(count):
        block, trial = problem.blocks[index], problem.trials[index]
        trial.velocity, trial.impulse = gather(block, problem.velocity) + block.bias, block.impulse
        trial.lift, trial.lift_error, trial.best = lift_of(problem, block, trial), 0.0, block.impulse
        trial.engaged = False
    settled, updated, last_lag, extra, relaxation = False, True, 1e300, 0, 1.0
    fruitless, mark = 0, 1e300  # the updates since the residual last halved, and what it then was
    while effort > 0:
        impulse_lag, lift_lag = evaluate(problem, penalty)
        residual, imbalance = judge(problem)
        effort -= 2 * count
        if residual == math.inf:
            break
        if residual < problem.residual:
            problem.residual = residual
            for trial in problem.trials[:count]:
                trial.best = trial.impulse
        if problem.residual <= problem.tolerance:
            # One more round is cheap where nothing slides, and spares the coming steps from starting at the edge.
            extra += 1
            if problem.residual <= 0.01 * problem.tolerance or lift_lag > problem.tolerance or extra > EXTRA_ITERATIONS:
                break
        balanced = max((SETTLED_SLACK if settled else 1.0) * max(impulse_lag, lift_lag), 0.01 * problem.tolerance)
        if not updated and imbalance <= balanced:
            relaxation = update_multipliers(problem, relaxation)
            fruitless, mark = (0, residual) if residual < 0.5 * mark else (fruitless + 1, mark)
            if fruitless == FRUITLESS_UPDATES:
                fruitless, penalty = 0, min(PENALTY_GROWTH * penalty, LAST_PENALTY)
            if impulse_lag > max(SLOW_UPDATE * last_lag, 0.1 * lift_lag):
                penalty = min((PENALTY_GROWTH if impulse_lag > lift_lag else 1.3) * penalty, LAST_PENALTY)
            updated, last_lag = True, impulse_lag
            continue
        size, products = lay_out(problem, PRODUCTS_PER_VISIT * effort)
        if products > PRODUCTS_PER_VISIT * effort:
            break
        if size > len(problem.matrix):
            problem.cramped = True
            break
        assemble(problem)
        factor(problem)
        descend(problem)
        settled, tries = search_line(problem, penalty)
        updated = False
        effort -= (3 + tries) * count + products // PRODUCTS_PER_VISIT
    return_to_best(problem)
    return effort

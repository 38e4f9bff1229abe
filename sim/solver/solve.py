"""The solver's plan: sweep while that pays, then Newton, within a bounded effort."""

import math

from ..base.tolerances import (
    AT_REST,
    FAILED_MIXING,
    FOCUS,
    IMMOBILE,
    JUDGED_SWEEPS,
    LAST_SWEEPS,
    MIXED_BLOCKS,
    MOST_LEAPS,
    MOST_SWEEPS,
    NEWTON_ITERATIONS,
    RECOVERY_SWEEPS,
    SLOW_SWEEP,
    STIRRING,
    VISITS_PER_BLOCK,
    WHOLE_SWEEPS,
)
from ..native import inline, kernel
from ..native.unit import Unit
from ..spatial.vectors import ONES, ZERO, Vec3, dot, largest
from .cones import TANGENTS
from .gauss_seidel import sweep
from .leaps import leap, note_impulses
from .mixing import begin_mixing, mix
from .newton import newton
from .patches import make_patches
from .problem import (
    BALL,
    BOX,
    CONE,
    DISC,
    OUT_OF_REACH,
    Block,
    Problem,
    apply_impulses,
    gather,
    response_of,
    return_to_best,
    scatter,
)


@inline
def tangent_give(block: Block) -> float:
    """The most slip that a unit of friction gives, which does not depend on the choice of tangents."""
    x, y = block.response.x, block.response.y
    return 0.5 * (x.x + y.y) + math.sqrt(0.25 * (x.x - y.y) * (x.x - y.y) + x.y * x.y)


@kernel
def prepare(problem: Problem, block: Block) -> None:
    response = response_of(block)
    block.response, block.one_sided = response, block.kind == CONE
    own, least = Vec3(response.x.x, response.y.y, response.z.z), IMMOBILE / problem.mass
    if block.kind == BALL:
        block.softness, block.gain = own, ONES / largest(own) if largest(own) > least else ZERO
    elif block.kind != BOX:
        # Both tangents share a gain, or friction would not come to oppose the sliding.
        tangent = tangent_give(block)
        block.softness = Vec3(tangent, tangent, own.z)
        gain = (tangent > least) / max(tangent, least)
        block.gain = Vec3(gain, gain, (own.z > least) / max(own.z, least))
        if own.z <= least and block.kind == CONE:
            scatter(block, -block.impulse, problem.velocity)
            block.impulse, block.bias, block.offset = ZERO, ONES, ONES
    else:
        block.one_sided = largest(abs(block.low) + Vec3(block.high.x, block.high.y, 0.0)) == 0.0
        soft = own + block.compliance
        x, y, z = own.x > least, own.y > least, own.z > least
        block.softness = soft
        block.gain = Vec3(1.0 / soft.x if x else 0.0, 1.0 / soft.y if y else 0.0, 1.0 / soft.z if z else 0.0)
        if not (x and y and z):
            low, high = block.low, block.high
            block.low = Vec3(low.x if x else 0.0, low.y if y else 0.0, low.z if z else 0.0)
            block.high = Vec3(high.x if x else 0.0, high.y if y else 0.0, high.z if z else 0.0)
            scatter(block, block.impulse * (Vec3(x, y, z) - ONES), problem.velocity)
            block.impulse *= Vec3(x, y, z)
    if block.kind >= DISC:
        block.mu = largest(block.high) * largest(block.softness) + 1e-100


@kernel
def ease_off(problem: Problem) -> None:
    """Scale unfinished impulses back until they do no work on the bodies, so that a missed step adds no energy."""
    work, size = 0.0, 0.0
    for block in problem.blocks[: problem.block_count]:
        work += dot(block.impulse, block.bias)
        if block.kind == BOX:
            work += dot(block.impulse, block.impulse * block.compliance)
    for slot in range(problem.slot_count):
        change = problem.velocity[slot] - problem.free[slot]
        work += dot(change, problem.velocity[slot])
        size += dot(change, change)
    if 0.0 < work < size:
        for block in problem.blocks[: problem.block_count]:
            block.impulse *= 1.0 - work / size
        for slot in range(problem.slot_count):
            problem.velocity[slot] -= (problem.velocity[slot] - problem.free[slot]) * (work / size)


@inline
def is_at_rest(problem: Problem) -> bool:
    """Whether there are only round cones, and the first guess already holds each point still or leaves it free."""
    for block in problem.blocks[: problem.block_count]:
        if block.kind != CONE or problem.facets > 0:
            return False
        velocity, most = gather(block, problem.velocity) + block.bias, block.mu * block.impulse.z
        still = (
            dot(velocity, velocity) <= AT_REST * AT_REST and dot(block.impulse * TANGENTS, block.impulse) <= most * most
        )
        if not (still or (block.impulse.z == 0.0 and velocity.z >= 0.0)):
            return False
    return True


@inline
def goes_on(problem: Problem, residual: float, effort: int, sweeps: int) -> bool:
    return residual > problem.tolerance and (effort > 0 or (residual > problem.rough and sweeps < MOST_SWEEPS))


@inline
def sweep_around_blows(problem: Problem, effort: int) -> int:
    """After the first few, most sweeps visit only the bodies whose corrections are near the largest.

    Returns the effort that is left.
    """
    count, residual, sweeps = problem.block_count, 1e300, 0
    stirring = passed_over = 0.0  # the most that the blocks which are no longer visited had left
    while goes_on(problem, residual, effort, sweeps):
        everywhere = sweeps == 0 or (effort > 0 and (sweeps < WHOLE_SWEEPS or residual <= passed_over))
        passed_over = 0.0 if everywhere else max(passed_over, stirring)
        stirring = min(FOCUS * residual if effort > 0 else math.inf, STIRRING * problem.rough)
        residual = max(sweep(problem, sweeps, everywhere, stirring), passed_over)
        sweeps, effort = sweeps + 1, effort - count
    problem.residual = residual
    return effort


@inline
def converge(problem: Problem, effort: int, affordable: bool) -> int:
    """Sweep, with blends and leaps, and turn to Newton's method if that is `affordable`. Returns the effort left."""
    count, stirring = problem.block_count, STIRRING * problem.rough
    residual, sweeps, slow, leaps, level, deadline = 1e300, 0, 0, 0, 1e300, MOST_SWEEPS
    stalled, best, mixed = problem.sudden, math.inf, -1
    while goes_on(problem, residual, effort, sweeps):
        if affordable and stalled:
            if residual > level:
                return_to_best(problem)
            problem.residual = min(residual, level)
            effort = max(newton(problem, effort), LAST_SWEEPS * count)
            residual, best, affordable = problem.residual, problem.residual, False
            continue
        everywhere, before = effort > 0 or sweeps == 0, residual
        leaping = affordable and slow >= JUDGED_SWEEPS and residual < level
        mixing = sweeps > 0 and count <= MIXED_BLOCKS and everywhere and best == math.inf and not leaping
        if leaping:
            note_impulses(problem)
            level = residual  # that of the impulses that were noted
        elif mixing and mixed >= 0:
            mix(problem, mixed)
        elif mixing:
            begin_mixing(problem)
        residual = max(sweep(problem, sweeps, everywhere, stirring), 0.0 if everywhere else stirring)
        sweeps, effort, slow = sweeps + 1, effort - count, slow + 1 if residual > SLOW_SWEEP * before else 0
        mixed = -1 if not mixing else mixed + 1 if residual < FAILED_MIXING * before else 0
        if leaping and slow > 0 and residual > problem.tolerance:
            stalled = leaps == MOST_LEAPS or not leap(problem, residual / before)
            leaps, slow, deadline = leaps + 1, 0, sweeps + RECOVERY_SWEEPS
        stalled = (
            stalled or sweeps >= MOST_SWEEPS or (residual > level and (sweeps >= deadline or slow >= JUDGED_SWEEPS))
        )
    if residual > best:  # the last sweeps have spoilt what Newton's method found
        return_to_best(problem)
    problem.residual = min(residual, best)
    return effort


@kernel
def solve(problem: Problem) -> int:
    count, effort, tile_count = problem.block_count, problem.effort, problem.tile_count
    for block in problem.blocks[:count]:
        block.idle, block.patch = block.kind == CONE and block.bias.z > 0.5 * OUT_OF_REACH, -1
        if block.idle:
            block.impulse = ZERO
    apply_impulses(problem)
    if is_at_rest(problem):
        problem.residual, problem.sweeps = 0.0, 0
        return 0
    for block in problem.blocks[:count]:
        if not block.idle:
            prepare(problem, block)
    affordable = effort > NEWTON_ITERATIONS * VISITS_PER_BLOCK * count
    focused = problem.tumbling and count > MIXED_BLOCKS and not affordable
    make_patches(problem, only_seated=focused)  # in such a heap nearly any other would have a point that pulls
    effort = sweep_around_blows(problem, effort) if focused else converge(problem, effort, affordable)
    if problem.residual > problem.tolerance:
        ease_off(problem)
    problem.sweeps = (problem.effort - effort) // max(count, 1)
    problem.effort, problem.tile_count = effort, tile_count  # the patches' tiles are free
    return 0


SOLVER = Unit("solver", solve, (Problem,))

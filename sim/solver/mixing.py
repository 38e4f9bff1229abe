"""Anderson's mixing: after a sweep, go on from the blend of the last three results whose corrections cancel best.

Sweeps creep where a few bodies lean on each other, and each keeps much the same share of the error. The blend takes
most of that out at once. It may leave the cones, so a sweep must follow it.
"""

from ..base.tolerances import DISTINCT_CORRECTIONS, MOST_MIXING
from ..native import inline, kernel
from ..spatial.vectors import ZERO, sums
from .problem import Problem


@kernel
def begin_mixing(problem: Problem) -> None:
    for index in range(problem.block_count):
        problem.trials[index].impulse, problem.trials[index].change = problem.blocks[index].impulse, ZERO
    for slot in range(problem.slot_count):
        past = problem.past[slot]
        past.start = past.result = problem.velocity[slot]
        past.result_change = past.correction = past.correction_change = ZERO


@inline
def mixing_weights(problem: Problem, known: int) -> tuple[float, float]:
    """How much to take back of the result's last change, and of the one before. Least squares, in kinetic energy."""
    lasts, both, earliers, with_last, with_earlier = ZERO, ZERO, ZERO, ZERO, ZERO
    for slot in range(problem.slot_count):
        past = problem.past[slot]
        correction = problem.velocity[slot] - past.start
        last, earlier = correction - past.correction, past.correction_change
        lasts, both, earliers = lasts + last * last, both + last * earlier, earliers + earlier * earlier
        with_last, with_earlier = with_last + last * correction, with_earlier + earlier * correction
        past.correction, past.correction_change = correction, last
    gram, wanted = sums(lasts, both, earliers), sums(with_last, with_earlier, ZERO)
    determinant = gram.x * gram.z - gram.y * gram.y
    if known >= 2 and determinant > DISTINCT_CORRECTIONS * gram.x * gram.z:
        one, other = wanted.x * gram.z - wanted.y * gram.y, wanted.y * gram.x - wanted.x * gram.y
    else:
        one, other, determinant = wanted.x if known >= 1 else 0.0, 0.0, gram.x
    scale = 1.0 / max(determinant, (abs(one) + abs(other)) / MOST_MIXING, 1e-300)
    return one * scale, other * scale


@kernel
def mix(problem: Problem, known: int) -> None:
    """`known` is how many sweeps before the last one may be blended with it."""
    last, earlier = mixing_weights(problem, known)
    for slot in range(problem.slot_count):
        past, result = problem.past[slot], problem.velocity[slot]
        change = result - past.result
        problem.velocity[slot] = past.start = result - change * last - past.result_change * earlier
        past.result, past.result_change = result, change
    for index in range(problem.block_count):
        block, trial = problem.blocks[index], problem.trials[index]
        result, change = block.impulse, block.impulse - trial.impulse
        block.impulse = result - change * last - trial.change * earlier
        trial.impulse, trial.change = result, change

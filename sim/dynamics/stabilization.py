"""What a point's gap means for its normal row: room to close, a bounce, or an overlap to remove.

Overlap never enters the velocities. It is removed by a separate shift, which throws nothing.
"""

from ..native import Table, inline
from ..solver.problem import Block, gather
from ..spatial.vectors import Z_AXIS, norm
from .pairs import Pair, Point
from .world import World

# Lengths, as fractions of the thinner shape's half thickness.
SKIN = 1e-4  # a deeper overlap is removed at once
RESTING_SKIN = 2e-3  # the same for a pair at rest in a heap, which only an unfinished solve can have left so deep
TIDY_SKIN = 1e-6  # a deeper overlap is removed now and then, since that takes a second solve
MOST_RECOVERY = 0.02  # in one step
ROUGH = 1.2e-3  # a solve is not cut short while a sweep still moves a point this far

TIDY_STEPS = 32
NOISE = 10.0  # a gap that closes at fewer tolerances than this is the solver's own error
STILL = 0.3  # a pair that moves slower than this many steps of gravity is at rest
BLOW = 1.5  # a point that closes faster than this many steps of its own acceleration is an impact


@inline
def allowances(world: World, pair: Pair, points: Table[Point]) -> tuple[float, float]:
    """The pair's skin, and the gap below which its points count as closed (m).

    In a heap that has come to rest a tiny gap is the solver's own error, and chasing it would keep a tall structure
    swaying. Any other pair has all of its gaps closed, unless every one of them is noise.
    """
    contact, thickness, load = pair.contact, points[0].thickness, 0.0
    fall = norm(world.gravity) * world.step
    for point in points:
        load += point.earlier
        world.struck = world.struck or point.approach > BLOW * fall
    spin = norm(world.states[contact.a].spin - world.states[contact.b].spin)
    pace, skin = norm(contact.world_velocity) + spin * thickness, SKIN * thickness
    world.pace = max(world.pace, pace)
    world.problem.rough = min(world.problem.rough, ROUGH * thickness / world.step)
    if world.heap and load > 0.0 and pace < min(RESTING_SKIN * thickness / world.step, STILL * fall):
        return RESTING_SKIN * thickness, skin
    noise, level = NOISE * world.tolerance * world.step, min(contact.gap, 0.0)
    for point in points:
        if noise <= point.gap - level < skin:
            return skin, 0.0
    return skin, noise


@inline
def close_gap(world: World, pair: Pair, point: Point, block: Block, skin: float, noise: float) -> None:
    """The gap may close in this step and no more, unless the point bounces.

    An overlap within the skin is taken as the level of the whole pair, so that a flat contact stays flat.
    """
    deepest = min(pair.contact.gap, 0.0)
    level, resting = max(deepest, -skin), noise >= SKIN * point.thickness
    room = (point.gap - level) / world.step
    if point.gap - level < noise or (resting and point.gap < (skin if point.earlier > 0.0 else noise)):
        room = 0.0
    if point.restitution > 0.0 and point.approach > 100.0 * world.tolerance:
        unconstrained = gather(block, world.problem.free).z + block.bias.z
        if point.approach > BLOW * abs(unconstrained + point.approach):
            # Against a body that cannot give way, it also travels most of the gap, as a true bounce would.
            if min(world.bodies[pair.contact.a].mover, world.bodies[pair.contact.b].mover) < 0:
                block.closure = (1.0 - point.restitution * point.restitution) * room
            room = block.closure - point.restitution * point.approach
            world.bounce = max(world.bounce, point.approach)
    block.bias, block.room = block.bias + Z_AXIS * room, room
    world.sunk = world.sunk or deepest < level
    if deepest < level or (world.clock.steps % TIDY_STEPS == 0 and deepest < -TIDY_SKIN * point.thickness):
        depth = -point.gap if resting else -min(point.gap, level)
        block.recovery = Z_AXIS * (min(max(depth, 0.0), MOST_RECOVERY * point.thickness) / world.step)

"""Ropes, rods and springs. A cable is one row, which measures how fast its path shortens, so its impulse is a pull."""

import math

from ..base.tolerances import (
    DRIFT_SHARE,
    DRIFT_SKIN,
    EVENT_SHARE,
    INSTANT,
    MOST_FLUTTER,
    MOST_TURN,
    RANGE_CLOSED,
    RESTING_SKIN,
    SKIN,
    SOLVER_NOISE,
)
from ..native import Table, inline, kernel
from ..solver.problem import OUT_OF_REACH, Block
from ..spatial.vectors import Z_AXIS, ZERO, Mat3, Vec3, added, apply, cross, dot, norm
from .articulation_errors import note_stretch
from .model import Cable, CablePoint
from .planning import expect_gap, limit_to
from .review import landing_time
from .rows.blocks import NONE, add_relative, has_room, hold_closed, new_box, set_drift, slots_of
from .rows.joints import inertia_felt
from .rows.results import is_brief
from .springs import damper_stretch, lag_for, resistance_of, spring_force, spring_stretch
from .stabilization import most_shift, room_for
from .state import AT_EYELET
from .tension import pull_link
from .warnings import warn
from .workspace import Frame
from .world import World, point_velocity


@inline
def path_of(world: World, cable: Cable) -> Table[CablePoint]:
    return world.model.cable_points[cable.first_point : cable.end_point]


@inline
def place_of(frames: Table[Frame], point: CablePoint) -> Vec3:
    return frames[point.body].position + apply(frames[point.body].axes, point.point)


@kernel
def segment(frames: Table[Frame], path: Table[CablePoint], k: int) -> tuple[Vec3, float, Vec3]:
    """From point k to the next: the direction, the length, and the velocity of the far end relative to the near."""
    if not 0 <= k < len(path) - 1:
        return ZERO, math.inf, ZERO
    near, far = place_of(frames, path[k]), place_of(frames, path[k + 1])
    length = norm(far - near)
    velocity = point_velocity(frames[path[k + 1].body], far) - point_velocity(frames[path[k].body], near)
    return (far - near) / length if length > 0.0 else ZERO, length, velocity


@kernel
def pull_on(frames: Table[Frame], path: Table[CablePoint], k: int) -> Vec3:
    """The force on a point for each unit of tension."""
    return segment(frames, path, k)[0] - segment(frames, path, k - 1)[0]


@kernel
def measure(frames: Table[Frame], path: Table[CablePoint]) -> tuple[float, float, float]:
    """The path's length, how fast it shortens, and the speed of its points against each other."""
    total, shortening, pace = 0.0, 0.0, 0.0
    for k in range(len(path) - 1):
        direction, length, velocity = segment(frames, path, k)
        total, shortening, pace = total + length, shortening - dot(direction, velocity), max(pace, norm(velocity))
    return total, shortening, pace


@inline
def taut_within(world: World, index: int) -> float:
    """A rope with less slack than this is taut."""
    return (
        RANGE_CLOSED
        * world.model.cables[index].length
        * (RESTING_SKIN / SKIN if world.work.cable_states[index].load else 1.0)
    )


@inline
def slowest_jerk(world: World, index: int, pace: float) -> float:
    return world.island.negligible + (DRIFT_SHARE if world.work.cable_states[index].load else EVENT_SHARE) * pace


@kernel
def follow_cable(world: World, index: int) -> None:
    """Shorten the substep to what the turning of its segments, and the flutter of light bodies on it, allow."""
    path, frames, tension = (
        path_of(world, world.model.cables[index]),
        world.work.now,
        abs(world.work.cable_states[index].load),
    )
    for k in range(len(path) if tension > 0.0 else 0):
        direction, length, velocity = segment(frames, path, k)
        body, frame = world.model.bodies[path[k].body], frames[path[k].body]
        limit_to(world, MOST_TURN * length / norm(cross(direction, velocity)), world.island.hardest)
        if body.mover >= 0:
            limit_to(world, MOST_TURN / norm(frame.spin), path[k].body)
        if body.mover >= 0 and body.link < 0:
            give, arm = body.inverse_inertia, norm(place_of(frames, path[k]) - frame.center)
            rate = (1.0 / length + 1.0 / segment(frames, path, k - 1)[1]) / body.mass
            rate += arm * norm(pull_on(frames, path, k)) * (give.x.x + give.y.y + give.z.z)
            limit_to(world, MOST_FLUTTER / math.sqrt(tension * rate), path[k].body)


@kernel
def look_at_cable(world: World, index: int) -> None:
    island, cable = world.island, world.model.cables[index]
    length, shortening, pace = measure(world.work.now, path_of(world, cable))
    slack, slowest = cable.length - length, slowest_jerk(world, index, pace)
    if cable.stiffness < math.inf:
        if cable.pulls_only and slack * shortening < 0.0 and abs(slack) > RANGE_CLOSED * cable.length:
            island.next_event = min(island.next_event, max(-slack / shortening, 2.0 * INSTANT * world.model.step))
    elif cable.pulls_only:
        expect_gap(world, slack, -shortening, slack <= taut_within(world, index), slowest, island.hardest)
    else:
        expect_gap(world, 0.0, abs(shortening), True, slowest, island.hardest)


@kernel
def merge_tiles(world: World, block: Block) -> None:
    """A cable may meet one mover at several points, and a block has one tile for each slot."""
    count = 0
    for k in range(len(block.tiles)):
        same = 0
        while same < count and block.tiles[same].slot != block.tiles[k].slot:
            same += 1
        if same < count:
            block.tiles[same].rows = added(block.tiles[same].rows, block.tiles[k].rows)
        else:
            block.tiles[count] = block.tiles[k]
            count += 1
    world.island.problem.tile_count -= len(block.tiles) - count
    block.tiles = block.tiles[:count]


@kernel
def add_cable(world: World, index: int) -> bool:
    """Returns whether it fitted."""
    island, cable, work = world.island, world.model.cables[index], world.work.cables[index]
    path, middle, ground, slots = path_of(world, cable), world.work.middle, len(world.model.bodies) - 1, 0
    length, shortening, pace = measure(world.work.now, path)
    slack, work.block = cable.length - length, -1
    stretch = -slack - shortening * island.lead
    if cable.pulls_only and cable.stiffness < math.inf and stretch < 0.0:
        return True
    for point in path:
        slots += slots_of(world, point.body)
    if not has_room(world, 1, slots):
        return False
    work.block, high = island.problem.block_count, Vec3(0.0, 0.0, math.inf)
    guess = Z_AXIS * (world.work.cable_states[index].load * island.step)
    block = new_box(island.problem, NONE, guess, ZERO if cable.pulls_only else -high, high)
    for k in range(len(path)):
        add_relative(
            world,
            block,
            path[k].body,
            ground,
            place_of(middle, path[k]),
            Mat3(ZERO, ZERO, pull_on(middle, path, k)),
            NONE,
        )
    merge_tiles(world, block)
    block.patch_size = int(cable.stiffness == math.inf)  # it is a support, for `load_sharing`
    set_drift(block, Z_AXIS * shortening, Z_AXIS * measure(middle, path)[1])
    if cable.stiffness < math.inf:
        work.inertia = inertia_felt(block, Z_AXIS, 1.0)
        lag = lag_for(world, cable.stiffness, cable.damping, work.inertia)
        resistance = resistance_of(world, cable.stiffness, cable.damping, lag)
        pull = spring_force(world, cable.stiffness, cable.damping, lag, -stretch, shortening)
        block.offset, block.compliance = Z_AXIS * -(pull / resistance + shortening), Z_AXIS / (island.step * resistance)
    elif cable.pulls_only:
        taut, leaving = slack <= taut_within(world, index), shortening > slowest_jerk(world, index, pace)
        held = slack <= DRIFT_SKIN * cable.length and abs(shortening) <= SOLVER_NOISE * world.model.tolerance
        block.gap = Z_AXIS * (0.0 if held else max(slack, 0.0))  # by other ropes, within less than any rope stretches
        block.offset = Z_AXIS * room_for(world, block.gap.z, shortening, taut, leaving)
        if -slack > DRIFT_SKIN * cable.length:
            block.depth, island.overlapped = Z_AXIS * min(-slack, most_shift(world, cable.length)), True
    else:
        hold_closed(world, block, Z_AXIS * -stretch, cable.length)
        return True
    block.bias += block.offset
    return True


@kernel
def review_cable(world: World, index: int) -> None:
    island, cable, work = world.island, world.model.cables[index], world.work.cables[index]
    if work.block >= 0 and cable.stiffness == math.inf:
        block = island.problem.blocks[work.block]
        island.surplus += 0.5 * block.impulse.z * (block.start.z + block.end.z)
        if block.offset.z == OUT_OF_REACH:
            tolerance = RANGE_CLOSED * cable.length * (0.5 if island.retries else 1e-3)
            island.first_event = min(
                island.first_event, landing_time(world, block.gap.z, block.start.z, block.end.z, tolerance)
            )
    elif work.block >= 0 and not island.impact:
        change = island.problem.blocks[work.block].end.z - island.problem.blocks[work.block].start.z
        stretch = spring_stretch(world, cable.stiffness, cable.damping, work.inertia, change, island.energy)
        late = lag_for(world, 0.0, cable.damping, work.inertia).damper * abs(change)
        travel = abs(world.work.cable_states[index].length - cable.length)
        note_stretch(world, max(stretch, damper_stretch(world, late, travel, cable.length)), island.hardest)
    if cable.pulls_only and cable.stiffness < math.inf and island.locating:  # it may have come taut or gone slack
        before = cable.length - measure(world.work.now, path_of(world, cable))[0]
        after = cable.length - measure(world.work.end, path_of(world, cable))[0]
        if before * after < 0.0 and min(abs(before), abs(after)) > RANGE_CLOSED * cable.length:
            island.first_event = min(island.first_event, island.step * before / (before - after))


@kernel
def read_cable(world: World, index: int) -> None:
    island, state, work = world.island, world.work.cable_states[index], world.work.cables[index]
    path = path_of(world, world.model.cables[index])
    impulse = island.problem.blocks[work.block].impulse.z if work.block >= 0 else 0.0
    work.impulse, state.length = work.impulse + impulse, measure(world.work.end, path)[0]
    if not is_brief(world):
        state.load = impulse / island.step
    for k in range(len(path) - 1 if impulse > 0.0 and len(path) > 2 else 0):
        if dot(segment(world.work.now, path, k)[0], segment(world.work.end, path, k)[0]) <= 0.0:
            warn(world, path[k if world.model.bodies[path[k].body].mover >= 0 else k + 1].body, AT_EYELET)


@kernel
def pull_links(world: World, index: int) -> None:
    path, middle, load = (
        path_of(world, world.model.cables[index]),
        world.work.middle,
        world.work.cable_states[index].load,
    )
    for k in range(len(path)):
        pull_link(world, path[k].body, place_of(middle, path[k]), pull_on(middle, path, k) * load)

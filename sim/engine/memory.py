"""Gives a World its state tables and its scratch space, and grows the buffers that fill up."""

from ..collision import broad
from ..collision.geometry import Geometry, Touch
from ..dynamics import world as status
from ..dynamics.model import Model
from ..dynamics.state import CAUSES, Pair, Point, State
from ..dynamics.workspace import Edge, Event, FrictionPatch, Impact, Island, PairWork, Side, Spring, Workspace
from ..dynamics.world import World
from ..native import Struct, Table
from ..native.layout import element_of, fields_of
from ..solver.problem import Block, Past, Tile, Trial
from ..spatial.vectors import Mat3, Vec3
from .build.built_model import BuiltModel
from .saved_state import copy_into

_EVENTS = 256  # in one call, besides the three that each pair may have in a tick
# For each table of the model, those of the state, the workspace and the island that have as many rows.
_ROWS: dict[str, dict[type[Struct], tuple[str, ...]]] = {
    "bodies": {
        State: ("bodies", "contact_forces", "outputs", "warnings"),
        Workspace: ("now", "middle", "end", "bodies"),
        Island: ("all_bodies",),
    },
    "joints": {State: ("joints",), Workspace: ("joints", "joint_states"), Island: ("all_joints",)},
    "links": {State: ("links",), Workspace: ("links", "link_states")},
    "dof_parents": {State: ("dofs",), Workspace: ("dofs", "dof_states")},
    "movers": {State: ("movers",), Workspace: ("movers", "mover_states"), Island: ("all_movers",)},
    "cables": {State: ("cables",), Workspace: ("cables", "cable_states"), Island: ("all_cables",)},
    "drives": {State: ("drives",), Workspace: ("drives",), Island: ("all_drives",)},
    "harmonic_axes": {State: ("harmonics",)},
    "gates": {State: ("gates",)},
    "gate_bodies": {State: ("counted",)},
    "sources": {State: ("sources",)},
    "formulas": {State: ("formulas",), Workspace: ("formula_states",)},
}


def _allocate(owner: Struct, name: str, rows: int) -> None:
    setattr(owner, name, Table(element_of(fields_of(type(owner))[name].kind), rows))


def fit_world(world: World, built: BuiltModel, old: BuiltModel | None) -> None:
    """Make the World's tables fit a model. What they held may be lost."""
    model: Model = built.model
    owners = {State: world.state, Workspace: world.work, Island: world.island}
    reshaped = not old or built.topology is not old.topology
    for source in _ROWS if reshaped else ["formulas"] if len(model.formulas) != len(world.state.formulas) else []:
        for kind, names in _ROWS[source].items():
            for name in names:
                _allocate(owners[kind], name, len(getattr(model, source)))
    if built.mechanism.stack_depth > len(world.island.stack):
        world.island.stack = Table(Vec3, built.mechanism.stack_depth)
    if reshaped:
        work = world.work
        work.shapes, work.broad = Table(Geometry, len(model.shapes)), built.topology.colliders.broad_phase()
        copy_into(work.shapes.array, model.shapes.array)
        work.warnings = Table(int, CAUSES * len(model.movers))
        _allocate(world.state, "tugs", 1)
        world.state.pair_count = world.state.point_count = 0
        world.island.problem.matrix = Table(Mat3, 1024)
        make_room(world, pairs=8, points=32, blocks=32)


def make_room(world: World, pairs: int = 0, points: int = 0, blocks: int = 0) -> None:
    """Give the buffers these sizes, keeping the state's rows."""
    state, work, island, problem = world.state, world.work, world.island, world.island.problem
    if pairs:
        kept, state.pairs = state.pairs.array[: state.pair_count], Table(Pair, pairs)
        copy_into(state.pairs.array, kept)
        work.pairs, work.pair_work, island.all_pairs = Table(Pair, pairs), Table(PairWork, pairs), Table(int, pairs)
        work.edges, work.events = (
            Table(Edge, pairs + len(world.model.joints) + len(world.model.cable_points)),
            Table(Event, 3 * pairs + _EVENTS),
        )
        slots = int(world.model.movers.array["slot_count"].sum()) + pairs  # a pad that slides takes one
        problem.free, problem.velocity, problem.gradient, problem.direction = (Table(Vec3, slots) for _ in range(4))
        problem.stirred, problem.first_column, problem.row_start = (Table(int, slots) for _ in range(3))
        problem.past = Table(Past, slots)
    if points:
        kept, state.points = state.points.array[: state.point_count], Table(Point, points)
        copy_into(state.points.array, kept)
        work.points, island.moved = Table(Point, points), Table(Touch, points)
    if blocks:
        problem.blocks, problem.trials, island.impacts = (
            Table(Block, blocks),
            Table(Trial, blocks),
            Table(Impact, blocks),
        )
        island.springs = Table(Spring, blocks)
        island.patches, island.sides = Table(FrictionPatch, blocks), Table(Side, 4 * blocks)
        problem.tiles, problem.patches = Table(Tile, 10 * blocks), Table(Block, blocks // 2)


def grow(world: World, outcome: int) -> bool:
    """Double the buffer that the stepper ran out of. Returns False if that is not why it stopped."""
    if outcome == status.NO_CANDIDATES:
        broad.grow(world.work.broad)
    elif outcome == status.NO_PAIRS:
        make_room(world, pairs=2 * len(world.work.pairs))
    elif outcome == status.NO_POINTS:
        make_room(world, points=2 * len(world.work.points))
    elif outcome == status.NO_ROWS:
        make_room(world, blocks=2 * len(world.island.problem.blocks))
    elif outcome == status.NO_MATRIX:
        world.island.problem.matrix = Table(Mat3, 2 * len(world.island.problem.matrix))
    return status.NO_CANDIDATES <= outcome <= status.NO_EVENTS  # the events have been logged, which makes room

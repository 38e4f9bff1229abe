"""Which compiled units a scene gets. It waits only for those that it is sure to need."""

from ..collision.broad import BROAD
from ..collision.geometry import BOX
from ..collision.primitives import PRIMITIVES
from ..dynamics.articulation import ARTICULATIONS
from ..dynamics.constraints import CONSTRAINTS
from ..dynamics.contacts import CONTACTS
from ..dynamics.crew import CREW
from ..dynamics.driven import DRIVES
from ..dynamics.faces import FACES
from ..dynamics.feeding import FEEDING
from ..dynamics.fittings import FITTINGS
from ..dynamics.impacts import IMPACTS
from ..dynamics.load_sharing import SHARING
from ..dynamics.loops import LOOPS
from ..dynamics.margins import MARGINS
from ..dynamics.movers import ISLAND
from ..models.builtin import BUILT_IN
from ..models.model import can_hold
from ..native.unit import Unit
from ..solver.solve import SOLVER
from .build.built_model import BuiltModel
from .model_runner import model_unit

ALWAYS = {
    "island": ISLAND,
    "contacts": CONTACTS,
    "constraints": CONSTRAINTS,
    "broad": BROAD,
    "primitives": PRIMITIVES,
    "solver": SOLVER,
}
# When a tick asks for one:
ON_DEMAND = {"faces": FACES, "impacts": IMPACTS, "sharing": SHARING, "loops": LOOPS, "drives": DRIVES}


def needed_stages(built: BuiltModel) -> dict[str, Unit]:
    """By their names in `Stages`."""
    stages, colliders = dict(ALWAYS), built.topology.colliders
    if colliders.beyond_primitives:
        from ..collision.units import further_units

        stages |= further_units(colliders.shapes.array)
    if built.model.articulation_count:
        stages["articulations"] = ARTICULATIONS
    if len(built.model.drives):
        stages["drives"] = DRIVES
    if built.model.joints.array["closes_loop"].any():
        stages["loops"] = LOOPS
    if built.mechanism.fitted:
        stages["fittings"] = FITTINGS
    if built.scene.gates or built.scene.sources:
        stages["feeding"] = FEEDING
    return stages


def likely_units(built: BuiltModel) -> list[Unit]:
    """Those that it may well ask for soon. A window and a sweep compile them first, so as not to stop for them."""
    bodies = built.model.bodies.array[built.model.colliders.array["body"]]
    loose = (bodies["mover"] >= 0) & (bodies["link"] < 0)
    units = [FACES, SHARING] if (built.model.shapes.array["kind"][loose] >= BOX).any() else []
    units += [MARGINS] * any(can_hold(each.model) for each in built.rules.types)
    return units + [IMPACTS] * any(surface.restitution for surface in built.scene.surfaces)


def spare_units() -> list[Unit]:
    """Those that a run or a live edit may come to need. A window compiles them in the background."""
    return [CREW, *ON_DEMAND.values(), *map(model_unit, BUILT_IN.values()), ARTICULATIONS, FITTINGS]

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from pcmlab.sim.scene.bounds import shape_bounds
from pcmlab.sim.scene.description import Mesh, Shape

CONE = trimesh.creation.cone(0.2, 0.5)


@pytest.mark.parametrize(
    ("shape", "solid"),
    [
        (Shape("box", size=(1, 2, 3)), trimesh.creation.box((1, 2, 3))),
        (Shape("sphere", radius=0.3), trimesh.creation.icosphere(4, 0.3)),
        (Shape("cylinder", radius=0.3, length=2), trimesh.creation.cylinder(0.3, 2, sections=256)),
        (Shape("capsule", radius=0.3, length=2), trimesh.creation.capsule(2, 0.3, (64, 64))),
        (Shape("mesh", mesh=Mesh.frozen(CONE.vertices, CONE.faces)), CONE),
    ],
)
def test_bounds_are_those_of_the_tessellated_shape(shape, solid):
    assert np.allclose(shape_bounds(shape), solid.bounds, atol=1e-3)
    turn, position = Rotation.from_rotvec([0.4, -1.1, 0.7]), (1.0, -2.0, 3.0)
    points = turn.apply(np.array(solid.vertices)) + position
    box = shape_bounds(shape, position, tuple(np.roll(turn.as_quat(), 1)))
    assert np.allclose(box, [points.min(axis=0), points.max(axis=0)], atol=1e-3)

"""An ellipsoid's point of contact, against Qhull's distance between the two shapes."""

import numpy as np
import pytest
from pytest import approx
from support.shape_pairs import (
    as_mesh,
    at,
    box,
    gap_along,
    geometry_of,
    random_shape,
    separation,
    sheet,
    sphere,
    touches,
)

from pcmlab.sim.collision.geometry import Manifold
from pcmlab.sim.collision.units import collide_pair
from pcmlab.sim.scene.description import Shape

EGG = Shape("ellipsoid", size=(0.4, 0.06, 0.04))


def touching(kind, seed, scale):
    """Two shapes that have been moved together until they touch, and their normal."""
    random = np.random.default_rng(seed)
    a, b = random_shape("ellipsoid", random, scale), random_shape(kind, random, scale)
    a = a.moved(2 * scale * b.axes @ [*random.normal(size=2) * 0.3, 1])
    gap, normal = separation(a, b)
    return a.moved(-gap * normal), b, normal


@pytest.mark.parametrize("kind", ["plane", "sphere", "capsule", "box", "cylinder", "hull", "ellipsoid"])
def test_it_touches_each_shape_at_one_point_of_both_surfaces(kind):
    for seed in range(8):
        scale = 10.0 ** (seed % 4 - 2)
        a, b, normal = touching(kind, seed, scale)
        [touch], [mirrored] = touches(a, b, 1e-3 * scale), touches(b, a, 1e-3 * scale)
        assert touch["gap"] == approx(0, abs=1e-6 * scale)
        assert touch["normal"] == approx(normal, abs=2e-3) and mirrored["normal"] == approx(-normal, abs=2e-3)
        assert (a.height(touch["position"]), b.height(touch["position"])) == approx((0, 0), abs=1e-5 * scale)
        for offset in (0.05, -0.005, -0.2):  # apart, and in overlap, the gap is that of a true plane
            moved = a.moved(offset * scale * normal)
            [touch] = touches(moved, b, scale)
            assert touch["gap"] == approx(gap_along(moved, b, touch["normal"]), abs=1e-9 * scale)
            assert offset < -0.1 or np.sign(touch["gap"]) == np.sign(offset)


def test_a_mesh_touches_it_where_the_same_hull_does():
    for seed in range(8):
        a, b, normal = touching("hull", seed, 1.0)
        [touch] = touches(a, b._replace(shape=as_mesh(b.shape)), 1e-5)
        assert touch["gap"] == approx(0, abs=1e-6) and touch["normal"] == approx(normal, abs=2e-3)


@pytest.mark.parametrize("ground", [at(box(100, 100, 1), (3, 4, -0.5)), at(sheet(lambda x, y: 0 * x))])
def test_over_a_flat_face_it_is_exact(ground):
    egg = at(EGG, (0.01, 0.02, 0.1), (0.3, 0.2, 0.1))
    lowest = egg.support(np.array([0.0, 0.0, -1.0]))
    [touch] = touches(egg, ground, 0.1)
    assert (*touch["position"], *touch["normal"], touch["gap"]) == approx((*lowest, 0, 0, 1, lowest[2]), abs=1e-13)


def test_it_leaves_nothing_in_the_manifold_that_misleads_the_next_pair():
    manifold, ground = Manifold(), at(sheet(lambda x, y: 0 * x))
    for a, b in ((at(EGG, (5, 6, 7)), at(sphere(1), (5, 6, 8))), (at(sphere(0.1), (0.02, 0.03, 0.099)), ground)):
        collide_pair(geometry_of(a), geometry_of(b), manifold)
    assert manifold.points.array["gap"][: manifold.count] == approx([-0.001])


@pytest.mark.parametrize("kind", ["sphere", "capsule", "box", "cylinder", "ellipsoid"])
def test_shapes_with_one_centre_have_a_way_out(kind):
    other = at(random_shape(kind, np.random.default_rng(0)).shape)
    [touch] = touches(at(EGG), other)
    assert np.linalg.norm(touch["normal"]) == approx(1)
    assert touch["gap"] == approx(gap_along(at(EGG), other, touch["normal"]))

import itertools
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.shape_pairs import (
    PLANE,
    UP,
    as_mesh,
    at,
    box,
    capsule,
    corners,
    cylinder,
    gap_along,
    geometry_of,
    hull,
    random_shape,
    separation,
    sheet,
    sphere,
    touches,
)

from pcmlab.sim import InputError
from pcmlab.sim.collision.build import make_geometry
from pcmlab.sim.collision.geometry import HULL, MESH, bounds

KINDS = ["plane", "sphere", "capsule", "box", "cylinder", "hull"]
PAIRINGS = [(a, b) for b, a in itertools.combinations_with_replacement(KINDS, 2) if a != "plane"]
LYING = (0, math.pi / 2, 0)
TURN, OFFSET = Rotation.from_rotvec([0.4, -1.1, 0.7]).as_matrix(), np.array([3.0, -2.0, 5.0])
FLOORS = {  # each with its top at z = 0
    "plane": at(PLANE),
    "box": at(box(4, 4, 1), (0, 0, -0.5)),
    "cylinder": at(cylinder(2, 1), (0, 0, -0.5)),
    "hull": at(hull(corners(4, 4, 1) + 7), (-7, -7, -7.5)),
    "mesh": at(as_mesh(hull(corners(4, 4, 1))), (0, 0, -0.5)),
    "sheet": at(sheet(lambda x, y: 0 * x, 40, 4.0)),
}


def near_pair(kinds, random, gap, scale=1.0):
    a, b = (random_shape(kind, random, scale) for kind in kinds)
    a = a.moved(b.axes[:, 2] * 2 * scale)
    distance, normal = separation(a, b)
    return a.moved(normal * (gap * scale - distance)), b


def assert_same_points(found, expected, tolerance=1e-9):
    distances = np.linalg.norm(np.asarray(found)[:, None] - np.asarray(expected), axis=2)
    assert len(found) == len(expected) and distances.min(axis=0).max() < tolerance


def assert_true_manifold(a, b, scale=1.0):
    """Its least gap is the separation, and each point joins a point of A to one of B."""
    points, (gap, _) = touches(a, b, (0.03 * scale)), separation(a, b)
    deepest = points[points["gap"].argmin()]
    if gap <= 1e-7 * scale or {a.shape.kind, b.shape.kind} != {"box"}:  # apart, boxes may get a nearer plane
        assert deepest["gap"] == pytest.approx(gap, abs=3e-5 * scale)
    assert gap_along(a, b, deepest["normal"]) == pytest.approx(deepest["gap"], abs=3e-5 * scale)
    assert len(points) <= 9
    for position, normal, gap in points:
        assert max(a.height(position), b.height(position - normal * gap)) < 3e-3 * scale


@pytest.mark.parametrize("kinds", PAIRINGS, ids="-".join)
def test_random_pairs_touch_where_an_independent_search_says(kinds):
    random = np.random.default_rng(PAIRINGS.index(kinds))
    for gap, scale in itertools.product((1e-3, 0, -1e-3, -0.05), (0.005, 20.0)):
        assert_true_manifold(*near_pair(kinds, random, gap, scale), scale)


@pytest.mark.parametrize("kinds", PAIRINGS, ids="-".join)
def test_swapping_turning_or_moving_a_pair_changes_nothing(kinds):
    random = np.random.default_rng(7)
    for gap in (1e-3, -1e-3):
        a, b = near_pair(kinds, random, gap)
        sweep = random.normal(size=3) * 0.003
        points, swapped = touches(a, b, 0.02, sweep), touches(b, a, 0.02, -sweep)
        moved = touches(a.moved(OFFSET, TURN), b.moved(OFFSET, TURN), 0.02, TURN @ sweep)
        assert_same_points(swapped["position"] - swapped["normal"] * swapped["gap"][:, None], points["position"])
        assert_same_points(-swapped["normal"], points["normal"])
        assert_same_points((moved["position"] - OFFSET) @ TURN, points["position"], 1e-5)
        assert np.sort(moved["gap"]) == pytest.approx(np.sort(points["gap"]), abs=1e-6)


def test_exactly_aligned_and_concentric_pairs_get_their_true_depth():
    shapes = [sphere(0.5), capsule(0.25, 0.5), box(1), cylinder(0.5, 1), hull(corners(1, 1, 1))]
    places = [(0, 0, 0), (0, 0, 0.25), (0.75, 0, 0), (0.5, 0.25, 0.5)]
    for first, second in itertools.combinations_with_replacement(shapes, 2):
        for place, turn in itertools.product(places, [(0, 0, 0), LYING]):
            a, b = at(first, place, turn), at(second)
            points = touches(a, b, 0.3)
            deepest = points[points["gap"].argmin()]
            assert np.isfinite(points["position"]).all()
            assert deepest["gap"] >= gap_along(a, b, deepest["normal"]) - 1e-6
            tried = [gap_along(a, b, normal) for normal in (*np.eye(3), *Rotation.random(20, random_state=1).apply(UP))]
            assert deepest["gap"] >= max(tried) - 0.01


@pytest.mark.parametrize("kinds", PAIRINGS, ids="-".join)
def test_a_sweep_is_blocked_only_if_it_hits_and_then_at_the_first_touch(kinds):
    random = np.random.default_rng(3)
    for _ in range(3):
        a, b = near_pair(kinds, random, 0.0)
        normal = separation(a.moved(separation(a, b)[1] * 1e-4), b)[1]
        across = np.cross(normal, random.normal(size=3)) * 5
        hit = across - normal * 3
        points = touches(a.moved(-0.4 * hit), b, 30, hit)
        closing = -points["normal"] @ hit
        assert min(points["gap"][closing > 0] / closing[closing > 0]) == pytest.approx(0.4, abs=1e-4)
        points = touches(a.moved(normal * 0.01 - 0.4 * across), b, 30, across)
        assert (points["gap"] + points["normal"] @ across > 0).all()


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("gap", [0, 1e-11, -1e-11, 5e-4, -0.01])
def test_a_resting_part_gets_its_whole_support_with_exact_gaps(floor, gap):
    ring = [(0.4 * math.cos(k * math.pi / 4), 0.4 * math.sin(k * math.pi / 4), 0) for k in range(8)]
    for part, support in (
        (at(box(1, 0.5, 0.5)), corners(1, 0.5, 0)[::2]),
        (at(hull(corners(1, 0.5, 0.5))), corners(1, 0.5, 0)[::2]),
        (at(sphere(0.25)), [(0, 0, 0)]),
        (at(capsule(0.25, 1), turn=LYING), [(0.5, 0, 0), (-0.5, 0, 0)]),
        (at(cylinder(0.25, 1), turn=LYING), [(0.5, 0, 0), (-0.5, 0, 0)]),
        (at(cylinder(0.4, 0.5)), ring),
    ):
        for place in (np.zeros(3), np.array([0.33, -0.41, 0])):
            a = part.moved(place + UP * (0.25 + gap))
            points = touches(a.moved(OFFSET, TURN), FLOORS[floor].moved(OFFSET, TURN))
            assert_same_points((points["position"] - OFFSET) @ TURN, support + place + UP * gap)
            assert abs(points["gap"] - gap).max() < 1e-13 and abs(points["normal"] @ TURN - UP).max() < 1e-12


@pytest.mark.parametrize("cube", [box(1), hull(corners(1, 1, 1))], ids=["box", "hull"])
def test_equal_cubes_give_four_steady_points_or_eight_when_twisted(cube):
    random = np.random.default_rng(0)
    for noise in [0, 1e-15, 1e-12, 1e-9] * 10:
        points = touches(at(cube, UP + random.normal(size=3) * noise, random.normal(size=3) * noise), at(cube))
        assert_same_points(points["position"], corners(1, 1, 1)[1::2], 1e-7)
    side = math.tan(math.pi / 8) / 2
    octagon = np.vstack([corners(1, 2 * side, 1)[1::2], corners(2 * side, 1, 1)[1::2]])
    assert_same_points(touches(at(cube, UP, UP * math.pi / 4), at(cube))["position"], octagon)


@pytest.mark.parametrize("rod", [capsule, cylinder])
def test_a_rod_along_a_rod_or_an_edge_touches_at_both_ends_of_their_overlap(rod):
    lean = np.array([0, 0.6, 0.8])
    others = [(at(other(0.2, 1), -lean * 0.2, LYING)) for other in (capsule, cylinder)]
    others += [at(cube, (0, -0.5, -0.5)) for cube in (box(1), hull(corners(1, 1, 1)), as_mesh(hull(corners(1, 1, 1))))]
    for other in others:
        points = touches(at(rod(0.1, 1), lean * 0.1 + [0.3, 0, 0], LYING), other)
        assert_same_points(points["position"], [(-0.2, 0, 0), (0.5, 0, 0)])
        assert abs(points["normal"] - lean).max() < 1e-9 and abs(points["gap"]).max() < 1e-13


@pytest.mark.parametrize("rod", [capsule, cylinder])
def test_a_rod_that_crosses_a_cylinder_at_a_slant_is_also_held_near_its_ends(rod):
    points = touches(at(rod(0.1, 0.4), (0.4, 0, 0), (0.15, 0, 0)), at(cylinder(0.3, 1)), 0.01)
    across, along = 0.2 * math.sin(0.15), 0.2 * math.cos(0.15)
    assert np.sort(points["position"][:, 2]) == pytest.approx([-along, 0, along], abs=1e-3)
    assert np.sort(points["gap"]) == pytest.approx([0, *[math.hypot(0.4, across) - 0.4] * 2], abs=1e-5)


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("tilt", [1e-7, 1e-3, 0.5, 1.2])
def test_a_tilted_cylinder_touches_at_the_lowest_point_of_its_rim(floor, tilt):
    a = at(
        cylinder(0.3, 0.4), (0.1, 0.2, 0.2 * math.cos(tilt) + 0.3 * math.sin(tilt)), np.array([0.28, 0.96, 0]) * tilt
    )
    points = touches(a, FLOORS[floor])
    position, normal, gap = points[points["gap"].argmin()]
    assert position == pytest.approx(a.support(-UP), abs=1e-8)
    assert normal == pytest.approx(UP, abs=1e-12) and gap == pytest.approx(0, abs=1e-13)


def test_a_part_at_the_rim_of_a_disc_is_held_up_to_the_true_circle():
    points = touches(at(box(0.02), (0.6, 0.8, 0.51), UP * math.atan2(0.8, 0.6)), at(cylinder(1, 1)))
    assert np.sort(np.hypot(*points["position"].T[:2])) == pytest.approx([math.hypot(0.99, 0.01)] * 2 + [1, 1])


def test_a_hull_of_thousands_of_vertices_touches_at_its_lowest():
    random = np.random.default_rng(5)
    cloud = random.normal(size=(3000, 3))
    egg = hull(cloud / np.linalg.norm(cloud, axis=1, keepdims=True) * [0.3, 0.2, 0.5])
    angles = np.linspace(0, 2 * math.pi, 200, endpoint=False)
    drum = hull([(0.3 * math.cos(angle), 0.3 * math.sin(angle), z) for angle in angles for z in (-0.1, 0.1)])
    for shape, floor, spread in itertools.product((egg, drum), FLOORS.values(), (0.0, 0.01, 1.0)):
        a = at(shape, turn=random.normal(size=3) * spread)
        points = touches(a.moved(-a.support(-UP) * UP), floor)
        assert points["gap"].min() == pytest.approx(0, abs=1e-12) and len(points) <= 9


def test_a_box_that_overhangs_a_fine_mesh_rests_on_four_corners():
    points = touches(at(box(1.5), (1.83, 0.02, 0.75)), FLOORS["sheet"])
    assert_same_points(points["position"], [(x, y, 0) for x in (1.08, 2) for y in (-0.73, 0.77)])


@pytest.mark.parametrize("kind", KINDS[1:])
def test_a_convex_mesh_touches_as_its_hull_does(kind):
    random = np.random.default_rng(11)
    for gap in (1e-3, 0, -1e-4) * 4:
        a, b = near_pair((kind, "hull"), random, gap)
        points = touches(a, b._replace(shape=as_mesh(b.shape)), 0.01)
        assert points["gap"].min() == pytest.approx(separation(a, b)[0], abs=2e-5)


def test_a_plank_that_reaches_under_a_shelf_is_not_pulled_through_it():
    plank = at(box(3, 0.2, 0.1), (2.5, 0, 0.2), (0, -0.8, 0))
    assert plank.support(-UP)[0] < 2 and len(touches(plank, FLOORS["sheet"])) == 0


@pytest.mark.parametrize("kind", KINDS[1:])
def test_bounds_and_extent_hold_the_shape(kind):
    placed = random_shape(kind, np.random.default_rng(2))
    geometry = geometry_of(placed)
    low, high = (np.array(list(corner)) for corner in bounds(geometry))
    for direction in (*np.eye(3), *-np.eye(3)):
        point = placed.support(direction)
        assert (low - 1e-12 <= point).all() and (point <= high + 1e-12).all()
        assert np.linalg.norm(point - placed.position) <= geometry.extent + 1e-12


def test_a_mesh_is_its_hull_on_a_free_body_and_a_flat_one_is_refused():
    cube = as_mesh(hull(corners(1, 2, 3)))
    free = make_geometry(cube, True)
    assert (free.kind, len(free.facets), free.thickness) == (HULL, 6, pytest.approx(0.5))
    assert make_geometry(cube, False).kind == MESH
    with pytest.raises(InputError, match="one plane"):
        make_geometry(FLOORS["sheet"].shape, True)

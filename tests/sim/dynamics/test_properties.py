"""Laws that hold in any scene, checked on seeded random ones."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.building import NO_GRAVITY, G, build, floor, momenta, trace

SEEDS = range(12)


def random_shape(random):
    size = random.uniform(0.03, 0.08, 3)
    return [
        {"type": "box", "size": 1.5 * size},
        {"type": "sphere", "radius": size[0]},
        {"type": "capsule", "radius": size[0] / 2, "length": size[1]},
        {"type": "cylinder", "radius": 0.8 * size[0], "length": 1.5 * size[1]},
        {"type": "hull", "points": random.uniform(-0.06, 0.06, (10, 3))},
    ][random.integers(5)]


def random_bodies(seed, count=5, turn=None, shift=(0, 0, 0)):
    """On a ring of radius 0.25 m, 0.15 m up, heading for its middle."""
    random, turn, bodies = np.random.default_rng(seed), turn or Rotation.identity(), {}
    for k in range(count):
        outward = np.array([np.cos(2 * np.pi * k / count), np.sin(2 * np.pi * k / count), 0])
        bodies[f"Part{k}"] = {
            "shapes": [{**random_shape(random), "density": 10 ** random.uniform(2.3, 3.7)}],
            "position": turn.apply(0.25 * outward + [0, 0, 0.15]) + shift,
            "rotation": {"quaternion": (turn * Rotation.from_quat(random.normal(size=4))).as_quat(scalar_first=True)},
            "velocity": turn.apply(-outward + random.normal(0, 0.1, 3)),
            "angular_velocity": turn.apply(random.normal(0, 3, 3)),
        }
    return bodies


def on_a_floor(seed, friction, count=5, turn=None, shift=(0, 0, 0), **more):
    turn = turn or Rotation.identity()
    pose = {"position": shift, "rotation": {"quaternion": turn.as_quat(scalar_first=True)}}
    bodies = {
        "Floor": {"fixed": True, "shapes": [{"type": "plane"}], **pose},
        **random_bodies(seed, count, turn, shift),
    }
    return build(bodies, friction=friction, world={"gravity": turn.apply([0, 0, -G])}, **more)


@pytest.mark.parametrize("seed", SEEDS)
def test_energy_never_rises(seed):
    sim = on_a_floor(seed, friction=[0, 0.3, 1.2][seed % 3], restitution=[0, 0.3][seed % 2])
    start = sim.energy()
    energies = trace(sim, 1.2, sim.energy, every=3)
    assert (energies - np.minimum.accumulate(energies)).max() < 1e-3 * start
    assert energies.max() < start * (1 + 1e-12)


def on_uneven_ground(seed, **more):
    bodies = random_bodies(seed)
    for body, radii in zip(bodies.values(), np.random.default_rng(seed).uniform(0.02, 0.08, (2, 3)), strict=False):
        body["shapes"] = [{"type": "ellipsoid", "radii": radii}]
    ground = {"fixed": True, "shapes": [{"type": "heightfield", "size": [4, 4, 0.05], "seed": seed}]}
    return build({"Ground": ground, **bodies}, **more)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_energy_never_rises_among_ellipsoids_on_uneven_ground(seed):
    sim = on_uneven_ground(seed, friction=[0, 0.3, 1.2][seed % 3], restitution=[0, 0.3][seed % 2])
    energies = trace(sim, 0.8, sim.energy, every=3)
    assert (energies - np.minimum.accumulate(energies)).max() < 1e-3 * energies[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_collisions_keep_momentum(seed):
    sim = build(random_bodies(seed), world=NO_GRAVITY, friction=0.6, restitution=[0, 0.7][seed % 2])
    before, energy = momenta(sim), sim.energy()
    scale = sum(body.mass for body in sim.bodies.values())
    sim.run(0.6)
    assert sim.energy() < 0.99 * energy  # they met
    assert momenta(sim)[0] == approx(before[0], abs=1e-12 * scale)
    assert momenta(sim)[1] == approx(before[1], abs=1e-4 * scale * 0.25)  # removing overlap shifts the bodies


@pytest.mark.parametrize("seed", SEEDS)
def test_forces_stay_inside_the_cone(seed):
    friction = [0.1, 0.5, 1.0][seed % 3]
    sim, checked = on_a_floor(seed, friction), 0
    for _ in range(150):
        sim.step(7)
        for contact in sim.contacts:
            if "Floor" in (contact.a, contact.b):  # its normal is the same throughout the step
                push = contact.force @ contact.normal
                assert np.linalg.norm(contact.force - push * contact.normal) <= friction * push * (1 + 1e-9) + 1e-15
                checked += push > 0
    assert checked > 200


@pytest.mark.parametrize("seed", SEEDS)
def test_turning_and_moving_the_whole_scene_changes_nothing(seed):
    random = np.random.default_rng(100 + seed)
    turn, shift = Rotation.from_quat(random.normal(size=4)), random.uniform(-20, 20, 3)
    plain, moved = on_a_floor(seed, 0.4, 3), on_a_floor(seed, 0.4, 3, turn, shift)
    for sim in (plain, moved):
        sim.run(0.5)
    assert turn.inv().apply(moved.view.positions - shift) == approx(plain.view.positions, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_a_free_tree_of_joints_keeps_energy_and_momentum(seed):
    random, bodies, joints = np.random.default_rng(seed), random_bodies(seed), {}
    for k in range(1, 5):
        kind, ends = ["hinge", "slider", "ball", "fixed"][(seed + k) % 4], [f"Part{random.integers(k)}", f"Part{k}"]
        parent, child = ends if k != 2 else ends[::-1]  # one joint runs against the tree
        joints[f"Joint{k}"] = {"type": kind, "parent": parent, "child": child, "anchor": random.normal(0, 0.1, 3)}
        if kind in ("hinge", "slider"):
            joints[f"Joint{k}"] |= {"axis": random.normal(size=3), "stiffness": 20.0 if kind == "slider" else 0.1}

    def start(**world):
        return build(bodies, joints=joints, world={**NO_GRAVITY, **world}, pcm='ObjectPair "*" * "*" -> NoContact;')

    ends = []
    for step in (4e-4, 2e-4, 1e-4):
        sim = start(step=step, refine=False)
        sim.run(0.2)
        ends.append(sim.view.positions)
    assert np.linalg.norm(ends[0] - ends[1]) / np.linalg.norm(ends[1] - ends[2]) == approx(4, rel=0.25)  # second order
    sim = start()
    energy, momentum = sim.energy(), np.concatenate(momenta(sim))
    scale = np.sqrt(2 * energy * sum(body.mass for body in sim.bodies.values()))
    path = trace(sim, 30, lambda: [sim.energy(), *np.concatenate(momenta(sim))], every=750)
    assert np.abs(path[:, 0] / energy - 1).max() < 1e-4 and np.abs(path[:, 1:] - momentum).max() < 2e-3 * scale


@pytest.mark.parametrize("seed", range(8))
def test_a_jointed_thing_that_lands_gains_no_energy(seed):
    random, bodies, joints = np.random.default_rng(seed), random_bodies(seed), {}
    for k in range(1, 5 + seed % 2):  # every other one is a closed ring
        parent, child = f"Part{k - 1}", f"Part{k % 5}"
        kind = "ball" if seed % 2 else ["hinge", "slider", "ball", "fixed"][(seed + k) % 4]
        anchor = (bodies[parent]["position"] + bodies[child]["position"]) / 2
        joints[f"Joint{k}"] = {"type": kind, "parent": parent, "child": child, "anchor": anchor}
        if kind in ("hinge", "slider"):
            joints[f"Joint{k}"] |= {"axis": random.normal(size=3), "range": [-0.1, 0.2]}
    sim = build({"Floor": floor(), **bodies}, joints=joints)
    start = sim.energy()
    energies = trace(sim, 1.5, sim.energy, every=10)
    assert (energies - np.minimum.accumulate(energies)).max() < 0.01 * start
    assert energies[-1] < 0.7 * start and sim.missed_steps < 15

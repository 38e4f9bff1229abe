"""Seeded scenes of everyday things with nothing that drives them, and the faults that a run of one may show.

Sizes are from 1 mm to 2 m, with slender and flat shapes, mass ratios to 1000, speeds to 10 m/s and spins to 100 rad/s.
"""

from typing import NamedTuple

import numpy as np

from pcmlab.sim import SimulationError

from .building import G, build

SECONDS = 1.0
FASTEST_SURFACE = 10.0  # m/s, from spin
ENERGY_GAIN = 0.01  # of the most kinetic energy that the run has
OVERLAP = 0.2  # of the thinner shape's half thickness
HOLDING = {
    "FrictionContact": "Mu = 0.8",
    "GenericAContact": "Angle = 1",
    "GenericBContact": "Angle = 1.5",
    "BreakableContact": "Force = {force}",
    "AdhesiveContact": "Force = {force}",
    "GeckoContact": "MaxShear = {force}",
    "SpineContact": "Force = {force}, Spacing = {size}",
}
PINS = ("GenericAContact", "GenericBContact", "BreakableContact")


class Part(NamedTuple):
    shape: dict
    radius: float  # of a ball round it
    thickness: float


def between(random, low, high):
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def random_part(random, length, kinds=("box", "sphere", "capsule", "cylinder", "hull", "ellipsoid")):
    """Compact, slender or flat, and no thinner than 1 mm."""
    thin, kind = max(length / between(random, 5, 50), 1e-3), random.choice(kinds)
    size = [length * random.uniform(0.5, 1, 3), [thin, thin, length], [length, 0.7 * length, thin]][random.integers(3)]
    x, y, z = size = np.maximum(size, 1e-3)
    if kind == "sphere":
        return Part({"type": "sphere", "radius": length / 2}, length / 2, length / 2)
    if kind == "capsule":
        return Part({"type": "capsule", "radius": x / 2, "length": z}, (x + z) / 2, x / 2)
    if kind == "cylinder":
        return Part({"type": "cylinder", "radius": x / 2, "length": z}, np.hypot(x, z) / 2, min(x, z) / 2)
    if kind == "ellipsoid":
        return Part({"type": "ellipsoid", "radii": size / 2}, max(size) / 2, min(size) / 2)
    if kind == "hull":
        corners = np.array([*np.ndindex(2, 2, 2)]) - 0.5
        points = corners * size * random.uniform(0.6, 1, (8, 3))
        return Part({"type": "hull", "points": points}, np.linalg.norm(size) / 2, min(size) / 2)
    return Part({"type": "box", "size": size}, np.linalg.norm(size) / 2, min(size) / 2)


def random_joint(random, parent, child, anchor, mass, length):
    kind = str(random.choice(["hinge", "slider", "ball", "fixed"], p=[0.4, 0.1, 0.4, 0.1]))
    joint = {"type": kind, "child": child, "anchor": anchor, **({"parent": parent} if parent else {})}
    inertia = mass if kind == "slider" else mass * length**2
    if kind in ("hinge", "slider"):
        joint["axis"] = random.normal(size=3)
        if kind == "slider" or random.random() < 0.4:
            joint["range"] = np.array([-0.3, 0.5]) * (length if kind == "slider" else 2)
    if kind != "fixed" and random.random() < 0.3:
        joint["stiffness"] = inertia * between(random, 5, 2000) ** 2
    if kind != "fixed" and random.random() < 0.3:
        joint["damping"] = inertia * between(random, 0.1, 1000)
    if kind in ("hinge", "slider"):
        reach = length if kind == "slider" else 1.0
        extras = {"friction": inertia * G / length * reach, "armature": inertia, "rest": 0.1 * reach}
        joint |= {key: size * between(random, 0.01, 1) for key, size in extras.items() if random.random() < 0.25}
    return joint


def random_cable(random, bodies, scale):
    """From a part to another or to the world, perhaps over an eyelet."""
    names = [str(name) for name in random.permutation(list(bodies)[1:])]
    kind, mass = str(random.choice(["rope", "rope", "rod", "spring"])), bodies[names[0]]["mass"]
    above = [{"point": bodies[names[0]]["position"] + scale * random.uniform([-2, -2, 1], 2)} for _ in range(2)]
    path = [{"body": names[0], "point": 0.01 * scale * random.normal(size=3)}]
    path += above[:1] if kind != "rod" and random.random() < 0.4 else []
    path += [{"body": names[1]}] if len(names) > 1 and random.random() < 0.6 else above[1:]
    cable = {"type": kind, "path": path}
    if kind == "spring" or random.random() < 0.3:
        cable["stiffness"] = mass * between(random, 5, 2000) ** 2
        cable["damping"] = mass * between(random, 0.1, 100) * (random.random() < 0.5)
    return cable


def random_surface(random, scale):
    friction = float(random.choice([0, 0.1, 0.3, 0.6, 1.2]))
    surface = {"friction": friction, "restitution": float(random.choice([0, 0, 0.3, 0.6, 0.9]))}
    extras = {"static_friction": 1.4 * friction, "rolling_friction": 0.005 * scale, "spinning_friction": 0.005 * scale}
    return surface | {key: value for key, value in extras.items() if random.random() < 0.15}


def everyday_scene(seed):
    """The keyword arguments of `build`, and each body's half thickness."""
    random = np.random.default_rng(seed)
    scale, count, jointed = between(random, 0.002, 2), int(random.integers(1, 6)), random.random() < 0.4
    model = str(random.choice([*HOLDING])) if random.random() < 0.25 else None
    slab = {"type": "box", "size": [200, 200, max(scale / 10, 1e-3)], "position": [0, 0, -max(scale / 20, 5e-4)]}
    bodies = {"Floor": {"fixed": True, "shapes": [slab if random.random() < 0.5 else {"type": "plane"}]}}
    joints, thicknesses = {}, {"Floor": np.inf}
    speed, ratio = between(random, 0.05, 10), between(random, 1, 1000)
    top = scale * random.uniform(0.05, 1)
    for k in range(count):  # in a rough column, so that they fall onto each other
        length = max(scale * between(random, 0.3, 1), 1e-3)
        part = random_part(random, length, ["sphere"]) if k == 0 and model in PINS else random_part(random, length)
        mass = 300 * scale**3 * ratio ** random.uniform(-0.5, 0.5)
        body = bodies[f"Part{k}"] = {
            "shapes": [part.shape],
            "mass": mass,
            "position": [*random.uniform(-0.3, 0.3, 2) * scale, top + part.radius],
            "rotation": {"quaternion": random.normal(size=4)},
        }
        if random.random() < 0.8:
            direction, axis = (v / np.linalg.norm(v) for v in random.normal([[0, 0, -1.5], [0, 0, 0]]))
            body["velocity"] = direction * speed * random.uniform(0, 1)
            body["angular_velocity"] = axis * min(between(random, 0.5, 100), FASTEST_SURFACE / part.radius)
        if random.random() < 0.1:
            body["drag"] = [mass * between(random, 0.1, 100), mass * between(random, 0.01, 10)]
        if jointed and (k > 0 or random.random() < 0.2):
            anchor = [*body["position"][:2], top]
            joints[f"Joint{k}"] = random_joint(random, k and f"Part{k - 1}", f"Part{k}", anchor, mass, length)
        thicknesses[f"Part{k}"], top = part.thickness, top + 2.05 * part.radius
    if len(joints) >= 3 and random.random() < 0.3:
        ends = {"parent": "Part0", "child": f"Part{count - 1}"}
        joints["Loop"] = {"type": "ball", "anchor": bodies[ends["child"]]["position"], **ends}
        for name in list(bodies)[1:]:  # speeds that open the loop would be a blow at the start
            bodies[name] = {key: value for key, value in bodies[name].items() if "velocity" not in key}
    values = model and HOLDING[model].format(force=bodies["Part0"]["mass"] * G * between(random, 0.3, 10), size=scale)
    scene = {
        "bodies": bodies,
        "joints": joints,
        "cables": {"Line": random_cable(random, bodies, scale)} if random.random() < 0.2 else {},
        "surfaces": {"Default": random_surface(random, scale)},
        "pcm": model and f"ContactType Foot = {model} {{ {values} }}; ObjectPair Part0 * Floor -> Foot;",
    }
    return scene, thicknesses


def faults_of(seed):
    """What goes wrong in a run of the scene, and the simulation."""
    scene, thicknesses = everyday_scene(seed)
    sim, faults = build(**scene), {}
    masses = np.array([body.mass for body in sim.bodies.values()]) * (np.arange(len(thicknesses)) > 0)
    free = [
        k
        for k, name in enumerate(thicknesses)
        if k and not any(j.get("parent") is None for j in scene["joints"].values())
    ]
    energies, motions = [sim.energy()], [0.0]
    try:
        while sim.time < SECONDS:
            sim.step(5)
            energies.append(sim.energy())
            motions.append(energies[-1] - G * masses @ sim.view.positions[:, 2])
            for contact in sim.contacts:
                share = contact.depth / min(thicknesses[contact.a], thicknesses[contact.b])
                if share > OVERLAP:
                    faults.setdefault("overlap", f"{contact.a} is {share:.2f} into {contact.b} at {sim.time:.3f} s")
            places = sim.view.positions[free]
            if ((places[:, 2] < 0) & (abs(places[:, :2]) < 99).all(axis=1)).any():
                faults.setdefault("through", f"a body is under the floor at {sim.time:.3f} s")
    except SimulationError as error:
        faults["not finite"] = str(error)
    gain = (energies - np.minimum.accumulate(energies)).max() / max(*motions, 1e-3 * abs(energies[0]))
    if gain > ENERGY_GAIN:
        faults["energy"] = f"{gain:.1%} is gained"
    return faults, sim

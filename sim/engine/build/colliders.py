"""Builds the World's colliders, and the table of which contact each two of them get."""

import numpy as np

from ...collision.broad import Proxy, make_broad_phase
from ...collision.build import make_geometry
from ...collision.geometry import Geometry
from ...dynamics.parts import Collider
from ...dynamics.world import World
from ...native import Table
from ...pcm.families import contact_table, find_families
from ...pcm.rules import Rules
from ...scene.description import Scene, Shape
from ...spatial.rotations import matrices
from .forest import Forest


def add_colliders(world: World, scene: Scene, forest: Forest) -> list[Geometry]:
    """Returns what must be kept alive for as long as the World is."""
    shapes = [(index, shape) for index, body in enumerate(scene.bodies) for shape in body.shapes if shape.collide]
    surfaces = {surface.name: surface for surface in scene.surfaces}
    world.colliders, proxies = Table(Collider, len(shapes)), Table(Proxy, len(shapes))
    made: dict[tuple[Shape, bool], Geometry] = {}
    for collider, (index, shape) in zip(world.colliders, shapes, strict=True):
        key = shape, scene.bodies[index].free
        if key not in made:
            made[key] = make_geometry(*key)
        collider.geometry = made[key]
    table, bodies = world.colliders.array, world.bodies.array
    owners = np.array([index for index, _ in shapes], int)
    table["body"] = proxies.array["body"] = owners
    table["position"] = np.reshape([shape.position for _, shape in shapes], (-1, 3))
    table["axes"][..., :3] = matrices(np.reshape([shape.quaternion for _, shape in shapes], (-1, 4))).transpose(0, 2, 1)
    table["friction"] = [surfaces[shape.surface].friction for _, shape in shapes]
    table["restitution"] = [surfaces[shape.surface].restitution for _, shape in shapes]

    bodies["thickness"] = np.inf
    np.minimum.at(bodies["thickness"], owners, table["geometry"]["thickness"])
    arms = np.linalg.norm(table["position"] - bodies["com"][owners], axis=1)
    np.maximum.at(bodies["extent"], owners, arms + table["geometry"]["extent"])

    mobile = bodies["mover"] >= 0
    for mover in world.movers[: world.tree_count]:
        mobile[mover.links.array["body"]] = mover.links.array["last"] >= 0
    groups = {name: number for number, name in enumerate({body.group for body in scene.bodies} - {None})}
    proxies.array["free"], proxies.array["weld"] = mobile[owners], np.array(forest.welds)[owners]
    proxies.array["group"] = [groups.get(scene.bodies[index].group, -1) for index in owners]
    joined = {(min(a, b) << 32) + max(a, b) for a, b in np.array(forest.welds)[np.array(forest.ends, int)].tolist()}
    world.broad = make_broad_phase(proxies, Table.of(int, sorted(joined)))
    return list(made.values())


def add_rules(world: World, scene: Scene, rules: Rules) -> None:
    families, world.colliders.array["family"] = find_families(scene, rules)
    world.rules, world.family_count = Table(int, len(families) ** 2), len(families)
    world.rules.array[:] = contact_table(families, rules).ravel()

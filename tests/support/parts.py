"""Concave parts as meshes, in metres."""

import numpy as np
import trimesh
from mapbox_earcut import triangulate_float64


def washer():
    return trimesh.creation.annulus(0.0027, 0.005, 0.001, sections=32)


def screw():
    """A 4 mm shank under a 7 mm head, whose underside is at z = 0."""
    profile = [(0, -0.016), (0.002, -0.016), (0.002, 0), (0.0035, 0), (0.0035, 0.003), (0, 0.003)]
    return trimesh.creation.revolve(np.array(profile), sections=32)


def prism(outline, height, holes=()):
    """From z = 0 upward. Each hole is x, y and a radius."""
    angles = np.arange(24) * np.pi / 12
    rings = [np.array(outline, float), *(np.c_[x + r * np.cos(angles), y + r * np.sin(angles)] for x, y, r in holes)]
    points, ends = np.concatenate(rings), np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
    return trimesh.creation.extrude_triangulation(points, triangulate_float64(points, ends).reshape(-1, 3), height)


def bracket():
    """An L of three 1 cm cubes."""
    return prism(0.01 * np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]), 0.01)

"""An island divides its step no further than its motion asks."""

import numpy as np
from pytest import approx
from support.building import STEP, G, about, box, build, floor

from pcmlab.sim import load


def test_an_edge_that_comes_down_slowly_on_a_stack_divides_no_step_before_it_lands():
    """It comes down 1 µm a step, from 3 µm. In a resting heap, so small a gap is left alone."""
    tilt, spin, edge = 3e-5, np.array([0, 0.01, 0]), np.array([-0.05, 0, 0.3])
    turned = 0.05 * np.array([np.cos(tilt) - np.sin(tilt), 0, np.cos(tilt) + np.sin(tilt)])
    top = box(0.1, edge + turned, rotation=about([0, 1, 0], -tilt), mass=1.0)
    below = {f"Box{k}": box([0.2, 0.2, 0.1], [0, 0, 0.05 + 0.1 * k]) for k in range(3)}
    sim = build(
        {"Floor": floor(), **below, "Top": {**top, "angular_velocity": spin, "velocity": np.cross(spin, turned)}},
    )
    sim.body("Top").force = [0, 0, 0.99 * G]  # so that it does not gather speed
    sim.step(2)
    assert sim.live_scene.engine.world.work.substeps == 2
    sim.step(10)
    assert sim.body("Top").position[2] == approx(0.35, abs=5e-6) and np.abs(sim.view.velocities).max() < 1e-6


def test_a_heap_that_is_struck_in_every_step_forgets_a_short_substep():
    sim, short = load("pile"), STEP / 16
    sim.run(0.4)
    sim.live_scene.engine.world.state.movers.array["substep"] = short
    sim.step(3)
    limits = sim.live_scene.engine.world.state.movers.array["substep"]
    assert not limits[limits < 2 * short].any()

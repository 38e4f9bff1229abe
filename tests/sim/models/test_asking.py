"""When a model that knows nothing of substeps is asked, and what it sees, while the stepper divides its steps."""

import math
from collections import Counter

import numpy as np
import pytest
from pytest import approx
from support.building import STEP, G, ball, box, floor, write

from pcmlab.sim import load
from pcmlab.sim.models import ContactModel, friction, memory, norm, parameter, pin

pytestmark = pytest.mark.filterwarnings("ignore:.*plain Python")
asked = []  # the method, contact.time, contact.step, and one more value; keeping it makes the models run as Python


class Counting(ContactModel):
    """Attaches at its `Wait`th asking, and then holds."""

    Wait = parameter(0)
    askings = memory()

    def attach(self, contact):
        self.askings += 1
        asked.append(("attach", contact.time, contact.step, self.askings))
        return self.askings >= self.Wait

    def law(self, contact):
        asked.append(("law", contact.time, contact.step, self.askings))
        return friction(contact.friction)

    def release(self, contact):
        self.askings += 1
        asked.append(("release", contact.time, contact.step, self.askings))
        asked.append(("force", contact.time, contact.step, norm(contact.force)))
        return False


class Hook(ContactModel):
    """Its `angle` changes a memory, which the stepper's trials must not keep."""

    Reach = parameter(0.5, "rad")
    limit = "Reach"
    looks = memory()

    def attach(self, contact):
        return contact.fresh

    def law(self, contact):
        return pin() if contact.held else friction(0.0)

    def angle(self, contact):
        self.looks += 1
        return contact.turned

    def release(self, contact):
        asked.append(("release", contact.time, contact.step, self.looks))
        return contact.turned > self.Reach


def scene(bodies, model, values="", **more):
    asked.clear()
    rules = f"ContactType T = {model.__name__} {{ {values} }}; ObjectPair Part * Base -> T;"
    return load(write(bodies, pcm=rules, **more), plugins=[model])


def on_a_fast_plate(values=""):
    """Ten steps a cycle, with slip that keeps reversing, so that substeps are both divided and tried again."""
    waves = {"x": {"amplitude": 5e-5}, "z": {"amplitude": 0.5 * G / (math.tau * 100) ** 2}}
    plate = box([0.3, 0.3, 0.01], [0, 0, -0.005], motion={"type": "vibration", "frequency": 100, **waves})
    part = box([0.02, 0.02, 0.004], [0, 0, 0.002], mass=0.1, velocity=[0, 0, 0.5 * G / (math.tau * 100)])
    return scene({"Base": plate, "Part": part}, Counting, values)


def questions_in_each_step(sim, steps):
    for _ in range(steps):
        before = len(asked)
        sim.step()
        yield asked[before:]


def test_attach_and_release_are_asked_once_a_step_though_law_is_asked_in_each_substep():
    sim = on_a_fast_plate("Wait = 30")
    counts = [Counter(question[0] for question in step) for step in questions_in_each_step(sim, 60)]
    assert [count["attach"] for count in counts] == [1] * 30 + [0] * 30
    assert [count["release"] for count in counts] == [0] * 29 + [1] * 31
    assert min(count["law"] for count in counts) > 2
    assert {step for _, _, step, _ in asked} == {STEP}


def test_a_memory_counts_each_asking_once_whatever_was_tried_and_rejected():
    on_a_fast_plate("Wait = 30").step(60)
    counted = [value for method, _, _, value in asked if method in ("attach", "release")]
    assert counted == list(range(1, 62))


def test_release_sees_the_mean_force_of_the_step():
    sim = on_a_fast_plate()
    before = sim.body("Part").velocity
    for step in questions_in_each_step(sim, 30):
        now = sim.body("Part").velocity
        (force,) = (value for method, _, _, value in step if method == "force")
        assert force == approx(0.1 * np.linalg.norm((now - before) / STEP + [0, 0, G]), rel=1e-6)
        before = now


def test_a_landing_within_a_step_attaches_at_its_time_and_is_a_force_over_the_whole_step():
    sim = scene({"Base": floor(), "Part": ball(0.05, [0, 0, 0.0503], mass=2, velocity=[0, 0, -1])}, Counting)
    sim.step()
    assert [event.time for event in sim.events] == approx([(math.sqrt(1 + 2 * G * 3e-4) - 1) / G], abs=1e-6)
    assert [value for method, _, _, value in asked if method == "force"] == approx([2 * (1 / STEP + G)], rel=1e-6)


def turning_on_a_pin(refine):
    """At 7 rad/s about its own centre, so it reaches 0.5 rad in the middle of its 72nd step."""
    part = ball(0.05, [0, 0, 0.05], angular_velocity=[7, 0, 0])
    return scene({"Base": floor(), "Part": part}, Hook, world={"refine": refine})


@pytest.mark.parametrize(("refine", "time"), [(True, 0.5 / 7), (False, 0.072)])
def test_release_is_asked_at_the_declared_limit_in_place_of_the_steps_end(refine, time):
    sim = turning_on_a_pin(refine)
    counts = [len(step) for step in questions_in_each_step(sim, 80)]
    assert counts == [1] * 72 + [0] * 8
    release = sim.events[-1]
    assert (release.kind, release.time, release.angle) == (
        "release",
        approx(time, abs=1e-6),
        approx(7 * time, abs=1e-5),
    )


def test_the_search_for_the_limit_leaves_memories_as_they_were():
    turning_on_a_pin(refine=True).step(80)
    assert {looks for _, _, _, looks in asked} == {1}  # from the angle of the attach's event

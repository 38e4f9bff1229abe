"""Any input gives a result or an InputError. Set PCMLAB_FUZZ to multiply the number of tries."""

import math
import os
import random
import re
from contextlib import suppress

from pcmlab.sim import InputError
from pcmlab.sim.expressions.evaluation import number as work_out
from pcmlab.sim.expressions.parser import evaluate, formula
from pcmlab.sim.expressions.quantity import parse_quantity
from pcmlab.sim.project.check import check_file
from pcmlab.sim.project.project import open_project

EFFORT = int(os.environ.get("PCMLAB_FUZZ", "1"))
PIECES = [
    *"+-*/^%(),;=[]{}.#\"'\\<>\n\r\t\0 °π→“”‘−\xa0\u2028٣²脚",
    *("0", "1", "2.5", "-1", "1e308", "1e-320", "9" * 30, "nan", "inf", "t", "pi", "deg", "sin(", "max(", "//", "->"),
    *("and", "or", "not", "Leg.z", "true", "ContactType", "SurfacePair", "Claw", "Angle", "[]", "{}", '""', "height"),
]
VALUES = [
    0,
    -1,
    2,
    0.5,
    1e-320,
    1e15,
    10**400,
    math.nan,
    math.inf,
    True,
    None,
    "",
    "t",
    "plane",
    [],
    [0, 0, 0],
    [[1]],
    {},
]
MORE = """
copies = { scatter = 2, region = [9, 9], seed = 1, turn = true }
[bodies.Bar]
inertia = [1, 1, 1]
lock = ["x"]
force = [0, "t", 0]
copies = { grid = [2, 1], spacing = 3 }
shapes = [{ type = "hull", points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] }]
[joints.Hip]
type = "hinge"
parent = "Bar.0"
child = "Leg"
axis = [1, 0, 0]
range = [-1, 1]
servo = { kp = 1, target = "t" }
[viewpoints.Side]
heading = 90
[camera]
messages = ["reset"]
"""


def noise(chance, most):
    return chance.choice(["", " "]).join(chance.choices(PIECES, k=chance.randint(0, most)))


def mutated(chance, text):
    tokens = re.findall(r'"[^"]*"|[\w.]+|.', text, re.DOTALL)
    for _ in range(chance.randint(1, 3)):
        tokens[chance.randrange(len(tokens))] = chance.choice([noise(chance, 2), chance.choice(tokens), ""])
    return "".join(tokens)


def test_random_expressions_and_conditions_never_crash():
    chance, results = random.Random(1), []
    for _ in range(4000 * EFFORT):
        text = chance.choice([noise(chance, 6), mutated(chance, "max(1, 2^t) / 3 > (4) deg or not Leg.z < 5")])
        with suppress(InputError):
            results.append(evaluate(text))
        with suppress(InputError):
            results += (number for _, number in formula(text).code)
        with suppress(InputError):
            results.append(work_out(parse_quantity(text, True), lambda name: 1.0) == 1)
    assert len(results) > 100 and all(map(math.isfinite, results))


def test_damaged_files_are_refused_at_a_line(files):
    chance, refused = random.Random(2), 0
    for number in range(600 * EFFORT):
        scene, rules = files.LEG + MORE, files.RULES
        scene, rules = (mutated(chance, scene), rules) if number % 2 else (scene, mutated(chance, rules))
        errors = check_file(files.write(scene, rules)).errors
        assert all(error.file and error.line for error in errors)
        refused += bool(errors)
    assert 0.2 < refused / (600 * EFFORT) < 0.98


def paths_in(value, path):
    yield path
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield from paths_in(item, f"{path}.{key}")


def test_whatever_an_edit_accepts_reads_back_from_its_text(files):
    chance, start, accepted = random.Random(3), files.open(files.LEG + MORE), 0
    paths = [path for table in ("bodies", "joints", "params", "camera") for path in paths_in(start.get(table), table)]
    paths += [each.path for each in start.tunables()] + ["title", "restart_when", "world", "bodies.Leg.inertia.4"]
    for _ in range(150 * EFFORT):
        project = start
        for _ in range(10):
            name, names = noise(chance, 3), [each.name for each in project.rules.types]
            edit, *arguments = chance.choice(
                [
                    *[(project.with_value, chance.choice(paths), chance.choice([*VALUES, name]))] * 8,
                    (project.with_value, mutated(chance, chance.choice(paths)), 1),
                    (project.with_value, f"Pad.{chance.choice(['Force', 'Angle', 'Across'])}", chance.choice(VALUES)),
                    (project.add_type, name),
                    (chance.choice([project.rename_type, project.duplicate_type]), chance.choice(names), name),
                    (project.delete_type, chance.choice(names)),
                    (project.change_model, chance.choice(names), chance.choice(list(files.MODELS))),
                    (project.add_rule, "object", "Leg", "Floor", chance.choice(names)),
                    (project.add_viewpoint, name, (1, 2, 3)),
                ]
            )
            with suppress(InputError):
                project = edit(*arguments)
                accepted += 1
        again = open_project(files.scene, models=files.MODELS, texts=project.texts)
        assert (again.scene, again.rules) == (project.scene, project.rules)
        assert len(again.tunables()) == len(project.tunables())
    assert accepted > 200

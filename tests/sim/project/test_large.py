"""What grows faster than the file: the table of contacts, and a mechanism's matrix."""

import itertools
import random

from pcmlab.sim.base import limits
from pcmlab.sim.pcm.families import contact_table, find_families

BALL = "shapes = [{ type = 'sphere', radius = 0.1, surface = '%s' }]\n"
ROW = "pcm = 'leg.pcm'\n[bodies.B]\n" + BALL % "Default" + "copies = { grid = [%d, 1], spacing = 1 }\n"


def test_the_table_of_contacts_agrees_with_matching_each_pair(files):
    draw = random.Random(1)
    scene = "pcm = 'leg.pcm'\n" + "".join(f"[surfaces.S{n}]\n" for n in range(4))
    scene += "".join(f"[bodies.B{n}]\nfixed = {str(n % 3 == 0).lower()}\n{BALL % f'S{n % 4}'}" for n in range(14))
    names = {"ObjectPair": ['"B1*"', *(f"B{n}" for n in range(7))], "SurfacePair": ['"S*"', "S0", "S1", "S2", "S3"]}
    for count in range(0, 30, 2):
        text = "".join(f"ContactType T{n} = GenericAContact;\n" for n in range(count))
        for n, kind in enumerate(draw.choices(list(names), k=count)):
            text += f"{kind} {draw.choice(names[kind])} * {draw.choice(names[kind])} -> T{n};\n"
        project = files.open(scene, text)
        families, members = find_families(project.scene, project.rules)
        table = contact_table(families, project.rules)
        for (i, a), (j, b) in itertools.combinations(enumerate(project.scene.bodies), 2):
            match = project.rules.match(a.name, a.shapes[0].surface, b.name, b.shapes[0].surface)
            b_leads = match.order < 0 if match.order else b.free and not a.free
            assert divmod(table[members[i], members[j]], 2) == (match.type, b_leads)


def test_too_many_kinds_of_shape_are_refused(files):
    rules = "".join(f'ObjectPair "B.{n}" * "B.{n + 1}" -> NoContact;\n' for n in range(0, limits.FAMILIES, 2))
    [problem] = files.problems(ROW % (limits.FAMILIES + 1), rules)
    assert problem.file == str(files.pcm) and "kinds of shape" in problem.cause


def test_the_limit_on_moving_joints_is_for_each_mechanism(files):
    count = limits.MOVING_JOINTS + 1
    joints = [f"[joints.J{n}]\ntype = 'ball'\nparent = 'B.{n}'\nchild = 'B.{n + 1}'\n" for n in range(count)]
    [problem] = files.problems(ROW % (count + 1) + "".join(joints), "")
    assert problem.line == 4 * count + 1 and "moving joints" in problem.cause
    joints[9] = joints[9].replace("parent = 'B.9'\n", "")
    assert len(files.open(ROW % (count + 1) + "".join(joints), "").scene.joints) == count

import pytest

from pcmlab.sim.project.check import check_file

CLAW = "ContactType Claw = GenericAContact;\n"


def test_each_pair_is_listed_with_its_contact(files):
    report = check_file(files.write())
    assert not report.errors and not report.warnings
    assert list(map(str, report.pairs)) == [
        "Leg [Rubber] * Floor [Ground] -> Claw (GenericAContact), line 5",
        "Leg [Rubber] * Plate [Default] -> Pad (GenericBContact), line 6",
        "Leg [Default] * Plate [Default] -> Pad (GenericBContact), line 6",
        "Leg [Default] * Floor [Ground] -> DefaultContact",
    ]


def test_a_thousand_parts_share_their_rows(files):
    parts = '[bodies.P]\nshapes = [{ type = "sphere", radius = 0.1 }]\ncopies = { grid = [10, 10, 10], spacing = 1 }'
    report = check_file(files.write(files.LEG + parts))
    assert len(report.pairs) == 9
    assert "P.0, P.1, P.2 and 997 more [Default] * Floor [Ground] -> DefaultContact" in map(str, report.pairs)


def test_a_pcm_file_is_checked_without_a_scene(files):
    files.write()
    assert [(pair.a, pair.surface_a, pair.contact) for pair in check_file(files.pcm).pairs] == [
        ((), "Rubber", "Claw"),
        (("Leg",), None, "Pad"),
    ]
    assert "degrees" in check_file(files.pcm, sets={"Pad.Angle": "30"}).warnings[0].cause


def test_bad_input_is_reported_and_not_raised(files):
    assert len(check_file(files.write(), sets={"world.step": "0", "Claw.Angle": "1,5"}).errors) == 2
    assert check_file(files.write("[oops")).errors[0].line == 1
    assert "no such file" in check_file(files.folder / "gone.pcm").errors[0].cause


@pytest.mark.parametrize(
    ("extra", "rule", "cause"),
    [
        ("", "ObjectPair Floor * Plate -> Claw;", "can never apply"),
        ("", "SurfacePair Rubber * Rubber -> Claw;", "can never apply"),
        ("[surfaces.Ice]", "SurfacePair Rubber * Ice -> Claw;", "has the surface Ice"),
        ("", "SurfacePair Rubber * Ground -> Claw;\nObjectPair Leg * Floor -> NoContact;", "line 3"),
        ("[joints.J]\ntype = 'ball'\nparent = 'Plate'\nchild = 'Leg'", "ObjectPair Leg * Plate -> Claw;", "joined"),
        ("", "SurfacePair Ground * Rubber -> Claw;", "write the foot first"),
        (
            "[bodies.Peg]\nposition = [3, 0, 1]\n"
            "shapes = [{ type = 'sphere', radius = 0.02, position = [0, 0, -0.52] },"
            "{ type = 'capsule', radius = 0.01, length = 1 }]",
            "ObjectPair Peg * Floor -> Claw;",
            "Peg, which is far (0.5 m)",
        ),
    ],
)
def test_the_usual_mistakes_are_reported(files, extra, rule, cause):
    [warning] = check_file(files.write(files.LEG + extra, CLAW + rule)).warnings
    assert (warning.file, warning.line) == (str(files.pcm), 2)
    assert cause in warning.cause

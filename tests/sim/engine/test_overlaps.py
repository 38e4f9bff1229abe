from support.building import ball, box, floor, hinge, write

from pcmlab.sim.project.check import check_file


def test_check_names_the_bodies_that_start_overlapped_with_their_lines():
    bodies = {
        "Floor": floor(),
        "Resting": box(0.1, [0, 0, 0.05]),
        "Sunk": box(0.1, [1, 0, 0.04]),
        "Ghost": ball(0.1, [2, 0, 0]),
        "Arm": ball(0.1, [3, 0, 1]),
        "Hand": ball(0.1, [3, 0, 1.1]),
        "Bead": ball(0.1, [5, 0, 1], copies={"grid": [2, 1], "spacing": 0.17}),
    }
    file = write(
        bodies, pcm="ObjectPair Ghost * Floor -> NoContact;", joints={"Wrist": hinge("Arm", "Hand", [3, 0, 1])}
    )
    lines = file.read_text().splitlines()
    assert [(lines[warning.line - 1], warning.cause) for warning in check_file(file).warnings] == [
        ("[bodies.Sunk]", "Sunk starts 10 mm inside Floor, and will be pushed out"),
        ("[bodies.Bead]", "Bead.1 starts 30 mm inside Bead.0, and will be pushed out"),
    ]

"""A lesson's waits, the clicker, and the errors in its file."""

import math

import pytest
from support.commands import exit_status
from support.pages import blocks

from pcmlab.app.cli.lesson import begin
from pcmlab.app.lab.lab import Lab
from pcmlab.app.lab.viewpoints import save_viewpoint
from pcmlab.app.lessons.reading import read_lesson
from pcmlab.sim import InputError, load

FALL = """[viewpoints.Far]
position = [2, 0, 0]
[bodies.Ball]
position = [0, 0, 10]
shapes = [{ type = "sphere", radius = 0.1 }]
"""


@pytest.fixture
def written(tmp_path):
    def write(*steps, scene="fall.toml"):
        (tmp_path / "fall.toml").write_text(FALL)
        file = tmp_path / "lesson.toml"
        file.write_text(f'scene = "{scene}"\n' + "".join(f"[[steps]]\n{step}\n" for step in steps), encoding="utf-8")
        return file

    return write


def play(player, until, frame=1 / 60):
    for _ in range(20_000):
        if until():
            return
        player.lab.update(frame)
    pytest.fail("the lesson never got there")


def state(lab):
    sim, navigator = lab.sim, lab.viewport.navigator
    arrays = sim.view.positions, sim.view.quaternions, sim.view.velocities
    view = navigator.position.tolist(), navigator.heading, navigator.node, navigator.speed, repr(lab.viewport.boom)
    return (
        (sim.time, [array.tobytes() for array in arrays], [*sim.events], sim.project.texts),
        view,
        {*lab.options.overlays},
    )


@pytest.mark.parametrize("frame", [1 / 144, 1 / 7])
@pytest.mark.parametrize(
    "wait, seconds",
    [
        ("wait = 0.25", 0.25),
        ('wait = "1/4 s"', 0.25),
        ('wait = "Ball.z < 5"', math.sqrt(2 * 5 / 9.81)),
        ('wait = "Ball.z.change < -1 or t > 9"', math.sqrt(2 / 9.81)),
        ('wait = "Ball.speed > 3"', 3 / 9.81),
        ('wait = "release"\ntimeout = 0.5', 0.5),
    ],
)
def test_a_wait_ends_in_the_right_step_at_any_frame_rate(written, wait, seconds, frame):
    player = begin(read_lesson(written(f'{wait}\nresults = [{{ measure = "elapsed" }}]', "")))
    play(player, lambda: player.phase == "showing", frame)
    assert player.rows[0].measured == pytest.approx(seconds, abs=0.0011) == player.lab.sim.time
    assert player.cut_short == ("timeout" in wait)


def test_a_paused_step_counts_the_clock_and_leaves_the_simulation(written):
    steps = 'paused = true\nnavigator = ["teleport(0 0 0)", "grab(Far move)"]\nwait = "arrived(Far)"\nanswer = "There"'
    player = begin(read_lesson(written(steps + '\nresults = { measure = "elapsed" }')))
    play(player, lambda: player.phase == "showing")
    assert player.rows[0].measured == pytest.approx(2 + 0.3048, abs=1 / 60) and player.lab.sim.time == 0


def test_a_question_holds_everything_until_the_key(written):
    player = begin(read_lesson(written('predict = "When?"\nwait = 0.1', 'caption = "Next"')))
    for _ in range(30):
        player.lab.update(0.1)
    assert (player.phase, player.lab.sim.time) == ("asking", 0)
    player.forward()
    play(player, lambda: player.phase == "showing")
    player.forward()
    assert player.index == 1 and player.at_end


def test_going_back_restores_the_state_and_hurrying_changes_nothing(written):
    first = 'wait = "releases >= 2"\nnavigator = "speed(0.7)"'
    second = 'set = { Foot.Angle = "99 deg" }\npredict = "?"\nwait = "release(Foot2)"\ncamera = { yaw = 10 }'
    third = 'scene = "topple"\noverlays = ["forces"]\nnavigator = ["grab(GenericA move)"]'
    player = begin(read_lesson(written(first, second, third, scene="climber")))
    lab = player.lab
    while player.index == 0:  # with no camera update after it, so that this is the moment the step began
        player.advance(1 / 60)
    asked = state(lab)
    player.forward()
    play(player, lambda: player.phase == "showing")
    ended = state(lab)
    assert lab.sim.events[-1][2:4] == ("release", "Foot2") and lab.sim.events[-1].angle > math.radians(99)

    lab.editor.set("params.speed", 5)
    lab.viewport.navigate("grab(Wheel teleport)")
    lab.viewport.boom.zoom(3)
    player.forward()
    play(player, lambda: lab.sim.time > 0.1)
    assert "GenericA" in lab.sim.bodies and lab.options.overlays == {"forces"}
    player.back()
    assert state(lab) == asked and not lab.document.unsaved
    play(player, lambda: lab.runner.ready)
    player.forward()
    player.forward()
    play(player, lambda: player.phase == "showing")
    assert state(lab)[0] == ended[0]


def test_opening_a_scene_ends_the_lesson(written):
    lab = begin(read_lesson(written("paused = true\nspeed = 0.1\noverlays = []"))).lab
    lab.open(load("topple"))
    assert (
        lab.lesson is None
        and not lab.runner.playback.paused
        and lab.runner.playback.speed == 1
        and "forces" in lab.options.overlays
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        ('captoin = "x"', "did you mean 'caption'"),
        ('set = { "Foot.Angel" = 1 }', "did you mean 'Angle'"),
        ("set = { Foot.Angle = -1 }", "Angle"),
        ('navigator = ["grab(Bdy)"]', "did you mean 'Body'"),
        ('wait = "relase"', "did you mean 'release'"),
        ('wait = "release Fot0"', "did you mean 'Foot0'"),
        ('wait = "Body.w < 1"', "should end in one of x, y, z"),
        ('wait = "Body.z = 1"', "found '='"),
        ("wait = -1", "at least 0"),
        ("wait = true", "expected a number"),
        ('overlays = ["force"]', "did you mean 'forces'"),
        ('plots = [{ chart = "Contact force", of = "Body" }]', "a pair"),
        ('sliders = [{ path = "Foot.Angle", min = 2, max = 1 }]', "min must be below max"),
        ('sliders = ["Foot.Angle", "speed", "torque", "spring", "world.step"]', "room for 4"),
        ('results = [{ measure = "Bdy.z" }]', "did you mean 'Body'"),
        ('scene = "nowhere"', "neither a file beside the lesson nor a bundled scene"),
        (f'caption = "{"long " * 200}"', "limit of 600"),
    ],
)
def test_check_names_the_line_and_the_cause(written, capsys, line, cause):
    file = written('caption = "Fine"', line, scene="climber")
    status = exit_status("check", str(file))
    message = capsys.readouterr().err
    assert status == 2 and message.startswith(f"{file}:5: step 2") and cause in message


def test_every_problem_is_listed(written):
    with pytest.raises(InputError) as raised:
        read_lesson(written('wait = "never"', 'select = "Nobody"'))
    assert [problem.line for problem in raised.value.problems] == [3, 5]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_a_lesson_from_a_word_processor(written, encoding):
    file = written("caption = “Élan at 30°”\nwait\xa0= “Ball.vz < –2”", scene=".\\Fall.toml")
    file.write_bytes(file.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    player = begin(read_lesson(file))
    play(player, lambda: player.at_end)
    assert player.step.caption == "Élan at 30°" and player.lab.sim.time == pytest.approx(2 / 9.81, abs=0.001)


def test_a_saved_viewpoint_brings_the_eye_back(tmp_path):
    (tmp_path / "fall.toml").write_text(FALL)
    lab = Lab(load(tmp_path / "fall.toml"))
    lab.viewport.navigator.position, lab.viewport.navigator.heading = (1, 2, 3), 170
    lab.viewport.boom.yaw, lab.viewport.boom.pitch, lab.viewport.boom.distance = 40, 33, 2.5
    kept = lab.viewport.camera((100, 100))
    save_viewpoint(lab.editor, lab.viewport, lab.notices)
    lab.sim.save()
    for mode in ("teleport", "move"):
        again = Lab(load(tmp_path / "fall.toml"))
        again.viewport.navigate(f"grab(View1 {mode})")
        for _ in range(150):
            again.viewport.move_camera(0.1)
        camera = again.viewport.camera((100, 100))
        assert camera.eye == pytest.approx(kept.eye) and camera.axes == pytest.approx(kept.axes)


def test_the_manuals_example_plays(tmp_path):
    example = next(block for block in blocks("lessons") if block.language == "toml")
    (tmp_path / "leg.toml").write_text(example.text, encoding="utf-8")
    player = begin(read_lesson(tmp_path / "leg.toml"))
    player.forward()
    play(player, lambda: player.phase == "showing")
    (row,) = player.rows
    assert row.written(row.expected) == "40.0°" and row.measured == pytest.approx(math.radians(40), abs=0.004)

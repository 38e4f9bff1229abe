"""Users' contact models: loading, compiling, falling back to Python, and being told where a mistake is."""

import textwrap
import warnings

import numpy as np
import pytest
from support.building import G, box, floor, write

from pcmlab.sim import InputError, SimulationError, load
from pcmlab.sim.models import ContactModel, friction, parameter

HEAD = "import math\nimport numpy as np\nfrom pcmlab.sim.models import *\n"
pytestmark = pytest.mark.filterwarnings("error")  # so a model that should compile cannot quietly fall back


def plugin(folder, source, name="mine.py"):
    file = folder / name
    file.write_text(HEAD + textwrap.dedent(source))
    return file


def line_of(file, words):
    return f"{file}:{next(n for n, line in enumerate(file.read_text().splitlines(), 1) if words in line)}:"


def sliding_block(plugins, model="Mine"):
    bodies = {"Floor": floor(), "Block": box([0.1, 0.1, 0.02], [0, 0, 0.01], mass=1.0, velocity=[2, 0, 0])}
    return load(write(bodies, pcm=f"ContactType T = {model}; ObjectPair Block * Floor -> T;"), plugins=plugins)


def measured_mu(sim):
    before = sim.body("Block").velocity[0]
    sim.run(0.05)
    return (before - sim.body("Block").velocity[0]) / (0.05 * G)


def interpreted(sim):
    with pytest.warns(UserWarning, match="Mine runs as plain Python") as caught:
        sim.prepare()
    return caught[0]


SIMPLE = """
    class Mine(ContactModel):
        Mu = parameter(0.25)

        def law(self, contact):
            return friction(self.Mu)
"""


def test_helpers_tables_neighbours_and_two_models_in_a_file_all_compile(tmp_path):
    (tmp_path / "curves.py").write_text("SCALE = 0.5\ndef halve(x: int) -> int:\n    return SCALE * x\n")
    file = plugin(
        tmp_path,
        """
        import curves
        TABLE = np.array([0.2, 0.4, 0.8])

        def look_up(speed, default=0):
            return TABLE[min(int(speed), 2)] if speed > 0 else default

        class _Base(ContactModel):
            Gain = parameter(1)
            SHARE = 0.9

            def speed(self, contact: "NotImported"):
                return np.hypot(contact.slip.x, contact.slip.y)

        class Mine(_Base):
            def law(self, contact):
                return friction(self.Gain * curves.halve(look_up(self.SHARE * self.speed(contact))))

        class Other(GenericAContact):
            Angle = 1.0
        """,
    )
    sim = sliding_block([file, str(file)])
    assert measured_mu(sim) == pytest.approx(0.2)
    sim.set("T.Gain", 0.5)
    assert measured_mu(sim) == pytest.approx(0.1)
    assert "T.Gain" in [tunable.path for tunable in sim.project.tunables()]
    assert sliding_block(file, "other").get("T.Angle") == 1.0 and "_Base" not in sim.project.models


def test_an_edited_file_gives_the_new_model_and_leaves_the_old_one_be(tmp_path):
    source = "from numbers_beside import MU\n" + textwrap.dedent(SIMPLE).replace("self.Mu", "MU * 1")
    (tmp_path / "numbers_beside.py").write_text("MU = 0.1")
    sims = [sliding_block([plugin(tmp_path, source)])]
    (tmp_path / "numbers_beside.py").write_text("MU = 0.2")
    sims.append(sliding_block([plugin(tmp_path, source.replace("* 1", "* 2"))]))
    (tmp_path / "mine.py").unlink()
    assert [*map(measured_mu, sims)] == pytest.approx([0.1, 0.4])


def test_a_class_can_be_given_directly():
    class Mine(ContactModel):
        Mu = parameter(0.3)

        def law(self, contact):
            return friction(self.Mu)

    assert measured_mu(sliding_block([Mine])) == pytest.approx(0.3)


WEARING = """
    class Mine(ContactModel):
        slid = memory()

        def attach(self, contact):
            self.slid += norm(contact.slip) * contact.step * (0.5 + contact.random(3))
            {extra}
            return False

        def law(self, contact):
            return friction(0.5 * math.exp(-5 * self.slid))
"""


def test_what_numba_cannot_compile_runs_as_python_with_a_notice_and_the_same_result(tmp_path, capsys):
    compiled = sliding_block([plugin(tmp_path, WEARING.format(extra="pass"))])
    file = plugin(tmp_path, WEARING.format(extra="if contact.time == 0: print('touch', np.array(contact.normal))"))
    plain = sliding_block([file])
    notice = interpreted(plain)
    assert notice.filename == str(file) and "print" in str(notice.message)
    for sim in (compiled, plain):
        sim.run(0.05)
        mark = sim.snapshot()
        sim.run(0.05)
        end = sim.body("Block").velocity
        sim.restore(mark)
        sim.run(0.05)
        assert (sim.body("Block").velocity == end).all()
    assert 2 - 0.5 * G * 0.1 + 0.05 < end[0] == pytest.approx(compiled.body("Block").velocity[0], abs=1e-9)
    assert capsys.readouterr().out == "touch [0. 0. 1.]\n"


FAULTY = """
    TABLE = np.array([0.5, 0.5])

    def ratio(count):
        return 1 / (count - 10)  # divides

    class Mine(ContactModel):
        Fault = parameter(0)
        count = memory()

        def attach(self, contact):
            self.count += 1
            {extra}
            if self.Fault == 1:
                ratio(self.count)
            if self.Fault == 2 and self.count == 10:
                raise RuntimeError("worn out")
            return self.Fault == 5

        def law(self, contact):
            if self.Fault == 3:
                return friction(TABLE[int(self.count / 5)])
            if self.Fault == 4:
                return friction(0.5 if self.count < 10 else -1)
            return friction(0.5)

        def release(self, contact):
            self.count += 1
            assert self.count != 10, "too long"
            return False
"""


@pytest.mark.parametrize("compiles", [True, False])
def test_an_error_in_a_decision_stops_the_run_at_the_users_line(tmp_path, compiles):
    file = plugin(tmp_path, FAULTY.format(extra="pass" if compiles else "sorted({1: 2}.items())"))
    sim = sliding_block([file])
    if not compiles:
        assert f"{file}:{interpreted(sim).lineno}:" == line_of(file, "sorted")
    faults = [
        ("# divides", "ZeroDivisionError in Mine"),
        ("worn out", "RuntimeError in Mine: worn out"),
        ("TABLE[int", "IndexError in Mine"),
        ("else -1", "ValueError in Mine: a coefficient of friction"),
        ("too long", "AssertionError in Mine: too long"),
    ]
    for number, (words, cause) in enumerate(faults, 1):
        sim.set("T.Fault", number)
        sim.reset()
        with pytest.raises(SimulationError) as caught:
            sim.run(1)
        assert str(caught.value).startswith(f"{line_of(file, words)} {cause}") and sim.steps == 9
        sim.set("T.Fault", 0)
        sim.run(0.001 * (number < 5))  # put right, it goes on from where it stopped
        assert np.isfinite(sim.body("Block").position).all()


def test_common_slips_are_explained(tmp_path):
    file = plugin(
        tmp_path,
        """
        class Mine(ContactModel):
            Slip = parameter(0)

            def law(self, contact):  # forgets
                if self.Slip == 1:
                    self.wear = 1.0
                if self.Slip == 2:
                    return friction(contact.fiction)
                if self.Slip == 3:
                    return friction(np.linalg.inv(np.zeros((2, 2)))[0, 0])

            def limit_curve(self, contact):
                return [(0, 1 / 0)]
        """,
    )
    sim = sliding_block([file])
    interpreted(sim)
    slips = [("forgets", "law must return"), (".wear", "memory()"), (".fiction", "no 'fiction'"), (".inv", "Singular")]
    for number, (words, cause) in enumerate(slips):
        sim.set("T.Slip", number)
        with pytest.raises(SimulationError) as caught:
            sim.step()
        assert str(caught.value).startswith(line_of(file, words)) and cause in str(caught.value)


@pytest.mark.parametrize(
    "source, cause",
    [
        ("def broken(:  # here", "SyntaxError"),
        ("import no_such_module  # here", "ModuleNotFoundError"),
        ("raise SystemExit(3)  # here", "SystemExit"),
        ("def f():\n    np.zeros(-1)  # here\nf()", "ValueError"),
        ("class A(ContactModel):\n    X = parameter(-1)  # here", "minimum=0"),
        ("class A(ContactModel):\n    X = parameter(1, 0, 10)  # here", '"unit"'),
        ("class A(ContactModel):  # here\n    law = parameter(1)", "already means"),
        ("class A(ContactModel):  # here\n    def attach(self): ...", "def attach(self, contact)"),
        ("class A(ContactModel):  # here\n    def __init__(self): ...", "never run"),
        ("class A(ContactModel):  # here\n    limit = 'Angle'", "name of a parameter"),
        ("class geckocontact(ContactModel): ...  # here", "built-in"),
    ],
)
def test_an_error_while_loading_is_bad_input_at_the_users_line(tmp_path, source, cause):
    file = plugin(tmp_path, source)
    with pytest.raises(InputError) as caught:
        sliding_block([file])
    assert str(caught.value).startswith(line_of(file, "# here")) and cause in str(caught.value)


def test_files_that_give_no_model_and_names_that_clash(tmp_path):
    (tmp_path / "binary.py").write_bytes(b"\xff\x00\xfe")
    for file, cause in [
        (tmp_path / "missing.py", "No such file"),
        (tmp_path, "directory"),
        (tmp_path / "binary.py", "Error"),
        (plugin(tmp_path, "", "empty.py"), "defines no contact model"),
    ]:
        with pytest.raises(InputError, match=cause) as caught:
            sliding_block([file])
        assert caught.value.file == str(file)
    one, two = (plugin(tmp_path, SIMPLE, name) for name in ("one.py", "two.py"))
    with pytest.raises(InputError) as caught:
        sliding_block([one, two])
    assert str(caught.value) == f"{line_of(two, 'class Mine')} a model named Mine is already defined in {one}"


def test_a_models_own_check_warns_refuses_and_may_itself_be_wrong(tmp_path):
    check = """
        @classmethod
        def check(cls, values):
            if values["Mu"] == 3:
                raise InputError("Mu is too large")
            return ["Mu is large"] if 1 / values["Mu"] < 1 else []
    """
    file = plugin(tmp_path, SIMPLE + check)
    assert "T: Mu is large" in str(sliding_block([file], "Mine { Mu = 2 }").warnings[0])
    with pytest.raises(InputError, match="scene.pcm:1: T: Mu is too large"):
        sliding_block([file], "Mine { Mu = 3 }")
    with pytest.raises(InputError) as caught:
        sliding_block([file], "Mine { Mu = 0 }")
    assert f"{line_of(file, '1 / values')} ZeroDivisionError" in str(caught.value)


def test_an_installed_package_adds_models_and_a_broken_one_only_warns(tmp_path, monkeypatch):
    plugin(tmp_path, SIMPLE, "packaged_feet.py")
    (tmp_path / "feet-1.0.dist-info").mkdir()
    (tmp_path / "feet-1.0.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: feet\nVersion: 1.0\n")
    entries = "[pcmlab.contact_models]\nbroken = packaged_feet:Gone\nmine = packaged_feet:Mine\nall = packaged_feet\n"
    (tmp_path / "feet-1.0.dist-info/entry_points.txt").write_text(entries)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.warns(UserWarning, match="packaged_feet:Gone is left out"):
        assert measured_mu(sliding_block([])) == pytest.approx(0.25)
    newer = plugin(tmp_path, SIMPLE.replace("0.25", "0.125"))
    with warnings.catch_warnings(action="ignore"):
        assert sliding_block([newer]).get("T.Mu") == 0.125


def test_a_scene_never_runs_the_code_beside_it(tmp_path, monkeypatch):
    scene = write({"Floor": floor()}, pcm="ContactType T = Mine;")
    plugin(scene.parent, f"open({str(tmp_path / 'ran')!r}, 'w')\n" + textwrap.dedent(SIMPLE), "Mine.py")
    monkeypatch.chdir(scene.parent)
    with pytest.raises(InputError, match="Mine.*--plugin"):
        load(scene)
    assert not (tmp_path / "ran").exists()

import math

import pytest

from pcmlab.sim import InputError
from pcmlab.sim.expressions.parser import evaluate
from pcmlab.sim.expressions.units import amount, typed_in


@pytest.mark.parametrize(
    ("typed", "unit", "si"),
    [
        ("30", "deg", math.pi / 6),
        ("30 deg", "deg", math.pi / 6),
        ("90/3°", "deg", math.pi / 6),
        ("pi/6", "deg", math.pi / 6),
        ("0.5 rad", "deg", 0.5),
        ("30 deg", "", math.pi / 6),
        ("5", "mm", 0.005),
        ("1e-3", "m", 0.001),
        ("2 cm", "mm", 0.02),
        ("250 g", "kg", 0.25),
        ("60 rpm", "rad/s", math.tau),
        ("3 parts/s", "parts/s", 3),
        ("9.81 m/s²", "m/s²", 9.81),
        ("2*pi", "Hz", math.tau),
    ],
)
def test_a_field_takes_its_own_unit_and_others_of_its_kind(typed, unit, si):
    for text in (typed, amount(si, unit, 15)):
        meant = typed_in(text, unit)
        assert (evaluate(meant) if isinstance(meant, str) else meant) == pytest.approx(si)


def test_a_unit_of_another_kind_is_refused():
    with pytest.raises(InputError, match="in kg, not in deg"):
        typed_in("30 deg", "kg")

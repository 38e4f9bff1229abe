import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcmlab.sim import InputError
from pcmlab.sim.base import limits
from pcmlab.sim.expressions.bytecode import Op
from pcmlab.sim.expressions.parser import evaluate, formula, number_text, value_at


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2*3 - 4/8", 6.5),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("8/4/2", 1),
        ("-7 % 3", 2),
        (".5e-3 + 1.", 1.0005),
        ("30 deg", math.pi / 6),
        ("-30°", -math.pi / 6),
        ("(90/2) DEG", math.pi / 4),
        ("90 deg / 2", math.pi / 4),
        ("2*45deg", math.pi / 2),
        ("Pi/2 rad", math.pi / 2),
        ("sin(30 deg) + atan2(1, 1)", 0.5 + math.pi / 4),
        ("max(1, 5, 2) + min(1,5) + hypot(3, 4)", 11),
        ("ln(e) + log10(100) + sqrt(abs(-9)) + sign(-2) + floor(1.5) + ceil(1.5)", 8),
        ("\u22122\u00a0×\u202fπ ÷ 4", -math.pi / 2),
        ("1e\u22123", 0.001),
    ],
)
def test_values(text, value):
    assert evaluate(text) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("90/2 deg", "(90/2) deg"),
        ("1 + 90/-2°", "(90/-2) °"),
        ("2^3 deg", "ambiguous"),
        ("1,57", "decimal comma"),
        ("sin(1,5)", "decimal comma"),
        ("max(1,5, 2)", "decimal comma"),
        ("1/(2-2)", "division by zero"),
        ("0^-1", "division by zero"),
        ("9^9^9^9", "too large"),
        ("1e999", "too large"),
        ("sqrt(-1)", "no real value"),
        ("(-8)^0.5", "no real value"),
        ("nan", "finite"),
        ("sinn(1)", "did you mean 'sin"),
        ("2pi", "needs *"),
        ("5 mm", "SI units"),
        ("t", "time t"),
        ("", "empty"),
        ("(1", "')'"),
        ("__import__('os')", "unknown function"),
        ("(" * 500 + "1" + ")" * 500, "nested deeper"),
        ("-" * 500 + "1", "nested deeper"),
        ("1+" * limits.EXPRESSION_LENGTH + "1", "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        evaluate(text)


def test_a_formula_folds_what_does_not_depend_on_time():
    result = formula("2*size*sin(2*pi*10*t)", {"size": 0.25})
    assert [op for op, _ in result.code] == [Op.NUMBER, Op.NUMBER, Op.TIME, Op.MULTIPLY, Op.SIN, Op.MULTIPLY]
    assert value_at(result, 0.013) == pytest.approx(0.5 * math.sin(20 * math.pi * 0.013))
    with pytest.raises(InputError, match="division by zero at t = 0"):
        formula("1/t")


@settings(derandomize=True, deadline=None, database=None)
@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(-36000, 36000))
def test_written_numbers_read_back_exactly(value, hundredths):
    assert evaluate(number_text(value)) == evaluate(number_text(value, like="3 deg")) == value
    assert number_text(math.radians(hundredths / 100), like="3°") == f"{hundredths / 100:g}°"

"""Evaluates the formulas in `t` inside the step, with their derivatives where those are needed."""

import math

from ..expressions.bytecode import Op
from ..native import inline, kernel
from ..spatial.vectors import Vec3
from .world import World

NUMBER, TIME, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MOD, ATAN2, HYPOT, MIN, MAX = map(int, list(Op)[: Op.NEGATE])
NEGATE, SIN, COS, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH, EXP, LOG, LOG10, SQRT, ABS, SIGN, FLOOR, CEIL = map(
    int, list(Op)[Op.NEGATE :]
)


@kernel
def binary(operation: int, a: float, b: float) -> float:
    if operation == ADD:
        return a + b
    if operation == SUBTRACT:
        return a - b
    if operation == MULTIPLY:
        return a * b
    if operation == DIVIDE:
        return a / b
    if operation == POWER:
        return math.pow(a, b)
    if operation == MOD:
        return a % b
    if operation == ATAN2:
        return math.atan2(a, b)
    if operation == HYPOT:
        return math.sqrt(a * a + b * b)
    return min(a, b) if operation == MIN else max(a, b)


@kernel
def unary(operation: int, a: float) -> float:
    if operation == NEGATE:
        return -a
    if operation == SIN:
        return math.sin(a)
    if operation == COS:
        return math.cos(a)
    if operation == TAN:
        return math.tan(a)
    if operation == ASIN:
        return math.asin(a)
    if operation == ACOS:
        return math.acos(a)
    if operation == ATAN:
        return math.atan(a)
    if operation == SINH:
        return math.sinh(a)
    if operation == COSH:
        return math.cosh(a)
    if operation == TANH:
        return math.tanh(a)
    if operation == EXP:
        return math.exp(a)
    if operation == LOG:
        return math.log(a)
    if operation == LOG10:
        return math.log10(a)
    if operation == SQRT:
        return math.sqrt(a)
    if operation == ABS:
        return abs(a)
    if operation == SIGN:
        return 1.0 if a > 0.0 else -1.0 if a < 0.0 else a
    return a // 1.0 if operation == FLOOR else -(-a // 1.0)


@kernel
def binary_rate(operation: int, a: float, b: float, rate_a: float, rate_b: float, result: float) -> float:
    """The chain rule. Where a derivative is infinite, it is taken as 0."""
    if operation == ADD:
        return rate_a + rate_b
    if operation == SUBTRACT:
        return rate_a - rate_b
    if operation == MULTIPLY:
        return rate_a * b + a * rate_b
    if operation == DIVIDE:
        return (rate_a - result * rate_b) / b
    if operation == POWER:
        by_base = b * result / a if a != 0.0 else 1.0 if b == 1.0 else 0.0
        return by_base * rate_a + (result * math.log(a) * rate_b if a > 0.0 else 0.0)
    if operation == MOD:
        return rate_a - (a - result) / b * rate_b
    if operation >= MIN:
        return binary(operation, rate_a, rate_b) if a == b else rate_a if result == a else rate_b
    if a == 0.0 and b == 0.0:
        return 0.0
    return (rate_a * b - a * rate_b) / (a * a + b * b) if operation == ATAN2 else (a * rate_a + b * rate_b) / result


@kernel
def unary_slope(operation: int, a: float, result: float) -> float:
    if operation == NEGATE:
        return -1.0
    if operation == SIN:
        return math.cos(a)
    if operation == COS:
        return -math.sin(a)
    if operation == TAN:
        return 1.0 + result * result
    if operation <= ACOS:
        return (1.0 if operation == ASIN else -1.0) / math.sqrt(1.0 - a * a) if abs(a) < 1.0 else 0.0
    if operation == ATAN:
        return 1.0 / (1.0 + a * a)
    if operation <= COSH:
        return math.cosh(a) if operation == SINH else math.sinh(a)
    if operation <= EXP:
        return 1.0 - result * result if operation == TANH else result
    if operation <= LOG10:
        return 1.0 / a if operation == LOG else 1.0 / (a * math.log(10.0))
    if operation == SQRT:
        return 0.5 / result if result > 0.0 else 0.0
    return math.copysign(1.0, a) if operation == ABS else 0.0


@kernel
def run_formula(world: World, formula: int, time: float, differentiate: bool) -> Vec3:
    """The value in x. In y is its derivative in time, by forward differentiation, or 0 if that is not asked for."""
    stack, top, code = world.island.stack, -1, world.model.formulas[formula]
    for instruction in world.model.code[code.first : code.end]:
        operation, rate = instruction.operation, 0.0
        if operation <= TIME:
            top += 1
            value = instruction.number if operation == NUMBER else time
            rate = 1.0 if operation == TIME and differentiate else 0.0
        elif operation <= MAX:
            top -= 1
            a, b = stack[top], stack[top + 1]
            value = binary(operation, a.x, b.x)
            if a.y != 0.0 or b.y != 0.0:
                rate = binary_rate(operation, a.x, b.x, a.y, b.y, value)
        else:
            a = stack[top]
            value = unary(operation, a.x)
            if a.y != 0.0:
                rate = unary_slope(operation, a.x, value) * a.y
        stack[top] = Vec3(value, rate, 0.0)
    return stack[0]


@inline
def evaluate(world: World, formula: int, time: float) -> float:
    code = world.model.formulas[formula]
    if code.end == code.first + 1 and world.model.code[code.first].operation == NUMBER:
        return world.model.code[code.first].number
    return run_formula(world, formula, time, False).x


@kernel
def evaluate_vector(world: World, first: int, time: float) -> Vec3:
    return Vec3(evaluate(world, first, time), evaluate(world, first + 1, time), evaluate(world, first + 2, time))

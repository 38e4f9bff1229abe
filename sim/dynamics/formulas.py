"""Evaluates the formulas of `sim.formula` inside the step."""

import math

from ..expressions.bytecode import Op
from ..native import kernel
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
def evaluate(world: World, formula: int, time: float) -> float:
    stack, top = world.stack, -1
    for instruction in world.code[world.formulas[formula] : world.formulas[formula + 1]]:
        operation = instruction.operation
        if operation <= TIME:
            top += 1
            stack[top] = instruction.number if operation == NUMBER else time
        elif operation <= MAX:
            top -= 1
            stack[top] = binary(operation, stack[top], stack[top + 1])
        else:
            stack[top] = unary(operation, stack[top])
    return stack[0]


@kernel
def evaluate_vector(world: World, first: int, time: float) -> Vec3:
    return Vec3(evaluate(world, first, time), evaluate(world, first + 1, time), evaluate(world, first + 2, time))

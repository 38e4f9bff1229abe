# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false, reportPrivateImportUsage=false
"""Teaches numba `Vec3`: four doubles in one register, of which the last is padding."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_constant, lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, ConcreteTemplate, infer_getattr, infer_global, signature
from numba.extending import models, register_model, typeof_impl

from ..spatial import vectors

LANES = ir.VectorType(ir.DoubleType(), 4)
INDEX = ir.IntType(32)


class VectorType(types.Type):
    pass


vector = VectorType("Vec3")
real = types.float64


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, LANES)


@infer_getattr
class Components(AttributeTemplate):
    key = VectorType

    def generic_resolve(self, kind: Any, name: str) -> Any:
        return real if name in ("x", "y", "z") else None


@lower_getattr_generic(VectorType)
def _component(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return builder.extract_element(value, INDEX("xyz".index(name)))


typeof_impl.register(vectors.Vec3)(lambda value, context: vector)
lower_constant(VectorType)(lambda context, builder, kind, value: LANES([*map(float, value), 0.0]))


def _define(function: Any, result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> None:
    """Compile `function(*arguments)` as `emit(builder, *values)`."""
    _signatures.setdefault(function, []).append(signature(result, *arguments))
    lower_builtin(function, *arguments)(lambda context, builder, _, values: emit(builder, *values))


def _shuffle(builder: Any, a: Any, *lanes: int, b: Any = None) -> Any:
    return builder.shuffle_vector(a, a if b is None else b, ir.VectorType(INDEX, 4)(lanes))


def _gather(builder: Any, *numbers: Any) -> Any:
    value = LANES([0.0] * 4)
    for lane, number in enumerate(numbers):
        value = builder.insert_element(value, number, INDEX(lane))
    return value


def _scale(builder: Any, a: Any, number: Any) -> Any:
    return builder.fmul(a, _shuffle(builder, _gather(builder, number), 0, 0, 0, 0))


def _dot(builder: Any, a: Any, b: Any) -> Any:
    terms = builder.fmul(a, b)
    x, y, z = (builder.extract_element(terms, INDEX(lane)) for lane in range(3))
    return builder.fadd(builder.fadd(x, y), z)


def _cross(builder: Any, a: Any, b: Any) -> Any:
    def ahead(v: Any) -> Any:
        return _shuffle(builder, v, 1, 2, 0, 3)

    return ahead(builder.fsub(builder.fmul(a, ahead(b)), builder.fmul(ahead(a), b)))


def _sums(builder: Any, a: Any, b: Any, c: Any) -> Any:
    ab = builder.fadd(_shuffle(builder, a, 0, 4, 2, 6, b=b), _shuffle(builder, a, 1, 5, 3, 7, b=b))
    zero = LANES([0.0] * 4)
    c0 = builder.fadd(_shuffle(builder, c, 0, 4, 2, 6, b=zero), _shuffle(builder, c, 1, 5, 3, 7, b=zero))
    return builder.fadd(_shuffle(builder, ab, 0, 1, 6, 7, b=c0), _shuffle(builder, ab, 2, 3, 4, 5, b=c0))


def _choose(comparison: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _absolute(builder: Any, a: Any) -> Any:
    bits = ir.VectorType(ir.IntType(64), 4)
    return builder.bitcast(builder.and_(builder.bitcast(a, bits), bits([2**63 - 1] * 4)), LANES)


def _inverse_roots(builder: Any, a: Any) -> Any:
    root = cgutils.get_or_insert_function(builder.module, ir.FunctionType(LANES, [LANES]), "llvm.sqrt.v4f64")
    return _shuffle(builder, builder.fdiv(LANES([1.0] * 4), builder.call(root, [a])), 0, 1, 2, 7, b=LANES([0.0] * 4))


_signatures: dict[Any, list[Any]] = {}
_two = (vector, vector)
_define(vectors.Vec3, vector, (real, real, real), _gather)
for _operator in (operator.add, operator.iadd):
    _define(_operator, vector, _two, ir.IRBuilder.fadd)
for _operator in (operator.sub, operator.isub):
    _define(_operator, vector, _two, ir.IRBuilder.fsub)
for _operator in (operator.mul, operator.imul):
    _define(_operator, vector, _two, ir.IRBuilder.fmul)
    _define(_operator, vector, (vector, real), _scale)
for _operator in (operator.truediv, operator.itruediv):
    _define(_operator, vector, (vector, real), lambda b, a, s: _scale(b, a, b.fdiv(ir.DoubleType()(1.0), s)))
_define(operator.mul, vector, (real, vector), lambda builder, number, a: _scale(builder, a, number))
_define(operator.neg, vector, (vector,), ir.IRBuilder.fneg)
_define(operator.getitem, real, (vector, types.int64), ir.IRBuilder.extract_element)
_define(abs, vector, (vector,), _absolute)
_define(vectors.dot, real, _two, _dot)
_define(vectors.cross, vector, _two, _cross)
_define(vectors.sums, vector, (vector,) * 3, _sums)
_define(vectors.inverse_roots, vector, (vector,), _inverse_roots)
_define(vectors.lesser, vector, _two, _choose("<"))
_define(vectors.greater, vector, _two, _choose(">"))
for _function, _cases in _signatures.items():
    infer_global(_function)(type("VectorTemplate", (ConcreteTemplate,), {"key": _function, "cases": _cases}))

BUILT_IN = frozenset(_signatures)  # functions whose Python bodies are not compiled

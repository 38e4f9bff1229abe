"""Kernels that use each feature of the compiler."""

import math
from typing import Annotated

from pcmlab.sim.native import Struct, Table, kernel
from pcmlab.sim.spatial.vectors import (
    Z_AXIS,
    Mat3,
    Quat,
    Vec3,
    apply,
    apply_transposed,
    cross,
    greater,
    lesser,
    matrix,
    norm,
    rotation_vector,
    turn,
)


class Item(Struct):
    chosen: bool
    place: Vec3
    weights: Annotated[Table[float], 2]

    @property
    def weight(self) -> float:
        return self.weights[0] + self.weights[1]

    def moment(self, factor: float = 1.0) -> Vec3:
        return self.place * (self.weight * factor)


class Sample(Struct):
    items: Table[Item]
    last: Item
    axis: Vec3
    quaternion: Quat
    rotation: Mat3
    results: Table[Vec3]


@kernel
def doubled(item: Item, factor: float = 2.0) -> Vec3:
    return item.moment(factor=factor)


@kernel
def exercise(sample: Sample) -> int:
    total = Vec3(0, 0, 0)
    for item in sample.items[1:]:
        if item.chosen:
            total += doubled(item) - item.moment()
    sample.last = sample.items[len(sample.items) - 1]
    sample.quaternion = turn(sample.axis)
    sample.rotation = matrix(sample.quaternion)
    sample.results[0] = total
    sample.results[1] = apply(sample.rotation, total)
    sample.results[2] = apply_transposed(sample.rotation, total)
    sample.results[3] = cross(total, sample.axis) / norm(total) + 2 * Z_AXIS * math.sin(total[1])
    sample.results[4] = rotation_vector(sample.quaternion)
    sample.results[5] = greater(-abs(total), lesser(total, sample.axis))
    return len(sample.items[1:3])


@kernel
def small(sample: Sample) -> int:
    return 0


@kernel
def past_the_end(sample: Sample) -> int:
    return int(sample.items[len(sample.items)].chosen)

"""Three-vectors for kernels. Tuples stay in registers, where small arrays would be allocated."""

import math

from decoygui.kernels import kernel

Vector = tuple[float, float, float]


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def unit(a: Vector) -> Vector:
    length = math.sqrt(dot(a, a) + 1e-9)  # a zero vector stays zero
    return a[0] / length, a[1] / length, a[2] / length

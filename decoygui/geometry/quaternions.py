"""Eight best rotations at once, by the largest eigenvalue of Horn's quaternion matrix.

A 3 x 3 matrix is a tuple of nine lanes, row by row. In a covariance the row is the moving
structure's axis and the column the fixed one's.
"""

from decoygui.geometry.lanes import Lanes, larger, largest, sqrt, where
from decoygui.kernels import vector_kernel

Matrix = tuple[Lanes, ...]

NEWTON_STEPS = 16  # three or four are usual; mirror images take more
SETTLED = 3e-4  # a step this small a part of the first guess is the last
_NUDGE = 3e-4  # past the eigenvalue, so that a repeated one (a straight chain) still has a vector


@vector_kernel
def characteristic(covariance: Matrix) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The covariance's norm, the `minors` and `determinant` of the covariance over that norm, and a
    first guess for `newton_step`.

    The largest sum of dot products that a rotation reaches is the norm times the largest root x of
    (x^2 - 1)^2 - 8 determinant x - 4 minors. A guess is x - 1, which keeps more of its digits.
    """
    norm = sqrt(_dot(covariance, covariance) + 1e-12)
    a, b, c, d, e, f, g, h, i = covariance
    s = 1.0 / norm
    unit = a * s, b * s, c * s, d * s, e * s, f * s, g * s, h * s, i * s
    cofactors = _cofactors(unit)
    minors = _dot(cofactors, cofactors)
    # Unlike the usual expansion, this stays accurate for a long, thin structure.
    determinant = _dot(_cofactors(cofactors), unit)
    # By Cauchy-Schwarz x^2 - 1 is at most this, and nearly so for round and thin structures alike.
    bound = sqrt(12.0 * minors)
    return norm, minors, determinant, bound / (sqrt(1.0 + bound) + 1.0)


@vector_kernel
def newton_step(minors: Lanes, determinant: Lanes, guess: Lanes, last_step: Lanes) -> Lanes:
    """What to take from the guess. The first step's `last_step` is the guess."""
    root, excess = 1.0 + guess, guess * (2.0 + guess)
    # So that rounding cannot throw us off a repeated root, understate the value and cap the step.
    value = larger(excess * excess - 8.0 * determinant * root - 4.000002 * minors, 0.0)
    step = value / larger(4.0 * root * excess - 8.0 * determinant, 1e-12)
    return where(step < last_step, step, last_step)


@vector_kernel
def best_rotation(covariance: Matrix) -> Matrix:
    """The rotation to multiply column vectors by. It is proper whatever the covariance."""
    norm, minors, determinant, guess = characteristic(covariance)
    step, tolerance = guess, SETTLED * guess
    for turn in range(NEWTON_STEPS):
        step = newton_step(minors, determinant, guess, step)
        guess = guess - step
        if turn >= 2 and largest(step - tolerance) <= 0:
            break
    xx, xy, xz, yx, yy, yz, zx, zy, zz = covariance
    s, root = 1.0 / norm, guess + (1.0 + _NUDGE)
    # The eigenvalue less Horn's matrix, which is symmetric.
    a, b, c, d = root - s * (xx + yy + zz), s * (zy - yz), s * (xz - zx), s * (yx - xy)
    e, f, g = root - s * (xx - yy - zz), 0.0 - s * (xy + yx), 0.0 - s * (zx + xz)
    h, i, j = root - s * (yy - xx - zz), 0.0 - s * (yz + zy), root - s * (zz - xx - yy)

    # Each column of its adjugate is nearly a multiple of the eigenvector.
    hj, fj, fi, cj, ci = h * j - i * i, f * j - g * i, f * i - g * h, c * j - d * i, c * i - d * h
    cg, ae, af, ag = c * g - d * f, a * e - b * b, a * f - b * c, a * g - b * d
    bf, bg = b * f - c * e, b * g - d * e
    ww, wx = e * hj - f * fj + g * fi, c * fj - b * hj - d * fi
    wy, wz = g * cg - i * bg + j * bf, h * bg - f * cg - i * bf
    xx, xy, xz = a * hj - c * cj + d * ci, i * ag - d * cg - j * af, c * cg - h * ag + i * af
    yy, yz, zz = d * bg - g * ag + j * ae, f * ag - c * bg - i * ae, c * bf - f * af + h * ae

    # Take the longest, and multiply by the adjugate twice more to cube its error.
    w, x, y, z, size = ww, wx, wy, wz, ww
    for column in (wx, xx, xy, xz, xx), (wy, xy, yy, yz, yy), (wz, xz, yz, zz, zz):
        longer = size < column[4]
        w, x = where(longer, column[0], w), where(longer, column[1], x)
        y, z = where(longer, column[2], y), where(longer, column[3], z)
        size = larger(size, column[4])
    for _ in range(2):
        w, x, y, z = (
            ww * w + wx * x + wy * y + wz * z,
            wx * w + xx * x + xy * y + xz * z,
            wy * w + xy * x + yy * y + yz * z,
            wz * w + xz * x + yz * y + zz * z,
        )
    s = 2.0 / (w * w + x * x + y * y + z * z)
    xx, xy, xz = 1.0 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)
    yx, yy, yz = s * (x * y + w * z), 1.0 - s * (x * x + z * z), s * (y * z - w * x)
    zx, zy, zz = s * (x * z - w * y), s * (y * z + w * x), 1.0 - s * (x * x + y * y)
    return xx, xy, xz, yx, yy, yz, zx, zy, zz


@vector_kernel
def centred_covariance(sums: Matrix) -> Matrix:
    """From the 4 x 4 sums of (x, y, z, 1) of moving points times (x, y, z, 1) of fixed ones."""
    xx, xy, xz, x, yx, yy, yz, y, zx, zy, zz, z, u, v, w, count = sums
    share = 1.0 / larger(count, 1.0)
    u, v, w = u * share, v * share, w * share
    xx, xy, xz, yx, yy = xx - x * u, xy - x * v, xz - x * w, yx - y * u, yy - y * v
    return xx, xy, xz, yx, yy, yz - y * w, zx - z * u, zy - z * v, zz - z * w


@vector_kernel
def best_motion(sums: Matrix) -> Matrix:
    """From the same sums, the 3 x 4 matrix of a rotation and the shift that follows it."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = best_rotation(centred_covariance(sums))
    x, y, z, share = sums[3], sums[7], sums[11], 1.0 / larger(sums[15], 1.0)
    u = (sums[12] - xx * x - xy * y - xz * z) * share
    v = (sums[13] - yx * x - yy * y - yz * z) * share
    w = (sums[14] - zx * x - zy * y - zz * z) * share
    return xx, xy, xz, u, yx, yy, yz, v, zx, zy, zz, w


@vector_kernel
def squared_gap(motion: Matrix, moving: Matrix, fixed: Matrix) -> Lanes:
    """How far a moved point (x, y, z) is from a fixed one, in square angstroms."""
    x, y, z = moving
    u = motion[3] - fixed[0] + motion[0] * x + motion[1] * y + motion[2] * z
    v = motion[7] - fixed[1] + motion[4] * x + motion[5] * y + motion[6] * z
    w = motion[11] - fixed[2] + motion[8] * x + motion[9] * y + motion[10] * z
    return u * u + v * v + w * w


@vector_kernel
def _cofactors(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f, g, h, i = matrix
    top = e * i - f * h, f * g - d * i, d * h - e * g
    middle = c * h - b * i, a * i - c * g, b * g - a * h
    bottom = b * f - c * e, c * d - a * f, a * e - b * d
    return top + middle + bottom


@vector_kernel
def _dot(left: Matrix, right: Matrix) -> Lanes:
    top = left[0] * right[0] + left[1] * right[1] + left[2] * right[2]
    middle = left[3] * right[3] + left[4] * right[4] + left[5] * right[5]
    return top + middle + left[6] * right[6] + left[7] * right[7] + left[8] * right[8]

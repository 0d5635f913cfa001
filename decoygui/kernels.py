"""How hot loops are compiled: cached on disk, and free of the GIL so threads can share them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordered sums let loops vectorise. NaN marks absent atoms, so "nnan" and "ninf" must stay out.
_RELAXED = {"reassoc", "contract", "nsz", "arcp", "afn"}


def kernel(function: Function) -> Function:
    """Compile a loop with exact floating-point arithmetic."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def vector_kernel(function: Function) -> Function:
    """Compile a loop whose floating-point sums may be reordered."""
    compiler = numba.njit(nogil=True, cache=True, error_model="numpy", fastmath=_RELAXED)
    return cast(Function, compiler(function))

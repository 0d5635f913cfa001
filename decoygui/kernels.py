"""How hot loops are compiled: cached on disk, and free of the GIL so threads can share them."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

from decoygui.caches import NoCacheFolder, cache_folder
from decoygui.jobs import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordered sums let loops vectorise. NaN marks absent atoms, so "nnan" and "ninf" must stay out.
_RELAXED = {"reassoc", "contract", "nsz", "arcp", "afn"}


def kernel(function: Function) -> Function:
    """Compile a loop with exact floating-point arithmetic."""
    return _compiled(function)


def vector_kernel(function: Function) -> Function:
    """Compile a loop whose floating-point sums may be reordered."""
    return _compiled(function, fastmath=_RELAXED)


def step(function: Function) -> Function:
    """Compile a part of a scanner that makes no array, to be inlined.

    numba then counts no references to the arrays that it is given, which halves a scanner's time.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    try:
        dispatcher._cache = _Cache(function)
    except RuntimeError:  # numba can write neither beside the sources nor in the home folder
        with suppress(NoCacheFolder):
            vars(numba.config)["CACHE_DIR"] = str(cache_folder() / "numba")
            dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Cache(caching.FunctionCache):
    """numba's own misses a change to a kernel in another file, and fails on a full disk."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._callees = _callees_of(function.__module__)

    def _index_key(self, *arguments: Any) -> Any:
        return super()._index_key(*arguments) + self._callees  # type: ignore[no-untyped-call]

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)  # type: ignore[no-untyped-call]


@cache
def _callees_of(module: str) -> tuple[str, ...]:
    """A digest of each file of compiled code that a module draws on, directly or not."""
    digests: set[str] = set()
    for value in list(vars(sys.modules[module]).values()):
        home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
        if home not in (module, __name__) and (digest := _digest_of(str(home))):
            digests |= {digest, *_callees_of(home)}
    return tuple(sorted(digests))


@cache
def _digest_of(module: str) -> str:
    """Empty unless it is one of our files of compiled code."""
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    source = file.read_bytes() if module.startswith("decoygui.") and file.is_file() else b""
    is_compiled = b"from decoygui.kernels" in source or b"from numba" in source
    return hashlib.sha256(source).hexdigest() if is_compiled else ""


class _Announcer(event.Listener):
    """numba also compiles its own routines, in the midst of ours."""

    def on_start(self, event: Any) -> None:
        if isinstance(event.data["dispatcher"]._cache, _Cache):
            compiling.kernel_started()

    def on_end(self, event: Any) -> None:
        if isinstance(event.data["dispatcher"]._cache, _Cache):
            compiling.kernel_ended()


event.register("numba:compile", _Announcer())

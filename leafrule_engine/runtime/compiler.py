"""Compiles kernels with numba, each for the one signature that its annotations give."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, get_origin, get_type_hints

import numba
from numba import types
from numba.extending import register_jitable

from leafrule_engine.runtime.pointers import Pinned, Pointer
from leafrule_engine.runtime.switch import HELPERS, cache_folder, say

# Kernels never allocate, so they need no runtime; and none divides by zero, so none checks.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ITEM_TYPES = {"d": types.float64, "i": types.int32, "H": types.uint16, "q": types.int64}
_SCALAR_TYPES = {int: types.int64, float: types.float64, bool: types.boolean}
_lock = threading.Lock()


def compiled(function: Callable[..., Any], may_compile: bool) -> Any:
    """A kernel's compiled form, or None if it is not in the cache and may not be compiled now."""
    with _lock:
        if loaded := _loaded(function):
            return loaded.entry_point
        if not may_compile:
            return None
        _announce()
        for each in HELPERS:
            _register(each)
        return _dispatcher(function).compile(_field_types(function))


@cache
def _loaded(function: Callable[..., Any]) -> Any:
    """numba's usual way first readies the whole compiler, which doubles the time to start."""
    dispatcher = _dispatcher(function)
    load = getattr(dispatcher._cache, "_load_overload", dispatcher._cache.load_overload)
    with suppress(OSError):
        return load(_field_types(function), dispatcher.targetctx)
    return None


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder())  # It is read once, when a dispatcher is made.
    try:
        return numba.njit(cache=_can_cache(), nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


@cache
def _can_cache() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return os.path.isfile(__file__) and os.access(cache_folder(), os.W_OK)


@cache
def _announce() -> None:
    if _can_cache():
        say("compiling the kernels that this job needs; that happens once, and takes some seconds")
    else:
        say("compiling kernels; set NUMBA_CACHE_DIR to a writable folder to do that only once")


def _field_types(function_or_tuple: Any) -> tuple[Any, ...]:
    hints = get_type_hints(function_or_tuple, include_extras=True)
    return tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")


@cache
def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        code = annotation.__metadata__[0]
        pointer = Pointer(_ITEM_TYPES[code[-1]])
        return Pointer(pointer) if code.startswith("*") else pointer
    if annotation in _SCALAR_TYPES:
        return _SCALAR_TYPES[annotation]
    if annotation._fields[-1] == "pin":
        return Pinned(_field_types(annotation), annotation)
    return types.BaseTuple.from_types(_field_types(annotation), annotation)

"""Compiles kernels with numba. No other module imports it.

A tree makes a few kernel calls for each of its nodes, so a call must cost about a microsecond.
Each kernel therefore has one signature, read from its annotations, and takes its buffers as bare
pointers: there is no dispatch on types, no reference counting and no test for negative indices.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, get_origin, get_type_hints

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.extending import NativeValue, models, register_jitable, register_model, unbox

from leafrule_engine.runtime.switch import HELPERS, cache_folder, say

# Kernels never allocate, so they need no runtime; and none divides by zero, so none checks.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ITEM_TYPES = {"d": types.float64, "i": types.int32, "H": types.uint16, "q": types.int64}
_SCALAR_TYPES = {int: types.int64, float: types.float64, bool: types.boolean}
_lock = threading.Lock()


class Pointer(types.CPointer):  # type: ignore[misc]
    """The compiled form of a buffer, or of a `BufferList` if it points to pointers."""


register_model(Pointer)(models.PointerModel)


def _interned(name: str, context: Any) -> Any:
    """A name as a Python string that is made once. Looking up a new one is several times slower."""
    python, builder = context.pyapi, context.builder
    kept = cgutils.add_global_variable(builder.module, python.pyobj, f"interned_{name}")
    kept.initializer, kept.linkage = python.pyobj(None), "internal"
    with builder.if_then(cgutils.is_null(builder, builder.load(kept)), likely=False):
        signature = ir.FunctionType(python.pyobj, [python.cstring])
        intern = cgutils.get_or_insert_function(
            builder.module, signature, "PyUnicode_InternFromString"
        )
        text = context.context.insert_const_string(builder.module, name)
        builder.store(builder.call(intern, [text]), kept)
    return builder.load(kept)


def _unbox_pointer(pointer_type: Pointer, value: Any, context: Any) -> Any:
    """Take a buffer's address. The call's arguments keep the buffer alive while it is used."""
    python, builder = context.pyapi, context.builder
    is_list = isinstance(pointer_type.dtype, Pointer)
    owner = python.object_getattr(value, _interned("addresses", context)) if is_list else value
    py_buffer = python.alloca_buffer()  # Zeroed; the address is its first field.
    failed = cgutils.alloca_once_value(builder, cgutils.true_bit)
    with builder.if_then(cgutils.is_not_null(builder, owner), likely=True):
        builder.store(cgutils.is_not_null(builder, python.get_buffer(owner, py_buffer)), failed)
    native_type = context.context.get_value_type(pointer_type)
    address = builder.load(builder.bitcast(py_buffer, native_type.as_pointer()))
    python.release_buffer(py_buffer)
    if is_list:
        python.decref(owner)
    return NativeValue(address, is_error=builder.load(failed))


unbox(Pointer)(_unbox_pointer)


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        code = annotation.__metadata__[0]
        pointer = Pointer(_ITEM_TYPES[code[-1]])
        return Pointer(pointer) if code.startswith("*") else pointer
    if annotation in _SCALAR_TYPES:
        return _SCALAR_TYPES[annotation]
    return types.BaseTuple.from_types(_field_types(annotation), annotation)


def _field_types(function_or_tuple: Any) -> tuple[Any, ...]:
    hints = get_type_hints(function_or_tuple, include_extras=True)
    return tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")


@cache
def _can_cache() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return os.path.isfile(__file__) and os.access(cache_folder(), os.W_OK)


@cache
def _announce() -> None:
    if _can_cache():
        say("compiling the fast kernels; this happens once, and takes some seconds")
    else:
        say("compiling the fast kernels; set NUMBA_CACHE_DIR to a writable folder to keep them")


class _Announcer(event.Listener):  # type: ignore[misc]
    """Hears of real compiles, but not of loads from the cache."""

    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


@cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder())  # It is read once, when a dispatcher is made.
    try:
        return numba.njit(cache=_can_cache(), nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


def compile_kernel(function: Callable[..., Any]) -> Any:
    """The compiled form of a kernel, from the cache if it is there."""
    with _lock, event.install_listener("numba:compile", _Announcer()):
        for each in HELPERS:
            _register(each)
        return _dispatcher(function).compile(_field_types(function))

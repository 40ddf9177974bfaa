"""Teaches numba to take a buffer as a bare pointer.

A tree makes a few kernel calls for each of its nodes, with dozens of buffers each, so a call must
cost about a microsecond. A pointer needs no reference counting, no shape and no test for negative
indices. Whole numbers are read as 64-bit ones, so arithmetic on them is as in Python.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.boxing import unbox_tuple
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox

from leafrule_engine.runtime.buffers import PIN_WORDS


class Pointer(types.Type):  # type: ignore[misc]
    """The compiled form of a buffer, or of a `BufferList` if it points to pointers."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"{dtype}*buffer")


class Pinned(types.NamedTuple):  # type: ignore[misc]
    """A tuple that keeps its compiled form in its last buffer. See `buffers.new_pin`."""


def _type_of_reading(_: Any) -> Any:
    def result(buffer: Any, index: Any) -> Any:
        if isinstance(buffer, Pointer) and isinstance(index, types.Integer):
            return types.int64 if isinstance(buffer.dtype, types.Integer) else buffer.dtype
        return None

    return result


def _type_of_writing(_: Any) -> Any:
    def result(buffer: Any, index: Any, value: Any) -> Any:
        return (
            types.void if isinstance(buffer, Pointer) and isinstance(index, types.Integer) else None
        )

    return result


def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    item = builder.load(builder.gep(arguments[0], [arguments[1]], inbounds=True))
    return context.cast(builder, item, signature.args[0].dtype, signature.return_type)


def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    item = context.cast(builder, arguments[2], signature.args[2], signature.args[0].dtype)
    builder.store(item, builder.gep(arguments[0], [arguments[1]], inbounds=True))
    return context.get_dummy_value()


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


def _take_address(pointer_type: Pointer, value: Any, context: Any) -> Any:
    """The call's arguments keep the buffer alive while its address is in use."""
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


def _take_pinned(tuple_type: Pinned, value: Any, context: Any) -> Any:
    """The pin holds the compiled tuple, then a flag that says so."""
    builder, native_type = context.builder, context.context.get_value_type(tuple_type)
    assert context.context.get_abi_sizeof(native_type) < 8 * PIN_WORDS
    last = context.pyapi.tuple_getitem(value, len(tuple_type) - 1)
    pin = _take_address(tuple_type[-1], last, context).value
    kept, flag = (
        builder.bitcast(pin, native_type.as_pointer()),
        cgutils.gep(builder, pin, PIN_WORDS - 1),
    )
    with builder.if_then(cgutils.is_null(builder, builder.load(flag)), likely=False):
        taken = unbox_tuple(tuple_type, value, context)
        builder.store(taken.value, kept)
        builder.store(builder.zext(builder.not_(taken.is_error), flag.type.pointee), flag)
    return NativeValue(builder.load(kept), is_error=cgutils.is_null(builder, builder.load(flag)))


register_model(Pinned)(models.TupleModel)
unbox(Pinned)(_take_pinned)
register_model(Pointer)(models.PointerModel)
unbox(Pointer)(_take_address)
type_callable(operator.getitem)(_type_of_reading)
type_callable(operator.setitem)(_type_of_writing)
lower_builtin(operator.getitem, Pointer, types.Integer)(_read)
lower_builtin(operator.setitem, Pointer, types.Integer, types.Any)(_write)

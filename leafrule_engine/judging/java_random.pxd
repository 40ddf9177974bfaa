cimport cython
from leafrule_engine.runtime cimport native

cdef unsigned long long _MULTIPLIER, _INCREMENT, _MASK, _TOP

@cython.final
cdef class JavaRandom:
    cdef unsigned long long _state
    cdef Py_ssize_t _below(self, unsigned long long bound) noexcept nogil
    cdef _shuffled(self, Py_ssize_t rows)
    @cython.locals(first=Py_ssize_t, size=Py_ssize_t, part=int, place=Py_ssize_t)
    cpdef cut(self, list parts)
    cpdef deal(self, classes, int folds)

cimport cython
from leafrule_engine.runtime cimport native

cdef unsigned long long _MULTIPLIER, _INCREMENT, _MASK, _TOP

@cython.final
cdef class JavaRandom:
    cdef unsigned long long _state
    cdef Py_ssize_t _below(self, unsigned long long bound) noexcept nogil
    cpdef bootstrap(self, Py_ssize_t rows)
    cpdef deal(self, classes, int folds)

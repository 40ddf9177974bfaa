cimport cython
from leafrule_engine.runtime cimport native

cdef double EPSILON

@cython.final
cdef class Statistics:
    cdef readonly Py_ssize_t classes, width, room
    cdef object _buffers
    cdef double* costs
    cdef double* figures
    cdef double* weight
    cdef double* errors
    cdef int* label
    cdef reserve(self, Py_ssize_t nodes)
    cdef int winner(self, double* counts) noexcept nogil
    @cython.locals(is_empty=cython.bint)
    cdef void summarise(self, Py_ssize_t node, Py_ssize_t parent) noexcept nogil
    cdef double squared_error(self, Py_ssize_t node, Statistics other) noexcept nogil
    cpdef put(self, Py_ssize_t node, figures, Py_ssize_t parent)

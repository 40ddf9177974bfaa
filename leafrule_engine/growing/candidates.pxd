cimport cython
from leafrule_engine.runtime cimport native

cdef double EPSILON, AVERAGE_SLACK, _ROUNDING

@cython.final
cdef class Candidates:
    cdef object _buffers
    cdef list _names
    cdef Py_ssize_t _count
    cdef bint _needs_gain
    cdef readonly double impurity
    cdef int* allowed
    cdef double* gains
    cdef double* split_info
    cdef double* luck
    cdef int* many_valued
    cdef int* low
    cdef int* high
    cdef double* below
    cdef int* missing_branch
    cdef int* first_word
    cdef long long* bits
    cdef bint is_offered(self, Py_ssize_t attribute) noexcept nogil
    cdef double _ratio(self, Py_ssize_t attribute) noexcept nogil
    cpdef double average_gain(self) noexcept

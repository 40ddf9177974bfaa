cimport cython
from leafrule_engine.columns.ranking cimport Ranking
from leafrule_engine.runtime cimport native

cdef double _DAY, _DIGITS_PER_BIT, _EXACT

@cython.final
cdef class Thresholds:
    cdef double threshold, next_value, _unit
    cdef Ranking _ranking
    cdef object _buffers
    cdef bint _is_shortest, _has_all
    cdef double* _weight
    @cython.locals(above=Py_ssize_t, half=Py_ssize_t)
    cdef void place(self, Py_ssize_t low, Py_ssize_t high) noexcept nogil
    cdef double _shortest(self, double low, double high) noexcept nogil

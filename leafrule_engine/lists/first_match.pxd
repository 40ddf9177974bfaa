cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.answering cimport Answerer
from leafrule_engine.tree.routing cimport Columns

@cython.final
cdef class FlatRules:
    cdef readonly Py_ssize_t size
    cdef readonly dict tested
    cdef object _buffers
    cdef int* _first_condition
    cdef int* _attribute
    cdef int* _or_missing
    cdef double* _low
    cdef double* _high
    cdef long long* _first_code
    cdef unsigned short* _passing
    cdef _put(self, Py_ssize_t place, condition)
    cdef bint _passes(self, Py_ssize_t condition, double cell) noexcept nogil
    cdef Py_ssize_t _values(self, Py_ssize_t condition) noexcept nogil
    cdef bint fits(self, Py_ssize_t rule, Columns columns, Py_ssize_t row) noexcept nogil

cdef class ListAnswerer(Answerer):
    cdef FlatRules _rules
    cdef Columns _columns
    cdef int* _labels
    cdef void _work(self) noexcept nogil

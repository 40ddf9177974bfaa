from leafrule_engine.lists.first_match cimport FlatRules
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.answering cimport Answerer
from leafrule_engine.tree.routing cimport Columns
from leafrule_engine.tree.statistics cimport Statistics

cdef double _MOST_DOUBLINGS
cdef int _NO_ATTRIBUTE

cpdef double probability_of(double total, double doubling) noexcept nogil

cdef class CardAnswerer(Answerer):
    cdef FlatRules _rules
    cdef Columns _columns
    cdef double _start, _doubling, _cutoff
    cdef int _positive
    cdef double* _points
    cdef int* _attribute
    cdef double* _straight
    cdef double _points_of(self, Py_ssize_t line, Py_ssize_t row) noexcept nogil
    cdef void _work(self) noexcept nogil
    cdef void _decide(self, Py_ssize_t row, double total) noexcept nogil

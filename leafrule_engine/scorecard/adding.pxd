cimport cython
from leafrule_engine.lists.binning cimport BinnedRows
from leafrule_engine.lists.first_match cimport FlatRules
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.answering cimport Answerer
from leafrule_engine.tree.routing cimport Columns
from leafrule_engine.tree.statistics cimport Statistics

cdef double _MOST_DOUBLINGS, _LN_2, _FAR, _LEAST_CHANCE
cdef Py_ssize_t _WORD
cdef int _NO_ATTRIBUTE

cpdef double probability_of(double total, double doubling) noexcept nogil
cdef double _deviance(double chance, double target) noexcept nogil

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

@cython.final
cdef class Design:
    cdef readonly BinnedRows data
    cdef readonly bint is_logistic
    cdef readonly Py_ssize_t size
    cdef object _buffers
    cdef double* gradient
    cdef double* hessian
    cdef double* _targets
    cdef double* _totals
    cdef double* _bounds
    cdef double* _values
    cdef int* _is_straight
    cdef long long** _bitsets
    cdef double** _columns
    cdef void _narrow(self, long long* rows, Py_ssize_t feature, long long mask) noexcept nogil
    @cython.locals(bits=cython.longlong, has_value=cython.bint)
    cdef long long _read(self, Py_ssize_t term, Py_ssize_t word) noexcept nogil
    cdef void add(self, Py_ssize_t term, double points, double* totals) noexcept nogil
    cdef void _list_terms(self, Py_ssize_t word, int* terms, double* values, int* counts) noexcept nogil
    cpdef record(self, Py_ssize_t term, weights)
    cpdef stiffen(self, Py_ssize_t term, double points)

cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task
from leafrule_engine.tree.routing cimport Columns, Router
from leafrule_engine.tree.statistics cimport Statistics
from leafrule_engine.tree.table cimport NodeTable

cdef double EPSILON
cdef Py_ssize_t _BLOCK

cdef class Answerer(Task):
    cdef Statistics _outcomes
    cdef object _buffers
    cdef Py_ssize_t _first, _last
    cdef bint _wants_shares
    cdef double* _figure
    cdef double* _distribution
    cdef int* _rule
    cdef unsigned short* _label
    cdef void _give(self, Py_ssize_t row, Py_ssize_t outcome, int label, int rule) noexcept nogil

cdef class TreeAnswerer(Answerer):
    cdef Router _router
    cdef int* _at
    cdef int* _moving
    cdef double* _shares
    cdef double* _reach
    @cython.locals(is_leaf=cython.bint)
    cdef void _work(self) noexcept nogil
    @cython.locals(is_shared=cython.bint)
    cdef void _give_blend(self, Py_ssize_t row, Py_ssize_t node) noexcept nogil

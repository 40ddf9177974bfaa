cimport cython
from leafrule_engine.columns.layout cimport Sample
from leafrule_engine.columns.ranking cimport Sorter
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.routing cimport Columns
from leafrule_engine.tree.statistics cimport Statistics
from leafrule_engine.tree.table cimport NodeTable

cdef int STEPS, STEPS_PER_HALVING, NO_NODE, ROOT
cdef long long _HASH_MASK, _HASH_FACTOR

@cython.final
cdef class WeakestLinks:
    cdef NodeTable _table
    cdef Statistics _statistics
    cdef object _buffers
    cdef double* _saved
    cdef double* _added
    cdef int* _left
    cdef int* _right
    cdef int* _step
    cdef double _error(self, Py_ssize_t node) noexcept nogil
    cdef void _find_worths(self) noexcept nogil
    cdef int _merged(self, int one, int other) noexcept nogil
    cdef void _find_steps(self) noexcept nogil
    cpdef errors(self, Statistics rows)
    cpdef prune(self, int step)

@cython.final
cdef class Dealer:
    cdef readonly Py_ssize_t different
    cdef Sample _sample
    cdef Sorter _sorter
    cdef object _buffers
    cdef double* _hash
    @cython.locals(bits=cython.longlong, has_codes=cython.bint)
    cdef _hash_rows(self, Columns columns, is_coded, long long seed)
    @cython.locals(is_same=cython.bint)
    cdef bint _is_new(self, Py_ssize_t turn) noexcept nogil
    cpdef fold(self, Py_ssize_t fold, Py_ssize_t folds, bint keeps_copies_together, repeats)

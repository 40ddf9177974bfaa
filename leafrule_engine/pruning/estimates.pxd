cimport cython
from leafrule_engine.growing.partitioner cimport Partitioner
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task
from leafrule_engine.tree.statistics cimport Statistics
from leafrule_engine.tree.table cimport NodeTable

cdef double EPSILON, PRUNING_SLACK, COLLAPSE_SLACK, _FIRST_TRY
cdef int KEPT, MADE_LEAF, RAISED, NO_NODE, ROOT

cpdef collapse(NodeTable table)

cdef class ErrorPruning(Task):
    cdef public long long budget
    cdef readonly Py_ssize_t decided
    cdef readonly int verdict
    cdef readonly double as_leaf, as_subtree, as_branch
    cdef Partitioner _rows
    cdef NodeTable _table
    cdef Statistics _statistics, _trial
    cdef object _buffers
    cdef Py_ssize_t _node
    cdef double _confidence, _z
    cdef bint _is_complete, _are_children_done
    cdef double* _estimate
    cdef int* _is_divided
    @cython.locals(goes_down=cython.bint)
    cdef void _work(self) noexcept nogil
    cdef void _divide(self, Py_ssize_t node) noexcept nogil
    cdef int _decide(self, Py_ssize_t node) noexcept nogil
    cdef double _if_raised(self, Py_ssize_t parent, Py_ssize_t top, double to_beat) noexcept nogil
    cdef double _with_rows(self, Py_ssize_t top, Py_ssize_t start, Py_ssize_t size) noexcept nogil
    cdef double _trial_leaf(self, Py_ssize_t node) noexcept nogil
    @cython.locals(extra=double, without_errors=double)
    cdef double _as_leaf(self, Statistics statistics, Py_ssize_t node) noexcept nogil

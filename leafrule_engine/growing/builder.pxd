cimport cython
from leafrule_engine.growing.candidates cimport Candidates
from leafrule_engine.growing.crew cimport Crew
from leafrule_engine.growing.cuts cimport CutSearch
from leafrule_engine.growing.partitioner cimport Partitioner
from leafrule_engine.growing.scorer cimport Scorer
from leafrule_engine.growing.thresholds cimport Thresholds
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.statistics cimport Statistics
from leafrule_engine.tree.table cimport NodeTable

cdef double EPSILON
cdef int ALONE, DIVIDE, FILL, MERGE, SCORE, _ROWS_WORTH_REPORTING, UNDECIDED, MAX_DEPTH, ROOT

cdef class Builder

@cython.final
@cython.no_gc
cdef class GrowingNode:
    cdef readonly Builder builder
    cdef readonly Py_ssize_t index, depth

@cython.final
cdef class Builder:
    cdef readonly Partitioner rows
    cdef readonly Crew crew
    cdef readonly NodeTable table
    cdef readonly double least_errors, least_weight
    cdef readonly Py_ssize_t max_depth
    cdef readonly bint is_intact, is_steered
    cdef Statistics _statistics
    cdef Candidates _candidates
    cdef list _scorers, _thresholds
    cdef dict _numbers
    cdef object _buffers, _new_thresholds
    cdef Py_ssize_t _node, _scored, _most_nodes
    cdef double _large
    cdef bint _two_way, _has_lists
    cdef int* _values
    cdef int* _is_ordered
    cdef double* _typical
    cdef _set_limits(self, limits, sample)
    @cython.locals(node=GrowingNode)
    cdef GrowingNode _new_node(self, Py_ssize_t index, Py_ssize_t depth)
    cdef bint is_settled(self, Py_ssize_t node, Py_ssize_t depth) noexcept
    @cython.locals(is_below=cython.bint, scorer=Scorer)
    cdef _enter(self, Py_ssize_t node, Py_ssize_t depth)
    @cython.locals(is_large=cython.bint, scorer=Scorer)
    cdef _share(self, int job, Py_ssize_t node)
    @cython.locals(is_large=cython.bint, scorer=Scorer)
    cdef Candidates score(self, Py_ssize_t node, Py_ssize_t depth)
    cdef _report_progress(self, Py_ssize_t node)
    @cython.locals(number=Py_ssize_t)
    cdef Py_ssize_t chosen(self, Py_ssize_t node, name) except -1
    @cython.locals(missing=cython.int, placer=Thresholds)
    cdef set_best_test(self, NodeTable table, Py_ssize_t node, Py_ssize_t attribute)
    cdef void _set_group(self, NodeTable table, Py_ssize_t node, Py_ssize_t attribute) noexcept
    @cython.locals(goes_on=cython.bint)
    cdef list divide(self, Py_ssize_t node, Py_ssize_t depth)
    cpdef rows_at(self, GrowingNode node)
    @cython.locals(is_scored=cython.bint)
    cpdef copy_best_test(self, Py_ssize_t attribute, NodeTable stump)
    cpdef count_table(self, NodeTable stump)
    cpdef impose(self, GrowingNode node, put_test)
    @cython.locals(scorer=Scorer, search=CutSearch)
    cpdef cuts(self, GrowingNode node, Py_ssize_t attribute)

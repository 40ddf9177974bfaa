cimport cython
from leafrule_engine.columns.layout cimport CodeMatrix
from leafrule_engine.columns.ranking cimport Sorter
from leafrule_engine.growing.candidates cimport Candidates
from leafrule_engine.growing.cuts cimport CutSearch, LineScan, RowScan
from leafrule_engine.growing.partitioner cimport Partitioner
from leafrule_engine.growing.running cimport RunningCriterion
from leafrule_engine.growing.sorted_lists cimport SortedLists
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task

cdef double EPSILON, _NEARLY
cdef Py_ssize_t _AHEAD, _MOST_ORDERS
cdef int ALONE

cdef class Scorer(Task):
    cdef RunningCriterion criterion
    cdef readonly SortedLists lists
    cdef RowScan row_scan
    cdef LineScan line_scan
    cdef Partitioner _rows
    cdef CodeMatrix _matrix
    cdef Candidates _candidates
    cdef Sorter _sorter
    cdef object _buffers
    cdef Py_ssize_t node, depth, only, _varying_count, _first_slot, _slots, _start, _size
    cdef public bint wants_only_the_best
    cdef double _min_leaf, _floor
    cdef bint _two_way, _keeps_distance, _are_repeats
    cdef int* _attribute
    cdef int* _is_cut
    cdef int* _typical
    cdef int* _first_cell
    cdef int* _constant_from
    cdef int* _varying
    cdef int* _varying_cell
    cdef int* _lines
    cdef int* _order
    cdef long long* _marks
    cdef double* _table
    cdef double* _weights
    cdef double* _keys
    cdef double* _ordered_weights
    cdef void _work(self) noexcept nogil
    cdef bint _begin(self, Py_ssize_t attribute) noexcept nogil
    cdef Py_ssize_t _list_varying(self) noexcept nogil
    cdef void _count_codes(self) noexcept nogil
    @cython.locals(found=Py_ssize_t)
    cdef Py_ssize_t _list_lines(self, Py_ssize_t index, double* table) noexcept nogil
    @cython.locals(has_missing=cython.bint)
    cdef void _score_slot(self, Py_ssize_t index, double* table, Py_ssize_t count) noexcept nogil
    @cython.locals(found=Py_ssize_t)
    cdef Py_ssize_t _rows_with(self, Py_ssize_t index) noexcept nogil
    cdef void _score_list(self, Py_ssize_t index) noexcept nogil
    @cython.locals(big_branches=Py_ssize_t)
    cdef void _score_values(self, Py_ssize_t attribute, double* table, Py_ssize_t values, Py_ssize_t count) noexcept nogil
    cdef void _record_cut(self, Py_ssize_t attribute, CutSearch search) noexcept nogil
    @cython.locals(is_some=cython.bint)
    cdef void _record(self, Py_ssize_t attribute, double gain, double sizes) noexcept nogil
    cdef void _score_groups(self, Py_ssize_t index, double* table, Py_ssize_t count) noexcept nogil
    cdef void _raise_floor(self, double merit) noexcept nogil
    cdef double _rank_of(self, Py_ssize_t label) noexcept nogil
    cdef Py_ssize_t _next_class(self, double tried) noexcept nogil
    cdef void _sort_lines(self, double* table, Py_ssize_t count, Py_ssize_t place) noexcept nogil
    @cython.locals(has_missing=cython.bint, names_first=cython.bint, is_alone=cython.bint)
    cdef void _record_group(self, Py_ssize_t index, Py_ssize_t count) noexcept nogil

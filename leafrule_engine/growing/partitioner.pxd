cimport cython
from leafrule_engine.columns.layout cimport Sample
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.routing cimport Columns, Router
from leafrule_engine.tree.statistics cimport Statistics
from leafrule_engine.tree.table cimport NodeTable

cdef double EPSILON
cdef int ROOT

@cython.final
cdef class Partitioner:
    cdef NodeTable table
    cdef Router _router
    cdef object _buffers
    cdef Py_ssize_t places, _nodes, _branches
    cdef bint are_weights_whole
    cdef int* row
    cdef double* pair
    cdef int* start
    cdef int* size
    cdef int* lacking
    cdef double* share
    cdef unsigned short* branch
    cdef int* moved_to
    cdef int* _lent_from
    cdef int* _cursor
    cdef int* _spare_row
    cdef double* _spare_pair
    cdef double* _lacking_counts
    cdef _take(self, Sample sample)
    cdef void _separate(self, Py_ssize_t node, Statistics into) noexcept nogil
    cdef count_table(self, Py_ssize_t node, NodeTable stump)
    cdef make_room(self, Py_ssize_t places)
    cdef follow_table(self, Py_ssize_t branches)
    cdef void count(self, Py_ssize_t node, Statistics into) noexcept nogil
    cdef void divide(self, Py_ssize_t node, Statistics into) noexcept nogil
    cdef void _count_turns(self, Py_ssize_t size, Py_ssize_t branches) noexcept nogil
    cdef void _move(self, Py_ssize_t start, Py_ssize_t size) noexcept nogil
    cdef void _share_out(self, Py_ssize_t node, Statistics into) noexcept nogil
    cdef Py_ssize_t borrowed(self, Py_ssize_t node) noexcept nogil
    cdef void copy_in(self, Py_ssize_t node) noexcept nogil
    cdef void borrow(self, Py_ssize_t node) noexcept nogil
    cdef void give_back(self, Py_ssize_t node) noexcept nogil
    cdef void move_up(self, Py_ssize_t source, Py_ssize_t target, Py_ssize_t count) noexcept nogil
    cdef void _swap(self, Py_ssize_t place, Py_ssize_t other) noexcept nogil
    cdef void recount(self, Py_ssize_t top, Statistics into) noexcept nogil
    cdef rows_at(self, Py_ssize_t node)

cpdef Statistics counted_again(NodeTable table, Columns columns, Sample sample)

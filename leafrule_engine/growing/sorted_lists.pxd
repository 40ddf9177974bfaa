cimport cython
from leafrule_engine.columns.layout cimport Sample
from leafrule_engine.growing.partitioner cimport Partitioner
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task

cdef int FILL, DIVIDE, MERGE, ROOT

cdef class SortedLists(Task):
    cdef Partitioner _rows
    cdef Sample _sample
    cdef object _buffers
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t node
    cdef int job
    cdef long long** lists
    cdef int** next_apart
    cdef int* reach
    cdef int* level_count
    cdef int** _rising
    cdef int* _left_out
    cdef long long* _top_rank
    cdef long long* _spare
    cdef int* _cursor
    cdef make_room(self, Py_ssize_t places)
    @cython.locals(is_two_way=cython.bint)
    cdef void _work(self) noexcept nogil
    cdef void _fill(self, Py_ssize_t index) noexcept nogil
    cdef void _divide(self, long long* entries) noexcept nogil
    @cython.locals(upper=Py_ssize_t, lower=Py_ssize_t)
    cdef void _halve(self, long long* entries) noexcept nogil
    cdef void _merge(self, long long* entries) noexcept nogil

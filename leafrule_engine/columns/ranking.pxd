cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task

cdef Py_ssize_t _FEW_LEVELS, _SLOTS, _FEW_TO_SORT, _MANY_TO_SORT, _ROW_BITS
cdef double _LEAST_DISTANCE

@cython.final
cdef class Sorter:
    cdef object _buffers
    cdef Py_ssize_t _room
    cdef long long* rows
    cdef long long* _spare
    cdef int* counts
    cdef double* table
    cdef void sort(self, double* values, long long* rows, Py_ssize_t count) noexcept nogil
    cdef void _sort_keys(self, long long* rows, Py_ssize_t count, int digit) noexcept nogil
    cdef void _insert(self, double* values, long long* rows, Py_ssize_t count) noexcept nogil

cdef class Ranking(Task):
    cdef readonly Py_ssize_t rows, known, level_count, lowest_rows, reach
    cdef readonly bint is_coded
    cdef object _buffers
    cdef Sorter _sorter
    cdef double* _values
    cdef double* levels
    cdef unsigned short* codes
    cdef int* rising
    cdef int* next_apart
    cpdef rank(self, Sorter sorter)
    cdef void _work(self) noexcept nogil
    cdef bint _are_apart(self, Py_ssize_t rank, Py_ssize_t higher) noexcept nogil
    @cython.locals(known=Py_ssize_t, lowest=Py_ssize_t)
    cdef bint _find_few_levels(self) noexcept nogil
    cdef Py_ssize_t _slot_of(self, double value) noexcept nogil
    @cython.locals(known=Py_ssize_t, lowest=Py_ssize_t, is_low=cython.bint, is_high=cython.bint, found=Py_ssize_t)
    cdef void _sort(self) noexcept nogil

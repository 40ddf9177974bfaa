cimport cython
from leafrule_engine.lists.binning cimport BinnedRows
from leafrule_engine.runtime cimport native

cdef Py_ssize_t WORD, _DEFAULT

@cython.final
cdef class Covering:
    cdef object _buffers
    cdef readonly BinnedRows data
    cdef readonly Py_ssize_t slots, size
    cdef readonly long long work
    cdef readonly double errors
    cdef int* order
    cdef int* rank
    cdef int* label
    cdef int* owner
    cdef long long* covered
    cdef long long* wrong
    cpdef list listed(self)
    cpdef Py_ssize_t label_of(self, Py_ssize_t slot) except -1
    cpdef Py_ssize_t place_deciding(self, Py_ssize_t row) except -1
    cpdef insert(self, Py_ssize_t slot, Py_ssize_t place)
    cpdef Py_ssize_t withdraw(self, Py_ssize_t slot) except -1
    cpdef set_default(self, Py_ssize_t label)
    cpdef Py_ssize_t wrong_row(self, Py_ssize_t slot, Py_ssize_t start) except -2
    cdef check_index(self, Py_ssize_t index, Py_ssize_t count)
    cdef check_slot(self, Py_ssize_t slot, bint is_listed)
    cdef double _hand_over(self, Py_ssize_t word, long long bits, Py_ssize_t slot) noexcept nogil
    cdef long long _reaching(self, Py_ssize_t slot, Py_ssize_t word, Py_ssize_t place) noexcept nogil

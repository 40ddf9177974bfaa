cimport cython
from leafrule_engine.runtime cimport native

cdef long long _WORD, _ONE

@cython.final
cdef class BinnedRows:
    cdef object _buffers
    cdef readonly Py_ssize_t rows, words, features, bins, classes
    cdef readonly double mean_weight
    cdef unsigned short* matrix
    cdef unsigned short* labels
    cdef double* weights
    cdef int* first_bin
    cdef int* is_ordered
    cdef long long* up_to
    cdef long long* of_class
    cdef long long* every_row
    cdef _mark(self, column, long long* bitsets, Py_ssize_t count)
    cdef _add_feature(self, Py_ssize_t feature, column)

cpdef bin_codes(column, bin_of_code, int missing_bin)
@cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t, is_below=bint)
cpdef bin_numbers(column, edges)

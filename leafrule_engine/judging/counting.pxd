cimport cython
from leafrule_engine.runtime cimport native

cdef Py_ssize_t _BUCKET_ROWS

@cython.locals(rows=Py_ssize_t)
cpdef count_by_class(labels, Py_ssize_t classes, groups, Py_ssize_t width, weights, chosen)

@cython.final
cdef class OneAttributeRules:
    cdef object _buffers
    cdef Py_ssize_t _rows, _classes
    cdef unsigned short* _labels
    cdef double* _weights
    cdef int* _bucket
    cdef int* _tied
    cdef int* _training
    cpdef tuple by_value(self, column, Py_ssize_t values)
    @cython.locals(start=Py_ssize_t, size=Py_ssize_t, label=Py_ssize_t, ranges=Py_ssize_t)
    cpdef tuple by_range(self, column, ranking, Py_ssize_t known)
    @cython.locals(right=Py_ssize_t)
    cpdef Py_ssize_t count_right(self, predicted) except -1
    @cython.locals(differs=bint)
    cdef (Py_ssize_t, Py_ssize_t) _fill_bucket(self, double* values, Py_ssize_t start, Py_ssize_t size) noexcept nogil
    @cython.locals(is_counted=bint)
    cdef bint _is_training(self, Py_ssize_t row) noexcept nogil
    cdef Py_ssize_t _count(self, int* order, Py_ssize_t start, Py_ssize_t end, int* counts) noexcept nogil
    @cython.locals(winner=Py_ssize_t)
    cdef Py_ssize_t _commonest(self, int* counts) noexcept nogil

cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.table cimport NodeTable

cdef double EPSILON
cdef int ROOT, NO_NODE, NO_GROUP

@cython.final
cdef class Columns:
    cdef readonly Py_ssize_t rows, stride
    cdef object _buffers
    cdef unsigned short** codes
    cdef double** numbers

@cython.final
cdef class Router:
    cdef NodeTable table
    cdef Columns columns
    cdef int _of_number(self, Py_ssize_t node, double value) noexcept nogil
    cdef int _of_code(self, Py_ssize_t node, int code) noexcept nogil
    cdef int branch_of(self, Py_ssize_t node, Py_ssize_t row) noexcept nogil
    cdef void route(self, Py_ssize_t node, int* rows, Py_ssize_t count, unsigned short* branches) noexcept nogil
    @cython.locals(goes_on=cython.bint, still=Py_ssize_t, left=Py_ssize_t)
    cdef void descend(self, Py_ssize_t first, Py_ssize_t count, int* at, int* moving) noexcept nogil
    cdef Py_ssize_t blend(self, Py_ssize_t top, Py_ssize_t row, double* shares, double* reach) noexcept nogil
    cdef Py_ssize_t _next_branch(self, Py_ssize_t node, Py_ssize_t top, Py_ssize_t row) noexcept nogil
    cdef void _add_leaf(self, Py_ssize_t leaf, double reach, double* shares) noexcept nogil

@cython.locals(router=Router)
cpdef Py_ssize_t leaf_of(NodeTable table, cell) except -2

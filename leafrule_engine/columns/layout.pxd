cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task

cdef double EPSILON, _LARGEST
cdef Py_ssize_t _BLOCK
cdef unsigned short _MISSING

cdef class Sample

cdef class CodeMatrix(Task):
    cdef readonly Py_ssize_t rows, width
    cdef object _buffers
    cdef unsigned short** _columns
    cdef unsigned short* codes
    cdef int* values
    cdef int* _missing
    cdef int* _strays
    @cython.locals(missing=cython.ushort, strays=cython.ushort, values=cython.ushort)
    cdef void _work(self) noexcept nogil
    cpdef weights_by_code(self, Py_ssize_t slot, Sample sample)

@cython.final
cdef class Sample:
    cdef readonly Py_ssize_t length, classes, size, members
    cdef readonly double lightest, total
    cdef object _buffers
    cdef int* row
    cdef double* weight
    cdef double* target
    cdef _read_targets(self, targets)
    cdef _multiply(self, given)
    cdef _weigh_classes(self, factors)
    cdef _list_rows(self)

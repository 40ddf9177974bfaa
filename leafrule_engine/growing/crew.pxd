cimport cython
from leafrule_engine.growing.scorer cimport Scorer
from leafrule_engine.runtime cimport native
from leafrule_engine.runtime.task cimport Task

cdef int SCORE, _IDLE, _POSTED, _TAKEN, _DISMISSED, _PATIENCE

cdef class Part(Task):
    cdef Scorer scorer
    cdef object _buffers
    cdef int* _state
    cdef int _job
    cdef bint _is_watched
    cdef void prepare(self, int job, Py_ssize_t node) noexcept nogil
    cdef void perform(self) noexcept nogil
    @cython.locals(is_asleep=cython.bint)
    cdef bint post(self) noexcept nogil
    cdef void finish(self) noexcept nogil
    cdef void dismiss(self) noexcept nogil
    cdef void _work(self) noexcept nogil

cdef class OwnPart(Task):
    cdef Part _part
    cdef void _work(self) noexcept nogil

@cython.final
cdef class Crew:
    cdef list _parts
    cdef OwnPart _own
    @cython.locals(part=Part)
    cdef work(self, int job, Py_ssize_t node, bint is_large)
    @cython.locals(part=Part)
    cpdef dismiss(self)

cdef class Task:
    cpdef run(self)
    cdef void _work(self) noexcept nogil

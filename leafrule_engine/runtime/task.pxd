cdef class Task:
    cdef void _work(self) noexcept nogil

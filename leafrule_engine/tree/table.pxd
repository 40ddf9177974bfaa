cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.statistics cimport Statistics

cdef int ROOT, NO_NODE, NO_GROUP

@cython.final
cdef class NodeTable:
    cdef readonly Statistics statistics
    cdef readonly Py_ssize_t size, leaf_count
    cdef Py_ssize_t room, words, word_room
    cdef object _buffers
    cdef int* parent
    cdef int* branches
    cdef int* first_child
    cdef int* attribute
    cdef int* values
    cdef int* missing
    cdef int* group
    cdef int* rule
    cdef int* is_protected
    cdef double* threshold
    cdef double* next_value
    cdef long long* bits
    cdef reserve(self, Py_ssize_t nodes, Py_ssize_t words)
    cdef add_children(self, Py_ssize_t node, int attribute, int values, int branches, bint has_group)
    cdef void _adopt(self, Py_ssize_t node, Py_ssize_t first, int branches) noexcept nogil
    cdef Py_ssize_t _checked(self, Py_ssize_t node) except -1
    cpdef get_test(self, Py_ssize_t node)
    cpdef bint make_leaf(self, Py_ssize_t node) except -1
    cdef void raise_branch(self, Py_ssize_t node, Py_ssize_t child) noexcept nogil
    cdef void _copy_test(self, NodeTable source, Py_ssize_t old, Py_ssize_t node) noexcept nogil
    cdef Py_ssize_t node_after(self, Py_ssize_t node, Py_ssize_t top) noexcept nogil
    @cython.locals(done=Py_ssize_t, found=Py_ssize_t)
    cpdef NodeTable compacted(self, costs=*)
    cdef void _number_leaves(self) noexcept nogil

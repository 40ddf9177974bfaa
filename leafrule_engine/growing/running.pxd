cimport cython
from leafrule_engine.runtime cimport native
from leafrule_engine.tree.statistics cimport Statistics

cdef double EPSILON, _BITS_PER_NAT

cdef class RunningCriterion:
    cdef Statistics _statistics
    cdef object _buffers
    cdef Py_ssize_t width, count, weighed
    cdef bint is_number, is_bounded, has_exact_bound, _is_whole, _is_tabled
    cdef double weight, known_weight, mean, mixed, _before, _whole_impurity, _log_count
    cdef int* present
    cdef double* whole
    cdef double* known
    cdef double* left
    cdef double* _right
    cdef double* _logs
    cdef void begin(self, Py_ssize_t node, bint are_weights_whole) noexcept nogil
    cdef void know_all(self) noexcept nogil
    cdef void know_all_but(self, double* missing) noexcept nogil
    cdef double weight_of(self, double* figures) noexcept nogil
    cdef double x_log_x(self, double x) noexcept nogil
    cdef double impurity(self, double* figures) noexcept nogil
    cdef double cut_gain(self, double below, Py_ssize_t moved) noexcept nogil
    cdef void _find_right(self) noexcept nogil
    cdef double lines_gain(self, double* table, int* lines, Py_ssize_t count, Py_ssize_t values) noexcept nogil
    cdef double bound(self, double share) noexcept nogil

cdef class RunningVariance(RunningCriterion):
    cdef double impurity(self, double* figures) noexcept nogil

cdef class RunningGini(RunningCriterion):
    cdef double impurity(self, double* figures) noexcept nogil
    cdef double bound(self, double share) noexcept nogil

cdef class RunningPairwise(RunningGini):
    cdef double impurity(self, double* figures) noexcept nogil
    cdef double bound(self, double share) noexcept nogil

cdef class RunningEntropy(RunningCriterion):
    cdef double _terms
    cdef double impurity(self, double* figures) noexcept nogil
    cdef double cut_gain(self, double below, Py_ssize_t moved) noexcept nogil
    cdef double _both_terms(self, Py_ssize_t label) noexcept nogil
    cdef double bound(self, double share) noexcept nogil

cdef class UsersCriterion(RunningCriterion):
    cdef object _criterion
    cdef readonly object error
    cdef double impurity(self, double* figures) noexcept nogil
    cdef double cut_gain(self, double below, Py_ssize_t moved) noexcept nogil
    cdef double lines_gain(self, double* table, int* lines, Py_ssize_t count, Py_ssize_t values) noexcept nogil
    cdef double _ask_impurity(self, double* figures) noexcept with gil
    cdef double _ask_of_sides(self) noexcept with gil
    cdef double _ask_of_lines(self, double* table, Py_ssize_t values) noexcept with gil
    cdef list _listed(self, double* figures)
    cdef double _ask(self, method, list argument) noexcept

cpdef log_table(Py_ssize_t count)

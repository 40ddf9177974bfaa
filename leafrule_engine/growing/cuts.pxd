cimport cython
from leafrule_engine.growing.running cimport RunningCriterion
from leafrule_engine.runtime cimport native

cdef double EPSILON, SIDE_SHARE, SIDE_CAP, _BITS_PER_NAT, _NARROW_MARGIN, _ROUNDING
cdef int ALONE, UNDECIDED

cdef class CutSearch:
    cdef RunningCriterion _criterion
    cdef object _buffers
    cdef double gain, below, floor
    cdef Py_ssize_t low, high, known_rows, traced_count, _trace_room
    cdef int missing_branch
    cdef double* missing
    cdef double* traced
    cdef double* _inverse
    cdef double _min_leaf, _least, _margin, _to_beat, _first_gain, _missing_weight
    cdef bint _two_way, _widens_sides, _needs_gain, _charges_for_cuts, _counts_rows
    cdef bint _found, _is_bounded
    cdef trace(self, Py_ssize_t room)
    cdef bint find(self) noexcept nogil
    cdef void _begin(self) noexcept nogil
    @cython.locals(is_wider=cython.bint)
    cdef double _least_side(self) noexcept nogil
    @cython.locals(takes_short_cut=cython.bint)
    cdef bint _find_worth_its_charge(self) noexcept nogil
    cdef bint _find_with_missing(self) noexcept nogil
    cdef void _set_left(self, bint with_missing) noexcept nogil
    cdef void _scan_from(self, bint with_missing) noexcept nogil
    cdef bint _fits(self, double below) noexcept nogil
    cdef void _offer(self, double gain, Py_ssize_t low, Py_ssize_t high, double below) noexcept nogil
    cdef void _try(self, Py_ssize_t low, Py_ssize_t high, double below) noexcept nogil
    cdef double _invert_known(self) noexcept nogil
    cdef bint _may_win(self, double squares, double below, double known) noexcept nogil
    cdef bint _has_rows(self, double wanted) noexcept nogil
    cdef Py_ssize_t _count_cuts(self) noexcept nogil
    cdef void _scan(self, double below) noexcept nogil

cdef class RowScan(CutSearch):
    cdef long long* _entries
    cdef double* _pair
    cdef double* _lowest
    cdef int* _next_apart
    cdef double _lowest_weight
    cdef Py_ssize_t _first, _end
    cdef int _reach
    cdef bint lay_out(self, long long* entries, Py_ssize_t size, double* pair, int levels, int reach, int* next_apart) noexcept nogil
    cdef double _add(self, double* figures, long long entry) noexcept nogil
    cdef bint _has_rows(self, double wanted) noexcept nogil
    cdef bint _is_cut(self, Py_ssize_t low, Py_ssize_t high) noexcept nogil
    @cython.locals(cuts=cython.int)
    cdef Py_ssize_t _count_cuts(self) noexcept nogil
    @cython.locals(low=Py_ssize_t)
    cdef void _scan(self, double below) noexcept nogil
    cdef void _scan_all(self, double below, Py_ssize_t low) noexcept nogil
    cdef void _scan_classes(self, double below, Py_ssize_t low) noexcept nogil
    @cython.locals(may_win=cython.bint)
    cdef void _scan_sums(self, double below, Py_ssize_t low) noexcept nogil

cdef class LineScan(CutSearch):
    cdef double* _table
    cdef double* _weights
    cdef int* _lines
    cdef Py_ssize_t _count
    cdef void lay_out(self, double* table, Py_ssize_t values, int* lines, double* weights, Py_ssize_t count) noexcept nogil
    cdef bint _has_rows(self, double wanted) noexcept nogil
    cdef Py_ssize_t _count_cuts(self) noexcept nogil
    @cython.locals(is_bounded=cython.bint)
    cdef void _scan(self, double below) noexcept nogil
    cdef void _scan_sums(self, double below) noexcept nogil

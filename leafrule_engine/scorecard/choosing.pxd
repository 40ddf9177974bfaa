cimport cython
from leafrule_engine.lists.binning cimport BinnedRows
from leafrule_engine.runtime cimport native
from leafrule_engine.scorecard.adding cimport Design

cdef Py_ssize_t _WORD, _MOST_BINS, _SUMS, _NONE
cdef double _ROUNDING

@cython.final
cdef class Scanner:
    cdef public double ridge, bit_price, knot_price
    cdef Design _design
    cdef BinnedRows _data
    cdef object _buffers
    cdef bint _is_contrast
    cdef double _least, _whole, _g, _h, _gain
    cdef long long _mask, _every
    cdef double* _gradient
    cdef double* _histogram
    cdef double* _sums
    cdef double* _knots
    cdef int* _order
    cpdef focus(self, Py_ssize_t term, double points)
    cdef void _count(self, long long* rows) noexcept nogil
    cdef void _try_cuts(self, double* bins, Py_ssize_t missing) noexcept nogil
    @cython.locals(used=Py_ssize_t, place=Py_ssize_t)
    cdef void _try_groups(self, double* bins, Py_ssize_t count) noexcept nogil
    cdef double _mean_of(self, double* bins, Py_ssize_t code) noexcept nogil
    @cython.locals(is_tie=cython.bint, is_own=cython.bint)
    cdef void _try(self, double g, double h, long long mask, double price) noexcept nogil
    cdef double _gain_of(self, double g, double h, double among) noexcept nogil
    cdef void _sum_bins(self, Py_ssize_t feature, double* cells, double low, double high, double median, Py_ssize_t usual) noexcept nogil
    cdef tuple _best_stretch(self, Py_ssize_t last, bint is_beside)
    cdef double _stretch_gain(self, Py_ssize_t first, Py_ssize_t end, Py_ssize_t last, bint is_beside) noexcept nogil

@cython.final
cdef class Stepwise:
    cdef object _buffers
    cdef Py_ssize_t _size, _leaving, _entering
    cdef double _profit
    cdef double* _matrix
    cdef double* _least
    cdef double* _prices
    cdef double* _fees
    cdef int* _is_in
    cdef int* _uses
    cdef int* _first
    cdef int* _features
    cdef double _at(self, Py_ssize_t one, Py_ssize_t other) noexcept nogil
    cdef void _sweep(self, Py_ssize_t term) noexcept nogil
    cdef void _move(self, Py_ssize_t term, int change) noexcept nogil
    cdef double _use(self, Py_ssize_t term, int change) noexcept nogil
    cdef void _find_move(self, bint has_room) noexcept nogil
    cdef void _try_entries(self, Py_ssize_t leaving, double profit) noexcept nogil
    cdef void _offer(self, double profit, Py_ssize_t leaving, Py_ssize_t entering) noexcept nogil
    cdef Py_ssize_t _count(self) noexcept nogil
    cdef bint _find_merger(self) noexcept nogil
    cdef void _try_exits(self) noexcept nogil

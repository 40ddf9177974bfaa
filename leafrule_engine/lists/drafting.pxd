cimport cython
from leafrule_engine.lists.binning cimport BinnedRows
from leafrule_engine.lists.covering cimport Covering
from leafrule_engine.runtime cimport native

ctypedef Py_ssize_t Index
ctypedef long long Bits

cdef Index WORD, _MOST_CONDITIONS, _MOST_VALUES, _GROWING_SAMPLE, _POLISHING_SAMPLE, _MOST_STEPS
cdef double _VALUE_SHARE, _TINY, _WORST
cdef Bits _ONE

cdef double _merit(double gained, double lost, bint is_growing) noexcept nogil

@cython.final
cdef class Drafter:
    cdef object _buffers
    cdef Covering _list
    cdef BinnedRows _data
    cdef public double price
    cdef public bint is_cautious
    cdef int* _named
    cdef int* _length
    cdef int* _feature
    cdef Bits* _mask
    cdef Bits* _passing
    cdef Bits* _chosen
    cdef double* _surcharge
    cdef double* _gained
    cdef double* _lost
    cdef double* _by_rank
    cpdef list conditions_of(self, Index slot)
    cpdef double cost_of(self, Index slot) except? -1
    cpdef tuple redraft(self, Index slot, Index source, Index place)
    cpdef tuple grow(self, Index slot, Index seed, Index place)
    @cython.locals(gain=double)
    cdef tuple _polish(self, Index slot, Index index, Index place)
    cdef double _charge(self, Index feature, Bits mask) noexcept nogil
    @cython.locals(gained=double, lost=double, merit=double, feature=Index, mask=Bits)
    cdef bint _add_condition(self, Index slot, Index seed, Index place) noexcept nogil
    @cython.locals(gained=double, lost=double, merit=double, feature=Index, mask=Bits)
    cdef bint _improve(self, Index slot, Index index, Index place) noexcept nogil
    cdef void _set_condition(self, Index slot, Index index, Index feature, Bits mask) noexcept nogil
    cdef void _choose_rows(self, Index slot, Index skipped) noexcept nogil
    cdef double _tally(self, bint is_loss, Index label, Index place, Index sample) noexcept nogil
    cdef double _merit_of(self, Index feature, Bits mask) noexcept nogil
    @cython.locals(merit=double, mask=Bits, best_mask=Bits, best_feature=Index, own=Index)
    cdef (double, Index, Bits) _best_condition(self, double gained, double lost, Index seed) noexcept nogil
    @cython.locals(low=Index, high=Index)
    cdef (double, Bits) _best_bound(self, Index first, Index bins, Index own, double gained, double lost) noexcept nogil
    @cython.locals(mask=Bits, allowed=Bits)
    cdef (double, Bits) _best_values(self, Index feature, Index bins, Index own) noexcept nogil
    @cython.locals(best_place=Index)
    cdef (Index, double) _best_place(self, Index label) noexcept nogil

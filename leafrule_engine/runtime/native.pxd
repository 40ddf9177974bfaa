# Nothing is built from this header: its functions are inlined wherever they are called.
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.math cimport log2, pow, sqrt
from libc.string cimport memcpy

cdef extern from "<math.h>" nogil:
    const double inf "((double) INFINITY)"
    const double nan "((double) NAN)"
    int lowest_bit "__builtin_ctzll" (unsigned long long bits)
    int count_bits "__builtin_popcountll" (unsigned long long bits)
    void __builtin_prefetch(void* address)

cdef inline void* _address(memoryview view) noexcept:
    return NULL if view is None else PyMemoryView_GET_BUFFER(view).buf

cdef inline double* doubles(owner, name, source) except? NULL:
    return <double*> _address(owner.hold(name, "d", source))

cdef inline int* ints(owner, name, source) except? NULL:
    return <int*> _address(owner.hold(name, "i", source))

cdef inline long long* longs(owner, name, source) except? NULL:
    return <long long*> _address(owner.hold(name, "q", source))

cdef inline unsigned short* codes(owner, name, source) except? NULL:
    return <unsigned short*> _address(owner.hold(name, "H", source))

cdef inline void* _table(owner, name, list views) except? NULL:
    cdef void** addresses = <void**> _address(owner.hold(name + " addresses", "Q", len(views)))
    cdef Py_ssize_t place
    owner[name] = views
    for place in range(len(views)):
        addresses[place] = _address(views[place])
    return addresses

cdef inline double** doubles_table(owner, name, views) except? NULL:
    return <double**> _table(owner, name, views)

cdef inline int** ints_table(owner, name, views) except? NULL:
    return <int**> _table(owner, name, views)

cdef inline long long** longs_table(owner, name, views) except? NULL:
    return <long long**> _table(owner, name, views)

cdef inline unsigned short** codes_table(owner, name, views) except? NULL:
    return <unsigned short**> _table(owner, name, views)

cdef inline double* doubles_from(double* buffer, Py_ssize_t first) noexcept nogil:
    return buffer + first

cdef inline int* ints_from(int* buffer, Py_ssize_t first) noexcept nogil:
    return buffer + first

cdef inline long long* longs_from(long long* buffer, Py_ssize_t first) noexcept nogil:
    return buffer + first

cdef inline unsigned short* codes_from(unsigned short* buffer, Py_ssize_t first) noexcept nogil:
    return buffer + first

cdef inline long long whole(double number) noexcept nogil:
    return <long long> number

cdef inline long long order_of(double number) noexcept nogil:
    cdef long long bits
    number += 0.0
    memcpy(&bits, &number, 8)
    return bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFFLL)

cdef inline void prefetch(unsigned short* buffer, Py_ssize_t place) noexcept nogil:
    __builtin_prefetch(buffer + place)

cdef inline int high_half(long long number) noexcept nogil:
    return <int> (<unsigned long long> number >> 32)

cdef inline long long bit(int place) noexcept nogil:
    return 1LL << place

cdef extern from * nogil:
    """
    #define leafrule_peek(flag) __atomic_load_n(flag, __ATOMIC_ACQUIRE)
    #if defined(__x86_64__) || defined(__i386__)
    #define leafrule_pause() __builtin_ia32_pause()
    #else
    #define leafrule_pause()
    #endif
    """
    int peek "leafrule_peek" (int* flag)
    bint swap_if "__sync_bool_compare_and_swap" (int* flag, int old, int new)
    void pause "leafrule_pause" ()

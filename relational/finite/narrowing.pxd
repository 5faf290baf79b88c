cimport cython

ctypedef unsigned long long Word
ctypedef fused Mask:
    Word
    object

cdef Word _EMPTY_WORD
cdef object _EMPTY_INTEGER

cpdef list all_different(list domains, tuple scope)

@cython.locals(
    domain=Mask, taken=Mask, once=Mask, twice=Mask, hidden=Mask, mine=Mask, touched=Mask,
    x=Py_ssize_t, spare=Py_ssize_t,
)
cdef list _all_different(list domains, tuple scope, Mask empty)

ctypedef fused Whole:
    long long
    object

cdef long long _ZERO_WORD
cdef bytes _HIGHEST, _SIZES

@cython.locals(left=cython.longlong, rest=cython.longlong)
cpdef unsupported(list partners, domain, values)

@cython.locals(one=Whole, mask=Whole, highest=Py_ssize_t)
cdef Whole _unsupported(list partners, Whole left, Whole rest)

@cython.final
@cython.no_gc
cdef class Arc:
    cdef Py_ssize_t variable
    cdef list partners

@cython.locals(arc=Arc)
cpdef Arc arc_to(Py_ssize_t variable, list partners)

cpdef Py_ssize_t along(list arcs, domain, list domains, list changed) except -2

@cython.locals(arc=Arc, own=Whole, values=Whole, lost=Whole)
cdef Py_ssize_t _along(list arcs, domain, list domains, list changed, Whole zero) except -2

@cython.locals(short=Py_ssize_t)
cpdef Py_ssize_t size(domain) except -1

cpdef list linear(list domains, tuple scope, tuple terms, low, high, bint fits_word)

@cython.locals(
    i=Py_ssize_t, x=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t, domain=Whole, narrowed=Whole,
    least=Whole, most=Whole, widest=Whole, small=Whole, large=Whole, rise=Whole, fall=Whole,
)
cdef list _linear(list domains, tuple scope, tuple terms, low, high, Whole zero)

@cython.locals(
    first=Py_ssize_t, last=Py_ssize_t, beyond=Py_ssize_t, start=Whole, end=Whole, span=Whole,
    from_first=Whole, from_last=Whole,
)
cdef Whole _trimmed(Whole domain, term, Whole rise, Whole fall)

@cython.locals(middle=Py_ssize_t, origin=Whole, value=Whole)
cdef Py_ssize_t _furthest(term, Py_ssize_t near, Py_ssize_t far, Whole reach) except -2

@cython.locals(short=Py_ssize_t)
cdef Py_ssize_t _highest(Whole domain) except -2
cdef Py_ssize_t _lowest(Whole domain) except -2

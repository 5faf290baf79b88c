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

@cython.locals(i=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t)
cpdef list linear(list domains, tuple scope, tuple terms, low, high)

@cython.locals(first=Py_ssize_t, last=Py_ssize_t)
cdef _trimmed(domain, term, rise, fall)

@cython.locals(middle=Py_ssize_t)
cdef _furthest(term, Py_ssize_t near, Py_ssize_t far, reach)

cdef Py_ssize_t _highest(domain) except -2
cdef Py_ssize_t _lowest(domain) except -2

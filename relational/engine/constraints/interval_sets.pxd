cimport cython

@cython.final
@cython.no_gc
@cython.freelist(32)
cdef class IntervalSet:
    cdef readonly list edges
    cdef readonly bint has_low, has_high
    cdef readonly object low, high, size

    @cython.locals(edges=list, first=Py_ssize_t, last=Py_ssize_t, middle=Py_ssize_t)
    cdef Py_ssize_t _rank(self, number) except -1
    cdef bint _is_inside(self, Py_ssize_t rank) noexcept
    cpdef bint has(self, number) except -1

    @cython.locals(rank=Py_ssize_t, edges=list)
    cpdef IntervalSet at_least(self, number)

    @cython.locals(rank=Py_ssize_t, edges=list)
    cpdef IntervalSet at_most(self, number)

    @cython.locals(rank=Py_ssize_t, edges=list)
    cpdef IntervalSet without(self, number)

    @cython.locals(
        ours=list, theirs=list, edges=list, kept=IntervalSet, i=Py_ssize_t, j=Py_ssize_t,
        in_ours=bint, in_theirs=bint, has_low=bint, is_inside=bint, has_lost=bint, is_ours=bint,
    )
    cpdef IntervalSet meet(self, IntervalSet other)

    @cython.locals(members=list, at=Py_ssize_t)
    cpdef list members(self)

@cython.locals(made=IntervalSet, count=Py_ssize_t, at=Py_ssize_t)
cpdef IntervalSet from_edges(list edges, bint has_low=*)

cpdef IntervalSet single(number)

@cython.locals(
    old=IntervalSet, new=IntervalSet, position=Py_ssize_t, changes=list,
    no_least=Py_ssize_t, no_most=Py_ssize_t, caps=bint, lifts=bint,
)
cpdef list narrow_terms(tuple factors, list sets, low, high)

@cython.locals(new=list, changes=list, values=IntervalSet, position=Py_ssize_t)
cpdef tuple settle_terms(tuple factors, list sets, high, bint is_equation)

@cython.locals(values=IntervalSet, position=Py_ssize_t, no_least=Py_ssize_t, no_most=Py_ssize_t)
cdef tuple _extremes(tuple factors, list sets)

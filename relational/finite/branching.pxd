cimport cython

from relational.finite cimport narrowing
from relational.finite.propagation cimport Network

ctypedef long long Count

cdef Py_ssize_t _MAX_COPIED

@cython.final
cdef class Decision:
    cdef readonly object variable
    cdef object value
    cdef bint is_taken
    cdef Decision previous

@cython.final
cdef class SearchTree:
    cdef readonly list stack
    cdef readonly Count nodes, dead_ends
    cdef Network network
    cdef object prefer, shown
    cdef Py_ssize_t packed
    cdef list weights
    cdef bint is_leftmost

    @cython.locals(
        stack=list, network=Network, domains=list, variables=list, first=list, path=Decision
    )
    cpdef tuple advance(self, Count nodes, Count dead_ends)

    @cython.locals(domains=list, following=list, x=Py_ssize_t)
    cdef _pack(self)

    cdef tuple _pop(self)

    @cython.locals(weights=list, size=Count, weight=Count, values=Count, own=Count, x=Py_ssize_t)
    cdef _tightest(self, list variables, list domains)

    @cython.locals(path=Decision, step=Decision)
    cpdef list explored(self)

@cython.locals(x=Py_ssize_t)
cdef list _open(list variables, list domains)

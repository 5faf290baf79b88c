cimport cython

from relational.finite cimport narrowing

cdef int _QUICK_STEPS
cdef object ALWAYS, AllDifferent, Linear

@cython.final
cdef class Network:
    cdef readonly list representative, variables, weights
    cdef list start, arcs, others, watchers
    cdef bytearray _is_awake
    cdef object tick
    cdef size_t _steps

    @cython.locals(representative=list, weights=list, x=Py_ssize_t, y=Py_ssize_t)
    cdef _index(self, list binary)

    cpdef bint propagate(self, list domains, list changed) except -1

    @cython.locals(
        arcs=list, watchers=list, is_awake=bytearray, woken=list, leaving=list, before=Py_ssize_t,
        x=Py_ssize_t, y=Py_ssize_t, index=Py_ssize_t, done=Py_ssize_t, settled=Py_ssize_t,
    )
    cdef bint _run(self, list domains, list changed, list awake) except -1

    @cython.locals(x=Py_ssize_t, index=Py_ssize_t)
    cdef bint _fail(self, tuple scope, list awake) except -1

cdef list _representatives(Py_ssize_t variables, list binary, set kept)
cdef Py_ssize_t _find(list parent, Py_ssize_t x) except -1

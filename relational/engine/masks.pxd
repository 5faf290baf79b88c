cimport cython

ctypedef unsigned char* Bytes

cdef bytes _BIT_COUNTS
cdef bytearray _NO_ROWS
cdef object Builtin, Cell

@cython.final
cdef class Candidate:
    cdef readonly list cells, values
    cdef readonly object then
    cdef list places, atoms
    cdef bytearray rivals

cdef class Candidates:
    cdef readonly object origin
    cdef readonly list rows
    cdef Py_ssize_t most, start, end, count, weight

@cython.final
cdef class Plan:
    cdef list tables, rows
    cdef bytearray empty

    @cython.locals(table=Candidates)
    cdef _number_rows(self)

    @cython.locals(
        table=Candidates, row=Candidate, claimants=dict, by_atom=dict, number=Py_ssize_t,
        numbers=list, position=Py_ssize_t, byte=Py_ssize_t,
    )
    cdef _find_rivals(self)

    @cython.locals(
        row=Candidate, others=bytearray, rivals=Bytes, more=Bytes, numbers=list, number=Py_ssize_t,
        byte=Py_ssize_t,
    )
    cdef _set_against(self, dict by_atom)

    @cython.locals(number=Py_ssize_t, live=bytearray)
    cpdef start(self, machine)

    @cython.locals(
        table=Candidates, row=Candidate, taken=list, then=list, is_changed=bint,
        count=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t,
    )
    cdef _node(self, machine, bytearray live, list tables)

@cython.locals(number=Py_ssize_t)
cdef _flip(bytearray rows, list numbers)

@cython.locals(count=Py_ssize_t, byte=Py_ssize_t)
cdef Py_ssize_t _count(bytearray live, Candidates table) except -1

cdef Py_ssize_t _next_row(bytearray live, Py_ssize_t number) except -1

@cython.locals(rows=Bytes, ours=Bytes, theirs=Bytes, byte=Py_ssize_t, struck=int, gone=int)
cdef bint _strike(bytearray live, Candidate one, Candidate other) except -1

@cython.locals(table=Candidates, best=Candidates, count=Py_ssize_t, fewest=Py_ssize_t)
cdef Candidates _most_constrained(bytearray live, list tables)

@cython.locals(byte=Py_ssize_t)
cdef bytearray _with_only(bytearray live, Candidates table, Py_ssize_t number)

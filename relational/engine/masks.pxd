cimport cython

@cython.final
cdef class Row:
    cdef readonly list cells, values, then, claims

@cython.final
cdef class Node:
    cdef list taken, tables
    cdef object live
    cdef Py_ssize_t start, failures

@cython.locals(values=list, claims=list)
cpdef Row plain_row(list cells)

@cython.final
cdef class Plan:
    cdef list rows, table_of, weights, masks, rivals
    cdef Py_ssize_t failures

    @cython.locals(
        masks=list, rivals=list, still_open=list, weights=list, scores=list, is_changed=bint,
        count=Py_ssize_t,
    )
    cdef Node _propagate(self, live, struck, list tables, list taken)

    cdef _blame(self, table)

    @cython.locals(row=Row, then=list)
    cdef _take(self, Node node, machine)

    cdef _choices(self, Node node)

    cdef Node _child(self, Node node, row)

    # The masks stay Python's integers, which may be of any length.
    @cython.locals(row=Row, table=list, claim=tuple, by_place=dict, by_claim=dict, bit=object, rivals=object)
    cdef _index(self, list tables)

cimport cython

from relational.engine.constraints.interval_sets cimport IntervalSet

cpdef current(term)

cpdef IntervalSet set_of(store, x)

@cython.locals(values=IntervalSet, unknown=Py_ssize_t)
cpdef tuple sets_of(store, list terms)

@cython.locals(old=IntervalSet, new=IntervalSet)
cpdef bint in_set(store, x, IntervalSet allowed) except -1

@cython.locals(values=IntervalSet, rest=IntervalSet)
cpdef bint exclude(store, x, numbers) except -1

@cython.locals(position=Py_ssize_t)
cpdef bint replace_sets(store, list terms, list old, list new) except -1

@cython.locals(rest=list, numbers=set)
cpdef list exclude_known(store, list terms)

cpdef bint replace_set(store, x, IntervalSet allowed) except -1
